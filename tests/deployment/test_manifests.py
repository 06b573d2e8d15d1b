import copy
import json
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
import yaml

from benchmarks.gateway_process import free_ports
from polyseme_services.gateway.lanes import DEPLOYMENTS
from polyseme_services.runtime.local_ray import SWITCHES
from tests.conftest import ROOT
from tests.deployment import manifests
from tests.deployment.manifests import OVERLAYS, groups, of_kind, rendered
from tests.made import write_certificate
from tests.processes import eventually, program, running

pytestmark = pytest.mark.xdist_group("kubernetes")


@pytest.fixture(scope="module")
def apply(data, tmp_path_factory):
    """Has a real API server, with KubeRay's definitions, check some objects."""
    folder, (etcd, peers, api) = tmp_path_factory.mktemp("kubernetes"), free_ports(3)
    certificate, key = write_certificate(folder)
    (folder / "tokens").write_text("secret,admin,1,system:masters\n")
    store = [program("etcd"), f"--data-dir={folder}/etcd"]
    store += [f"--{a}-client-urls=http://127.0.0.1:{etcd}" for a in ("listen", "advertise")]
    store += [f"--listen-peer-urls=http://127.0.0.1:{peers}"]
    server = [
        program("kube-apiserver"),
        f"--etcd-servers=http://127.0.0.1:{etcd}",
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={api}"),
        *(f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        *("--service-account-issuer=test", f"--token-auth-file={folder}/tokens"),
        *("--disable-admission-plugins=ServiceAccount", "--endpoint-reconciler-type=none"),
    ]

    def kubectl(*arguments, text=None):
        access = [f"--server=https://127.0.0.1:{api}", f"--certificate-authority={certificate}"]
        access += ["--token=secret", "--kubeconfig=/dev/null", f"--cache-dir={folder}/cache"]
        command = [program("kubectl"), *access, *arguments]
        return subprocess.run(command, input=text, text=True, capture_output=True)

    def apply(objects, dry_run="server"):
        options = "--server-side", "--validate=strict", f"--dry-run={dry_run}"
        return kubectl("apply", *options, "-f", "-", text=yaml.safe_dump_all(objects))

    with ExitStack() as stack:
        for command in (store, server):
            stack.enter_context(running(command, folder / "log"))
        eventually(lambda: kubectl("get", "--raw=/readyz").returncode == 0)
        kubectl("apply", "--server-side", "-f", data / "kuberay-crds").check_returncode()
        kubectl("wait", "--for=condition=established", "crd", "--all").check_returncode()
        apply(of_kind("cpu", "Namespace").values(), dry_run="none").check_returncode()
        yield apply


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_api_server_accepts_every_overlay(apply, overlay):
    outcome = apply(rendered(overlay))
    assert (outcome.returncode, outcome.stderr) == (0, "")
    assert outcome.stdout.count("serverside-applied") == len(rendered(overlay))


def test_the_api_server_refuses_a_misspelt_field(apply):
    service = copy.deepcopy(of_kind("cpu", "RayService")["polyseme"])
    service["spec"]["rayClusterConfig"]["workerGroupSpecs"][0]["maxReplica"] = 3
    assert "maxReplica: field not declared" in apply([service]).stderr


def test_each_groups_pods_meet_the_restricted_standard(apply):
    """KubeRay's definition checks a template's types alone, so it is sent as a pod."""

    def pod(name, template):
        metadata = template["metadata"] | {"name": name, "namespace": "polyseme"}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}

    pods = [pod(name, group["template"]) for name, group in groups("gpu").items()]
    outcome = apply(pods)
    assert (outcome.returncode, outcome.stderr) == (0, "")
    as_root = copy.deepcopy(pods[0])
    del as_root["spec"]["securityContext"]
    assert "violates PodSecurity" in apply([as_root]).stderr


NODE_TYPES = """
import json, sys
from ray.autoscaler._private.kuberay import autoscaling_config as kuberay
cluster = {"metadata": {"name": "polyseme", "namespace": "polyseme"}, "spec": json.load(sys.stdin)}
print(json.dumps(kuberay._derive_autoscaling_config_from_ray_cr(cluster)["available_node_types"]))
"""


def test_rays_autoscaler_finds_room_for_every_replica_and_for_the_gpu_pool():
    cluster = json.dumps(manifests.ray_service("gpu")["rayClusterConfig"])
    kinds = json.loads(
        subprocess.check_output([sys.executable, "-c", NODE_TYPES], input=cluster, text=True)
    )
    [app] = manifests.serve_config("gpu")["applications"]
    gateway, *services = app["deployments"]

    def room(resource, size):
        return sum(kind["resources"].get(resource, 0) * kind[size] for kind in kinds.values())

    assert {one["name"] for one in services} == set(DEPLOYMENTS)
    assert (
        room("gateway", "min_workers") == room("gateway", "max_workers") == gateway["num_replicas"]
    )
    for end in ("min", "max"):
        wanted = sum(one["autoscaling_config"][f"{end}_replicas"] for one in services)
        assert room("service", f"{end}_workers") >= wanted
    assert {name for name, kind in kinds.items() if kind["resources"]["CPU"]} == {"jobs", "gpu"}

    gpu, settings = kinds["gpu"], of_kind("gpu", "ConfigMap")["polyseme-settings"]["data"]
    assert (gpu["min_workers"], gpu["labels"]) == (0, {"polyseme-pool": "gpu"})
    assert json.loads(settings["POLYSEME_GPU_POOL"]) == {
        "nodes": gpu["max_workers"],
        "gpus": gpu["resources"]["GPU"],
        "cores": gpu["resources"]["CPU"],
        "gib": gpu["resources"]["memory"] >> 30,
    }


def chosen(selector):
    return [
        name
        for name, group in groups("gpu").items()
        if selector.items() <= group["template"]["metadata"]["labels"].items()
    ]


def test_services_and_keys_reach_only_the_gateways_pods():
    services = of_kind("gpu", "Service")
    for name in ("polyseme-http", "polyseme-grpc", "polyseme-gateways"):
        assert chosen(services[name]["spec"]["selector"]) == ["gateway"]
    assert [name for name, one in groups("gpu").items() if "polyseme-keys" in str(one)] == [
        "gateway"
    ]


def test_only_the_gateways_two_ports_are_open_to_all():
    policies = {name: one["spec"] for name, one in of_kind("gpu", "NetworkPolicy").items()}
    assert [
        (chosen(policy["podSelector"]["matchLabels"]), rule["ports"])
        for policy in policies.values()
        for rule in policy["ingress"]
        if "from" not in rule
    ] == [(["gateway"], [{"port": 8000}, {"port": 9000}])]
    [among_ray] = policies["polyseme-ray"]["ingress"][0]["from"][0]["podSelector"][
        "matchExpressions"
    ]
    roles = [
        one["template"]["metadata"]["labels"]["polyseme/role"] for one in groups("gpu").values()
    ]
    assert among_ray["values"] == roles


def test_the_image_and_the_cluster_have_the_switches_and_the_ray_that_are_tested():
    found = dict(re.findall(r"(RAY_\w+)=(\S+)", (ROOT / "docker" / "Dockerfile").read_text()))
    assert found == SWITCHES
    version = manifests.ray_service("cpu")["rayClusterConfig"]["rayVersion"]
    assert f"\nray=={version}" in (ROOT / "constraints.txt").read_text()


def test_compose_needs_keys_and_publishes_on_loopback_alone(tmp_path):
    manifests.copy_with_keys(tmp_path)
    command = [program("docker-compose"), "-f", tmp_path / "docker" / "compose.yaml", "config"]
    services = yaml.safe_load(subprocess.check_output(command))["services"]
    assert {port["host_ip"] for one in services.values() for port in one["ports"]} == {"127.0.0.1"}
    assert len(services["gateway"]["environment"]["POLYSEME_API_KEY"]) == 64
    (tmp_path / "docker" / ".env").unlink()
    assert b"make keys" in subprocess.run(command, capture_output=True).stderr

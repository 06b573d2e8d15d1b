import copy
import json
import re
import subprocess
import sys
from contextlib import ExitStack
from itertools import product

import pytest
import yaml

from benchmarks.gateway_process import free_ports
from polyseme_services.gateway.lanes import DEPLOYMENTS
from polyseme_services.runtime.ray.private import SWITCHES
from tests.conftest import ROOT
from tests.made import write_certificate
from tests.processes import eventually, program, running
from tests.system.deployment import manifests
from tests.system.deployment.manifests import OVERLAYS, groups, of_kind, rendered

pytestmark = pytest.mark.xdist_group("kubernetes")


@pytest.fixture(scope="module")
def kubectl(data, tmp_path_factory):
    """Calls a real API server, which has KubeRay's definitions and finds Services' endpoints."""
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
    address = {"server": f"https://127.0.0.1:{api}", "certificate-authority": str(certificate)}
    context = {"cluster": "test", "user": "test", "namespace": "polyseme"}
    access = {
        "clusters": [{"name": "test", "cluster": address}],
        "users": [{"name": "test", "user": {"token": "secret"}}],
        "contexts": [{"name": "test", "context": context}],
        "current-context": "test",
    }
    (folder / "access").write_text(json.dumps(access))
    controller = [program("kube-controller-manager"), f"--kubeconfig={folder}/access"]
    controller += ["--controllers=endpointslice", "--leader-elect=false", "--secure-port=0"]

    def kubectl(*arguments, objects=()):
        options = f"--kubeconfig={folder}/access", f"--cache-dir={folder}/cache"
        command, text = [program("kubectl"), *options, *arguments], yaml.safe_dump_all(objects)
        return subprocess.run(command, input=text, text=True, capture_output=True, timeout=120)

    with ExitStack() as stack:
        for command in (store, server):
            stack.enter_context(running(command, folder / "log"))
        eventually(lambda: kubectl("get", "--raw=/readyz").returncode == 0)
        stack.enter_context(running(controller, folder / "log"))
        kubectl("apply", "--server-side", "-f", data / "kuberay-crds").check_returncode()
        kubectl("wait", "--for=condition=established", "crd", "--all").check_returncode()
        kubectl("create", "-f-", objects=of_kind("cpu", "Namespace").values()).check_returncode()
        yield kubectl


@pytest.fixture
def apply(kubectl):
    """Has the API server check some objects, without keeping them."""
    options = "--server-side", "--validate=strict", "--dry-run=server"
    return lambda objects: kubectl("apply", *options, "-f-", objects=objects)


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_api_server_accepts_every_overlay(apply, overlay):
    """This server lacks the Gateway API, whose objects test_gateway_api.py checks."""
    objects = [one for one in rendered(overlay) if not one["apiVersion"].startswith("gateway.")]
    outcome = apply(objects)
    assert (outcome.returncode, outcome.stderr) == (0, "")
    assert outcome.stdout.count("serverside-applied") == len(objects)


def test_the_api_server_refuses_a_misspelt_field(apply):
    service = copy.deepcopy(of_kind("cpu", "RayService")["polyseme"])
    service["spec"]["rayClusterConfig"]["workerGroupSpecs"][0]["maxReplica"] = 3
    assert "maxReplica: field not declared" in apply([service]).stderr


def pod(name, template, labels=None):
    labels = template["metadata"]["labels"] | (labels or {})
    metadata = template["metadata"] | {"name": name, "labels": labels}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def test_each_groups_pods_meet_the_restricted_standard(apply):
    """KubeRay's definition checks a template's types alone, so it is sent as a pod."""
    pods = [pod(name, group["template"]) for name, group in groups("gpu-encoders").items()]
    outcome = apply(pods)
    assert (outcome.returncode, outcome.stderr) == (0, "")
    as_root = copy.deepcopy(pods[0])
    del as_root["spec"]["securityContext"]
    assert "violates PodSecurity" in apply([as_root]).stderr


def kuberays_service(active):
    """The Service that KubeRay's BuildServeService makes when the cluster `active` serves."""
    wanted = manifests.ray_service("gpu")["serveService"]
    on_head = groups("gpu")["head"]["template"]["spec"]["containers"][0]["ports"]
    kept = {port["name"] for port in on_head if port["name"].startswith("serve-")}
    spec = {
        "selector": {"ray.io/cluster": active, "ray.io/serve": "true"},
        "ports": [port for port in wanted["spec"]["ports"] if port["name"] in kept],
    }
    return {"apiVersion": "v1", "kind": "Service", "metadata": wanted["metadata"], "spec": spec}


@pytest.fixture(scope="module")
def upgrade(kubectl):
    """An old and a new cluster's pods, labelled as by KubeRay, with Services for the new one.

    The pods are only records, which say that they are ready. Nothing runs or calls them.
    """
    pods = []
    for cluster in ("old", "new"):
        for name, group in groups("gpu").items():
            labels = {"ray.io/cluster": cluster, "ray.io/serve": str(name != "head").lower()}
            pods.append(pod(f"{cluster}-{name}", group["template"], labels))
            pods[-1]["spec"] = pods[-1]["spec"] | {"nodeName": "node"}
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node"}}
    objects = [node, *pods, kuberays_service("new"), *of_kind("gpu", "Service").values()]
    kubectl("apply", "--server-side", "-f-", objects=objects).check_returncode()
    for number, one in enumerate(pods, 1):
        ready = {"podIP": f"192.0.2.{number}", "conditions": [{"type": "Ready", "status": "True"}]}
        patch = "--subresource=status", "--patch", json.dumps({"status": ready})
        kubectl("patch", "pod", one["metadata"]["name"], *patch).check_returncode()


def endpoints(kubectl, service):
    """The pods and ports to which Kubernetes' own controller sends a Service's traffic."""
    label = f"--selector=kubernetes.io/service-name={service}"
    return {
        (endpoint["targetRef"]["name"], port["port"])
        for piece in json.loads(kubectl("get", "endpointslices", label, "-ojson").stdout)["items"]
        for endpoint in piece["endpoints"] or ()
        for port in piece["ports"] or ()
    }


@pytest.mark.usefixtures("upgrade")
@pytest.mark.parametrize("name", ["polyseme-http", "polyseme-grpc"])
def test_during_an_upgrade_clients_reach_only_the_active_clusters_gateways(kubectl, name):
    alias = of_kind("gpu", "Service")[name]["spec"]
    service, domain = alias["externalName"].split(".", 1)
    assert (alias["type"], domain) == ("ExternalName", "polyseme.svc.cluster.local")
    # The last pod to become ready is new-gpu, so the controller has seen them all by then.
    listed = "get", "endpointslices", f"--selector=kubernetes.io/service-name={service}", "-ojson"
    eventually(lambda: "new-gpu" in kubectl(*listed).stdout)
    assert endpoints(kubectl, service) == {("new-gateway", 8000), ("new-gateway", 9000)}


@pytest.mark.usefixtures("upgrade")
def test_during_an_upgrade_prometheus_finds_the_gateways_of_both_clusters(kubectl):
    config = yaml.safe_load((ROOT / "monitoring" / "prometheus.yml").read_text())
    [lookup] = config["scrape_configs"][0]["dns_sd_configs"]
    expected = {("old-gateway", lookup["port"]), ("new-gateway", lookup["port"])}
    eventually(lambda: endpoints(kubectl, *lookup["names"]) == expected)


@pytest.mark.usefixtures("upgrade")
@pytest.mark.parametrize(("name", "port"), [("polyseme-http", "8000"), ("polyseme-grpc", "9000")])
def test_port_forward_finds_a_pod_and_its_port_behind_each_name(kubectl, name, port):
    """That the pod is not running is the last thing that kubectl checks before it connects."""
    assert "pod is not running" in kubectl("port-forward", f"service/{name}", port).stderr


def test_every_pod_opens_the_store_as_one_user_and_group():
    for group in groups("gpu").values():
        context = group["template"]["spec"]["securityContext"]
        assert [context[field] for field in ("runAsUser", "runAsGroup", "fsGroup")] == [10001] * 3


NODE_TYPES = """
import json, sys
from ray.autoscaler._private.kuberay import autoscaling_config as kuberay
cluster = {"metadata": {"name": "polyseme", "namespace": "polyseme"}, "spec": json.load(sys.stdin)}
print(json.dumps(kuberay._derive_autoscaling_config_from_ray_cr(cluster)["available_node_types"]))
"""


@pytest.mark.parametrize(
    ("overlay", "encoding"), [("gpu", "services"), ("gpu-encoders", "encoders")]
)
def test_rays_autoscaler_finds_room_for_every_replica_and_for_the_gpu_pool(overlay, encoding):
    cluster = json.dumps(manifests.ray_service(overlay)["rayClusterConfig"])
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
    for end, resource in product(("min", "max"), ("service", "encoder")):
        taking = [one for one in services if resource in one["ray_actor_options"]["resources"]]
        wanted = sum(one["autoscaling_config"][f"{end}_replicas"] for one in taking)
        assert room(resource, f"{end}_workers") >= wanted > 0
    for resource, group in (("encoder", encoding), ("GPU", "gpu")):
        assert [name for name, kind in kinds.items() if kind["resources"].get(resource)] == [group]
    assert {name for name, kind in kinds.items() if kind["resources"]["CPU"]} == {"jobs", "gpu"}

    settings = of_kind(overlay, "ConfigMap")["polyseme-settings"]["data"]
    assert kinds["gpu"]["min_workers"] == 0
    for pool in ("jobs", "gpu"):
        has = kinds[pool]["resources"]
        assert kinds[pool]["labels"] == {"polyseme-pool": pool}
        assert json.loads(settings[f"POLYSEME_{pool.upper()}_POOL"]) == {
            "nodes": str(kinds[pool]["max_workers"]),
            "gpus": str(has.get("GPU", 0)),
            "cores": str(has["CPU"]),
            "memory": f"{has['memory'] >> 30}Gi",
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

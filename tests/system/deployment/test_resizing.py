"""A change to the manifests must reach the pods, and KubeRay acts only on what it hashes."""

import json

import pytest

from tests.system.deployment.manifests import OVERLAYS, build, by_name, copy_with_keys

WORKERS = "/spec/rayClusterConfig/workerGroupSpecs"
HEAD = "/spec/rayClusterConfig/headGroupSpec"
TOLERATIONS = [{"key": "spot", "operator": "Exists"}]


def hashed_by_kuberay(objects):
    """The cluster without the fields that GenerateHashWithoutReplicasAndWorkersToDelete drops."""
    cluster = by_name(objects, "RayService")["polyseme"]["spec"]["rayClusterConfig"]
    for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"]):
        for field in ("replicas", "minReplicas", "maxReplicas"):
            group.pop(field, None)
        for field in ("tolerations", "schedulingGates"):
            group["template"]["spec"].pop(field, None)
    return cluster


@pytest.fixture
def k8s(tmp_path):
    copy_with_keys(tmp_path)
    return tmp_path / "k8s"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def own_overlay(k8s, changes):
    """An operator's overlay on top of the gpu one, as docs/deployment.md describes it."""
    patch = [{"op": "add", "path": path, "value": value} for path, value in changes.items()]
    kustomization = {
        "resources": ["../gpu"],
        "patches": [{"target": {"kind": "RayService"}, "patch": json.dumps(patch)}],
        "transformers": ["../../derived/gpu"],
    }
    (folder := k8s / "overlays" / "own").mkdir()
    (folder / "kustomization.yaml").write_text(json.dumps(kustomization))
    return folder


@pytest.mark.parametrize(
    ("overlay", "file", "old", "new"),
    [
        *((name, "base/ray-service.yaml", "maxReplicas: 7", "maxReplicas: 8") for name in OVERLAYS),
        ("cpu", "base/ray-service.yaml", "minReplicas: 1", "minReplicas: 2"),
        ("gpu", "overlays/gpu/gpu-group.yaml", "maxReplicas, value: 4", "maxReplicas, value: 8"),
        ("gpu", "overlays/gpu/gpu-group.yaml", "key: nvidia.com/gpu", "key: accelerator"),
        ("cpu", "base/kustomization.yaml", "/proc/1/fd/2", "/proc/1/fd/1"),
        ("cpu", "base/keys.env", "POLYSEME_API_KEY=", "POLYSEME_API_KEY=another"),
    ],
)
def test_an_edit_starts_a_new_cluster(k8s, overlay, file, old, new):
    before = hashed_by_kuberay(build(k8s / "overlays" / overlay))
    edit(k8s / file, old, new)
    assert hashed_by_kuberay(build(k8s / "overlays" / overlay)) != before


@pytest.mark.parametrize(
    "changes",
    [{f"{WORKERS}/1/minReplicas": 3}, {f"{HEAD}/template/spec/tolerations": TOLERATIONS}],
)
def test_a_patch_in_a_further_overlay_starts_a_new_cluster(k8s, changes):
    before = hashed_by_kuberay(build(k8s / "overlays" / "gpu"))
    assert hashed_by_kuberay(build(own_overlay(k8s, changes))) != before


def test_an_edit_of_the_services_replicas_keeps_the_cluster(k8s):
    before = hashed_by_kuberay(build(k8s / "overlays" / "gpu"))
    serve = k8s.parent / "services/polyseme_services/gateway/config/serve.yaml"
    edit(serve, "min_replicas: 1", "min_replicas: 2")
    assert hashed_by_kuberay(build(k8s / "overlays" / "gpu")) == before


def test_the_pools_settings_follow_their_groups(k8s):
    limits = "template/spec/containers/0/resources/limits"
    changes = {
        f"{WORKERS}/2/maxReplicas": 9,
        f"{WORKERS}/2/{limits}": {"cpu": 6, "memory": "24576Mi"},
        f"{WORKERS}/3/maxReplicas": 2,
        f"{WORKERS}/3/{limits}": {"cpu": "7500m", "memory": "64Gi", "nvidia.com/gpu": 8},
    }
    settings = by_name(build(own_overlay(k8s, changes)), "ConfigMap")["polyseme-settings"]["data"]
    assert [json.loads(settings[f"POLYSEME_{pool}_POOL"]) for pool in ("JOBS", "GPU")] == [
        {"nodes": "9", "cores": "6", "memory": "24576Mi", "gpus": "0"},
        {"nodes": "2", "cores": "7500m", "memory": "64Gi", "gpus": "8"},
    ]


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_every_pod_reads_settings_and_keys_that_are_sent_with_it(k8s, overlay):
    objects = build(k8s / "overlays" / overlay)
    cluster = by_name(objects, "RayService")["polyseme"]["spec"]["rayClusterConfig"]
    assert {
        reference["name"]
        for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"])
        for source in group["template"]["spec"]["containers"][0]["envFrom"]
        for reference in source.values()
    } == {
        by_name(objects, "ConfigMap")["polyseme-settings"]["metadata"]["name"],
        by_name(objects, "Secret")["polyseme-keys"]["metadata"]["name"],
    }

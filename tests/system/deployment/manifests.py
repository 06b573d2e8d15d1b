"""The Kubernetes overlays, as `kubectl apply -k` would send them."""

import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import yaml

from tests.conftest import ROOT
from tests.processes import program

OVERLAYS = sorted(folder.name for folder in (ROOT / "k8s" / "overlays").iterdir())


def copy_with_keys(target):
    """Of what deployment needs, with keys of its own, so that the clone's are left alone."""
    for folder in ("k8s", "docker", "monitoring", "services/polyseme_services/gateway/config"):
        shutil.copytree(ROOT / folder, target / folder, ignore=shutil.ignore_patterns("*.env"))
    subprocess.run(
        ["make", "-sf", ROOT / "Makefile", "keys"], cwd=target, check=True, capture_output=True
    )


def build(folder):
    command = [program("kubectl"), "kustomize", folder]
    return list(yaml.safe_load_all(subprocess.check_output(command)))


@cache
def rendered(overlay):
    with tempfile.TemporaryDirectory() as scratch:
        copy_with_keys(Path(scratch))
        return build(f"{scratch}/k8s/overlays/{overlay}")


def by_name(objects, kind):
    """The objects of one kind, by their names without the hash that Kustomize appends."""
    return {
        re.sub(r"-[2456789bcdfghkmt]{10}$", "", one["metadata"]["name"]): one
        for one in objects
        if one["kind"] == kind
    }


def of_kind(overlay, kind):
    return by_name(rendered(overlay), kind)


def ray_service(overlay):
    return of_kind(overlay, "RayService")["polyseme"]["spec"]


def groups(overlay):
    cluster = ray_service(overlay)["rayClusterConfig"]
    workers = {group["groupName"]: group for group in cluster["workerGroupSpecs"]}
    return {"head": cluster["headGroupSpec"], **workers}


def serve_config(overlay):
    return yaml.safe_load(ray_service(overlay)["serveConfigV2"])

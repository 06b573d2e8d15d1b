import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.conftest import ROOT

CLIENT = ROOT / "clients" / "python"
HEAVY = {"lightgbm", "numba", "ray", "scipy", "torch"}


def unpacked_wheel(project, folder):
    command = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        folder,
        project,
    ]
    subprocess.run(command, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def predict_from(site, url=""):
    """The first line's result and its imports, with the checkout out of reach."""
    program = """
import json, sys
sys.path = [p for p in sys.path if not p.endswith(("clients/python", "/services"))]
from polyseme import predict_polysemy
print(json.dumps([predict_polysemy("solution").dictionary_senses, list(sys.modules)]))
"""
    environment = {**os.environ, "POLYSEME_URL": url}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=site, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    senses, modules = json.loads(done.stdout)
    return senses, set(modules)


def test_the_wheel_predicts_without_heavy_imports(tmp_path):
    site = unpacked_wheel(ROOT, tmp_path)
    senses, modules = predict_from(site)
    assert senses == 5
    assert not modules & HEAVY
    assert (site / "polyseme_services/senses/dictionary/wordnet/LICENSE").exists()
    for name in ("adapter.safetensors", "graph.onnx"):
        assert (site / "polyseme_services/encoders/tuned" / name).exists()


def test_the_sdk_alone_calls_a_gateway_or_says_that_it_needs_one(tmp_path, gateway):
    site = unpacked_wheel(CLIENT, tmp_path)
    senses, modules = predict_from(site, gateway.grpc)
    assert senses == 5
    assert not modules & {*HEAVY, "numpy", "polyseme_services"}
    with pytest.raises(RuntimeError, match="Set POLYSEME_URL"):
        predict_from(site)


def test_the_whole_package_has_the_sdks_dependencies():
    whole, sdk = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, CLIENT)
    )
    assert set(sdk["dependencies"]) < set(whole["dependencies"])

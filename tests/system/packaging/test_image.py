import re
import subprocess
import venv

import pytest

from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("machine", "given", "expected"),
    [("x86_64", "", "x86-64-v3"), ("aarch64", "", "generic"), ("x86_64", "x86-64-v4", "x86-64-v4")],
)
def test_kernels_are_compiled_for_the_images_architecture(tmp_path, machine, given, expected):
    """Run the Dockerfile's step on an empty environment, and ask that environment's Python."""
    dockerfile = (ROOT / "docker" / "Dockerfile").read_text().replace("\\\n", "")
    [step] = re.findall(r"^RUN (.*NUMBA_CPU_NAME.*)", dockerfile, re.MULTILINE)
    venv.create(tmp_path, symlinks=True)
    script = f"uname() {{ echo {machine}; }}; {step.replace('/opt/polyseme', str(tmp_path))}"
    subprocess.run(["/bin/sh", "-c", script], env={"PROCESSOR": given}, check=True)
    program = "import os; print(os.environ['NUMBA_CPU_NAME'])"
    found = subprocess.check_output([tmp_path / "bin" / "python", "-c", program], env={}, text=True)
    assert found.strip() == expected


def test_the_cuda_image_swaps_onnx_runtime_for_the_same_release_with_cuda():
    """Run the Dockerfile's step with a pip that only prints its arguments."""
    dockerfile = (ROOT / "docker" / "Dockerfile").read_text().replace("\\\n", "")
    [step] = re.findall(r"^RUN (install=.*)", dockerfile, re.MULTILINE)
    script = f"DEVICE=cuda; {step.replace('/opt/polyseme/bin/pip', 'echo')}"
    calls = subprocess.check_output(["/bin/sh", "-c", script], cwd=ROOT, text=True).splitlines()
    [pin] = re.findall(r"^onnxruntime==(.*)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    assert calls[1] == "uninstall --yes onnxruntime"
    assert calls[2].endswith(f" onnxruntime-gpu=={pin}")

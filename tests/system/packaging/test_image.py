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

"""Whether the dependencies can be installed without a compiler. uv asks the package index."""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from packaging.requirements import Requirement

from tests.conftest import ROOT

VERSIONS = {
    "pinned": ["--constraints", ROOT / "constraints.txt"],
    "lowest": ["--resolution", "lowest-direct"],
}
PURE_PYTHON_WITHOUT_A_WHEEL = "docopt"


def users_requirements(folder):
    """The dependencies of a project, and of each extra but the developers'."""
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    extras = project.get("optional-dependencies", {})
    return project["dependencies"] + [
        line for extra, lines in extras.items() if extra != "dev" for line in lines
    ]


def resolved(folder, processor, python, versions):
    """The names of the packages that would be installed on Linux."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", *VERSIONS[versions]]
    command += ["--python", sys.executable, "--python-version", python]
    command += ["--python-platform", f"{processor}-manylinux_2_28"]
    command += ["--only-binary", ":all:", "--no-binary", PURE_PYTHON_WITHOUT_A_WHEEL]
    command += ["--no-header", "--no-annotate"]
    wanted = "\n".join(users_requirements(folder))
    done = subprocess.run(command, input=wanted, capture_output=True, text=True)
    assert done.returncode == 0, f"{processor}, Python {python}, {versions}: {done.stderr}"
    return {Requirement(line).name for line in done.stdout.splitlines()}


@pytest.mark.parametrize(
    ("folder", "lacking"),
    [(ROOT, {"gudhi", "hdbscan"}), (ROOT / "clients" / "python", set())],
    ids=["whole", "sdk"],
)
def test_wheels_exist_and_arm64_lacks_only_what_the_docs_say(folder, lacking):
    def lacked(case):
        return resolved(folder, "x86_64", *case) - resolved(folder, "aarch64", *case)

    cases = list(product(["3.11", "3.12", "3.13"], VERSIONS))
    with ThreadPoolExecutor(len(cases)) as pool:  # Most of the time is spent waiting for the index.
        found = dict(zip(cases, pool.map(lacked, cases), strict=True))
    assert found == dict.fromkeys(cases, lacking)


@pytest.mark.parametrize(
    ("name", "version"),
    [
        pytest.param("gudhi", "3.11.0", id="gudhi takes no NumPy integer as a degree"),
        pytest.param("matplotlib", "3.9.4", id="matplotlib drops labels with a leading underscore"),
        pytest.param("nltk", "3.9", id="nltk cannot be imported without a download"),
        pytest.param("xopen", "2.0.2", id="xopen reads no zst file"),
    ],
)
def test_releases_that_install_but_do_not_work_are_excluded(name, version):
    [requirement] = [r for r in map(Requirement, users_requirements(ROOT)) if r.name == name]
    assert version not in requirement.specifier

"""Each page's examples, in order, in a folder and a store of the page's own."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from polyseme import Client
from polyseme.cli.commands import build_app
from polyseme.cli.parsing import parse
from tests.conftest import ROOT
from tests.made import ENCODER
from tests.processes import program
from tests.system.docs.workspace import lay_out

PAGES = {page.name: page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
BLOCK = re.compile(r"(<!-- not run: .*? -->\n)?```(sh|python|js)\n(.*?)```", re.S)
# Less of the same work.
SMALLER = {
    "google-bert/bert-base-uncased": ENCODER,
    "polyseme study": "polyseme study --only tps,dimension",
    "fit --model mine --preset thesis": "fit --model mine --preset thesis --sample 200",
    "--top 10000": "--top 300",
    "--top 5000": "--top 50",
    "--top 2000": "--top 50",
}


def blocks(page, skipped):
    found = BLOCK.findall(PAGES[page].read_text())
    return [(language, code) for reason, language, code in found if bool(reason) == skipped]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, starter):
    folder = tmp_path_factory.mktemp("docs")
    lay_out(folder, starter)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_HOME", str(folder / "home"))
        Client("").train(folder / "texts", "ours", dimensions=32, epochs=10)
        Client("").import_vectors(folder / "vectors.bin", "mine", language="en")
    return folder


def run_page(page, prepared, folder, replacements):
    shutil.copytree(prepared, folder, symlinks=True, dirs_exist_ok=True)
    examples, scripts = blocks(page, skipped=False), {}
    for name in re.findall(r"--name (ours|mine)\b", str(examples)):
        (folder / "home" / "models" / name).unlink(missing_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"POLYSEME_HOME": str(folder / "home"), "PATH": path}
    for language, code in examples:
        for old, new in (SMALLER | replacements).items():
            code = code.replace(old, new)
        scripts[language] = scripts.get(language, "") + code
    for language, script in scripts.items():
        interpreter = {
            "sh": ["bash", "-exo", "pipefail", "-c"],
            "python": [sys.executable, "-c"],
            "js": ["node", "--input-type=module", "-e"],
        }[language]
        for needed in {interpreter[0], *re.findall(r"\b(?:curl|grpcurl|jq)\b", script)}:
            program(needed)
        done = subprocess.run(
            [*interpreter, script], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-3000:]
        assert '"error"' not in done.stdout or "soluton" in script, done.stdout


def needs_gateway(page):
    return ":8000/" in str(blocks(page, skipped=False))


@pytest.mark.xdist_group("docs")
@pytest.mark.parametrize(
    "page", sorted(p for p in PAGES if blocks(p, False) and not needs_gateway(p))
)
def test_the_examples_run(page, prepared, tmp_path):
    run_page(page, prepared, tmp_path, {})


@pytest.mark.parametrize("page", sorted(filter(needs_gateway, PAGES)))
def test_the_examples_that_call_a_gateway_run(page, prepared, tmp_path, gateway):
    ports = {
        "http://127.0.0.1:8000": gateway.http,
        "127.0.0.1:9000": gateway.grpc.removeprefix("grpc://"),
    }
    run_page(page, prepared, tmp_path, ports)


def test_the_commands_that_are_not_run_exist():
    tasks = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    code = "".join(code for page in PAGES for _, code in blocks(page, skipped=True))
    commands = re.findall(r"^(?:\w+=\S+ )*polyseme (.*)", code, re.M)
    assert commands
    for command in commands:
        parse(build_app(), shlex.split(command, comments=True))
    assert set(re.findall(r"\bmake ([\w-]+)", code)) <= set(tasks)
    for path in re.findall(r"-[fk] (\S+)", code):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], (
                path
            )

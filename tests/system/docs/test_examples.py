"""Each page's examples, in order, in a folder and a store of the page's own."""

import csv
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
from polyseme.cli.main import main
from polyseme.cli.parsing import parse
from tests.conftest import ROOT
from tests.made import ENCODER
from tests.processes import program
from tests.system.docs.workspace import lay_out

PAGES = {page.name: page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
GUIDE = "your-corpus.md"
BLOCK = re.compile(r"(<!-- not run: .*? -->\n)?```(sh|python|js)\n(.*?)```", re.S)
# Less of the same work.
SMALLER = {
    "google-bert/bert-base-uncased": ENCODER,
    "polyseme study": "polyseme study --only tps,dimension",
    "fit --model mine --preset thesis": "fit --model mine --preset thesis --sample 200",
    "--model starter --model mine": "--model ours --model mine",
    "--name ours": "--name ours --dimensions 32 --epochs 10",
    '"ours", replace=True': '"ours", replace=True, dimensions=32, epochs=10',
    "window=10": "window=10, dimensions=32, epochs=10",
    "--workers 2": "--workers 2 --syncs 1 --vectors-only",
    "--top 10000": "--top 300",
    "--top 5000": "--top 50",
    "--top 2000": "--top 50",
}


def blocks(page, skipped):
    found = BLOCK.findall(PAGES[page].read_text())
    return [(language, code) for reason, language, code in found if bool(reason) == skipped]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, starter):
    """A folder with the files that the examples name."""
    lay_out(folder := tmp_path_factory.mktemp("inputs"), starter)
    return folder


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, inputs):
    """A folder with those files, and a store with the two models that pages take for granted."""
    folder = shutil.copytree(inputs, tmp_path_factory.mktemp("docs"), dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_HOME", str(folder / "home"))
        Client("").train(folder / "texts", "ours", dimensions=32, epochs=10)
        Client("").import_vectors(folder / "vectors.bin", "mine", language="en")
    return folder


@pytest.fixture
def scripts_of(tmp_path, monkeypatch):
    """Return a function that enters a copy of a folder, and gives a page's code by language."""

    def enter(page, folder, replacements):
        shutil.copytree(folder, tmp_path, symlinks=True, dirs_exist_ok=True)
        examples, scripts = blocks(page, skipped=False), {}
        for name in re.findall(r"--name (ours|mine)\b", str(examples)):
            (tmp_path / "home" / "models" / name).unlink(missing_ok=True)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        for language, code in examples:
            for old, new in (SMALLER | replacements).items():
                code = code.replace(old, new)
            scripts[language] = scripts.get(language, "") + code
        return scripts.items()

    return enter


def run_in_new_process(language, script):
    interpreter = {
        "sh": ["bash", "-exo", "pipefail", "-c"],
        "python": [sys.executable, "-c"],
        "js": ["node", "--input-type=module", "-e"],
    }[language]
    for needed in {interpreter[0], *re.findall(r"\b(?:curl|grpcurl|jq)\b", script)}:
        program(needed)
    done = subprocess.run([*interpreter, script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def plain_commands(script):
    """Return the arguments of each `polyseme` command, or None if the script needs a shell."""
    lines = re.split(r"\n| && ", script.replace("\\\n", ""))
    commands = list(filter(None, (shlex.split(line, comments=True) for line in lines)))
    if any(words[0] != "polyseme" or re.search(r"[$|<>*]", str(words)) for words in commands):
        return None
    return [words[1:] for words in commands]


def run_here_if_possible(language, script, capsys):
    """Run a script in this process, since a new one for each command mostly imports libraries."""
    if language == "python":
        exec(script, {"__name__": "__main__"})
    elif language == "sh" and (commands := plain_commands(script)):
        for arguments in commands:
            assert main(arguments) == 0, (arguments, capsys.readouterr().err[-3000:])
    else:
        return run_in_new_process(language, script)
    return capsys.readouterr().out


def assert_no_error_is_shown(script, output):
    assert '"error"' not in output or "soluton" in script, output


def needs_gateway(page):
    return ":8000/" in str(blocks(page, skipped=False))


@pytest.mark.usefixtures("inline_tasks")
@pytest.mark.parametrize(
    "page", sorted(p for p in PAGES.keys() - {GUIDE} if blocks(p, False) and not needs_gateway(p))
)
def test_the_examples_run(page, prepared, scripts_of, capsys):
    for language, script in scripts_of(page, prepared, {}):
        assert_no_error_is_shown(script, run_here_if_possible(language, script, capsys))


@pytest.mark.usefixtures("inline_tasks")
def test_the_guide_goes_from_pdfs_to_a_corrected_glossary_and_tags(inputs, scripts_of, capsys):
    for language, script in scripts_of(GUIDE, inputs, {}):
        run_here_if_possible(language, script, capsys)
    assert "A machine that lifts loads." in Path("glossary.tbx").read_text()
    tags = list(csv.DictReader(Path("tags.csv").read_text("utf-8-sig").splitlines()))
    cranes = [tag for tag in tags if tag["word"] == "crane"]
    assert {tag["sense"] for tag in cranes} == {"crane#1", "crane#2"}
    assert {tag["file"] for tag in cranes if tag["label"] == "hoist" and tag["page"]} == {
        "manuals/0.pdf",
        "manuals/1.pdf",
    }


@pytest.mark.parametrize("page", sorted(filter(needs_gateway, PAGES)))
def test_the_examples_that_call_a_gateway_run(page, inputs, scripts_of, gateway):
    """The README is among these, so its first steps run as a newcomer's do, in new processes."""
    ports = {
        "http://127.0.0.1:8000": gateway.http,
        "127.0.0.1:9000": gateway.grpc.removeprefix("grpc://"),
    }
    for language, script in scripts_of(page, inputs, ports):
        assert_no_error_is_shown(script, run_in_new_process(language, script))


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

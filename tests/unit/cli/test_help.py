"""The help, shell completion, and what the command line imports."""

import re
import subprocess
import sys

import pytest

from polyseme.cli.commands import build_app
from polyseme.cli.main import main
from tests.processes import program

APP = build_app()
NAMES = [name for name in APP if not name.startswith("-")]
COMMANDS = {name: APP[name] for name in NAMES if name != "inventory"}
COMMANDS |= {f"inventory {n}": APP["inventory"][n] for n in APP["inventory"] if n[0] != "-"}


def test_the_help_lists_every_command_under_its_subject(capsys):
    assert main(["--help"]) == 0
    _, *panels = re.split(r"^\W+ (\w[\w -]*) ─+.$", capsys.readouterr().out, flags=re.M)
    subjects = dict(zip(panels[::2], panels[1::2], strict=True))
    assert list(subjects)[:3] == ["Predictions", "Senses", "Words"]
    assert re.findall(r"^\W (\w+)", subjects["Topology"], re.M) == ["tps", "gad", "diagram"]
    assert set(NAMES) <= set(re.findall(r"[\w-]+", "".join(subjects.values())))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_and_each_of_its_options_are_described_in_sentences(command):
    arguments = COMMANDS[command].assemble_argument_collection(parse_docstring=True)
    texts = {argument.name: argument.parameter.help for argument in arguments}
    for name, text in {command: COMMANDS[command].help.splitlines()[0], **texts}.items():
        assert re.fullmatch(r"[A-Z][^{}]+\.", text or ""), name


def test_the_help_gives_a_default_that_the_service_applies(capsys):
    assert main(["neighbors", "-h"]) == 0
    assert "The default is 10." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("features", "Usage: polyseme features FILE [WORD...] [OPTIONS]"),
        ("gad", "The default is 25 500,"),
        ("fit", "--labels FILE"),
        ("fit", "--model STR Fit this model. The starter allows only --preset thesis. │"),
        ("predict", 'Give "thesis" for'),
    ],
)
def test_the_help_shows_what_to_type(command, shown, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    assert main([command, "--help"]) == 0
    assert shown in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_file_is_completed_as_one_and_no_type_is_shown(command, capsys):
    for one in COMMANDS[command].assemble_argument_collection():
        if {one.name, one.parameter.metavar} & {"FILE", "FILES", "PATHS", "FOLDER"}:
            assert "Path" in str(one.hint), one.name
    assert main([*command.split(), "--help"]) == 0
    assert not re.search(r"\|PATH|ARGS", capsys.readouterr().out)


def test_the_version_is_printed(capsys):
    assert main(["--version"]) == 0
    assert re.fullmatch(r"polyseme \d+\.\d+\.\d+\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("plot-", "plot-dendrogram plot-map plot-validation"),
        ("predict --co", "--column"),
        ("predict --words scr", "script"),
        ("tps --points scr", "script"),
        ("import scr", "script"),
        ("train a scr", "script"),
        ("export v.txt --format w", "word2vec word2vec-binary"),
    ],
)
def test_bash_completes_commands_options_and_choices(typed, offered, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert main(["--install-completion", "--shell", "bash", "-o", str(tmp_path / "script")]) == 0
    line = f"polyseme {typed}"
    press_tab = f"""
        cd && source ~/.bashrc
        COMP_LINE="{line}" COMP_POINT={len(line)} COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        $(complete -p polyseme | sed 's/.*-F //')
        echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run([program("bash"), "-c", press_tab], capture_output=True, text=True)
    assert sorted(done.stdout.split()) == offered.split(), done.stderr


def test_reading_a_command_line_does_not_import_what_only_the_help_needs():
    script = """if True:
        import sys
        from polyseme.cli.main import build_app, parse
        parse(build_app("predict"), ["predict", "solution"])
        print(*sys.modules)
    """
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "polyseme.cli.predictions" in imported
    assert not imported & {"rich", "docstring_parser", "polyseme.cli.models"}


def test_a_command_line_is_read_in_a_program_that_has_imported_pydantic():
    script = """if True:
        import pydantic
        from polyseme.cli.main import build_app, parse
        for line in ("predict a --words b", "plot-map a.png", "train a --name b"):
            parse(build_app(line.split()[0]), line.split())
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

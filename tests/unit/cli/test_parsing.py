"""How command lines are read. No test here runs a command.

public_arguments.tsv lists every argument and option that scripts may rely on. It starts from what
the argparse parser of commit 2c91991 defined, and `values` is argparse's `nargs`.
"""

import csv
import shlex
from pathlib import Path

import pytest

from polyseme.cli.commands import build_app
from polyseme.cli.main import main
from polyseme.cli.parsing import UsageError, parse

with Path(__file__).with_name("public_arguments.tsv").open() as file:
    PUBLIC = list(csv.DictReader(file, delimiter="\t"))
COMMANDS = {
    name: [row for row in PUBLIC if row["command"] == names]
    for names in dict.fromkeys(row["command"] for row in PUBLIC)
    for name in names.split(",")
}


def read(*tokens):
    """The positional and the keyword arguments that a command line gives its command."""
    run, _ = parse(build_app(tokens[0]), tokens)
    return run.args, run.keywords


def options_of(command):
    return [row for row in COMMANDS[command] if row["names"].startswith("-")]


def required(command, without=None):
    """The shortest valid command line, less the option of the row `without`."""
    needed = [row for row in COMMANDS[command] if row["required"] == "yes" and row is not without]
    flags = [row["names"].split(",")[0] for row in needed]
    return [command, *(f"{flag}=x" if flag.startswith("-") else "x" for flag in flags)]


def samples(row):
    """Values that the option of this row accepts. If it takes any, there are at least two."""
    if row["choices"] != "-":
        return row["choices"].split(",")
    return ["0.25", "1e-05"] if row["type"] == "float" else ["7", "8"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_public_option_passes_its_values_to_the_command(command):
    for row in options_of(command):
        start, count = required(command, without=row), int(row["values"])
        others = read(*required(command))[1]
        for flag in row["names"].split(","):
            for text in samples(row):
                given = read(*start, flag, *[text] * count)[1]
                [value] = [value for key, value in given.items() if others.get(key) != value]
                values = list(value) if isinstance(value, list | tuple) else [value]
                assert list(map(str, values)) == ([text] * count or ["True"]), flag
                kind = {"int": int, "float": float}.get(row["type"], object)
                assert isinstance(values[0], kind), flag
        if row["choices"] != "-":
            assert main([*start, flag, "9"]) == 2


@pytest.mark.parametrize("command", COMMANDS)
def test_every_public_argument_is_taken_in_order(command):
    counts = [row["values"] for row in COMMANDS[command] if row not in options_of(command)]
    given = tuple(f"w{n}" for n in range(len(counts) + 2 * bool({"*", "+"} & {*counts})))
    named = [token for token in required(command) if token.startswith("-")]
    assert read(command, *named, *given)[0] == read(command, *given, *named)[0] == given
    if not {"*", "+"} & {*counts}:
        assert main([command, *named, *given, "another"]) == 2


@pytest.mark.parametrize("command", COMMANDS)
def test_no_option_drops_the_first_of_two_values(command):
    for row in options_of(command):
        if count := int(row["values"]):
            first, second, *_ = samples(row)
            flags, start = row["names"].split(","), required(command, without=row)
            twice = [*start, flags[0], *[first] * count, flags[-1], *[second] * count]
            if row["repeats"] == "yes" or flags == ["--only"]:
                assert (first, second) in read(*twice)[1].values()
            else:
                with pytest.raises(UsageError, match="given twice"):
                    read(*twice)


@pytest.mark.parametrize(
    ("line", "arguments", "options"),
    [
        ("tps --json -n 10,50 a b", ("a", "b"), {"json": True, "n": [10, 50]}),
        ("tps a -n10 -n=10 -n 10 --json --json", ("a",), {"json": True, "n": 10}),
        ("tps -n 10 1984", ("1984",), {"n": 10}),
        ("import ./a//b --name c --labels ''", ("./a//b",), {"name": "c", "labels": ""}),
        ("gad --neighbors 5 60 a", ("a",), {"neighbours": (5, 60)}),
        ("predict a --js --mod=b", ("a",), {"json": True, "model": "b"}),
        ("predict --json -- -ing --json -h", ("-ing", "--json", "-h"), {"json": True}),
        ("predict none null [1] -5 - help", ("none", "null", "[1]", "-5", "-", "help"), {}),
        (
            "predict --words - --model none --url ''",
            (),
            {"word_file": "-", "model": "none", "url": ""},
        ),
        ("induce a '- Is it a?' '--a or b'", ("a", "- Is it a?", "--a or b"), {}),
        ("disambiguate --text '-a or b'", (), {"text": "-a or b"}),
        ("disambiguate '--te=a = b'", (), {"text": "a = b"}),
        ("disambiguate --text=", (), {"text": ""}),
        (
            "cluster -k 2-4,9 --algorithm K-Means",
            (),
            {"clusters": [2, 3, 4, 9], "algorithm": "kmeans"},
        ),
        ("train a --model b --noise-exponent -0.5", ("a",), {"name": "b", "noise_exponent": -0.5}),
    ],
)
def test_a_command_line_is_read_as_it_was_typed(line, arguments, options):
    assert read(*shlex.split(line)) == (arguments, options)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Name a command"),
        ("predct a --json", 'Did you mean "predict"?'),
        ("--url X predict a", "Name the command first, and put --url after it."),
        ("predict -ing --json", "starts with a hyphen goes last, after --"),
        ("predict a --model --json", "--model needs a value."),
        ("neighbours New York", '"York" is one argument too many. Put a phrase in quotes'),
        ("similarity bank", "B is missing. Usage: polyseme similarity A B [OPTIONS]."),
        ("import a.vec", "--name is missing. Usage: polyseme import FILE --name NAME"),
        ("gad a --neighbours 25,500", "--neighbours needs two values, with a space between."),
        ("tps a -n 10 50", "-n 10,50"),
        ("dimension a -k25 50", "-k 25,50"),
        ("cluster a --clusters 5 10", "--clusters 5,10"),
        ("predict a --column 2", "--column applies only to a table"),
        ("predict --words a --words b", "Give it once. For help"),
        ("tps a -n 5 -n 6", "Give it once, with commas"),
        ("neighbours a -k 2.5 --json", 'Give a whole number; got "2.5".'),
        ("neighbours a -k5 -k6 --json", "-k is given twice"),
        ("tps a -n ten --json", "such as 25,50"),
        ("plot-map a.png --m pca --json", "Unknown option: --m"),
        ("train --name a --json", "at least one text file"),
        ("delete --json", "--model or --corpus"),
        ("delete --model a --corpus b --json", "--model or --corpus"),
        ("disambiguate --text a --document b --json", "not both"),
        ("serve --json", "Unknown option: --json"),
    ],
)
def test_a_usage_error_exits_with_two_and_prints_no_json(line, message, capsys):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err

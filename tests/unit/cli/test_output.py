"""Tables, and messages in the names that the user typed."""

import json

import pytest

from polyseme import Failure, InvalidArgumentError, WordSenses
from polyseme.cli.commands import build_app
from polyseme.cli.main import main
from polyseme.cli.output import Printer
from polyseme.cli.parsing import parse


def printer_of(line, as_json=False):
    return Printer(as_json, parse(build_app(line.split()[0]), line.split())[1])


@pytest.mark.parametrize(
    ("line", "message", "shown"),
    [
        ("fit", '`sample` needs `preset="thesis"`.', "--sample needs --preset thesis."),
        ("fit", "Pass `replace=True`.", "Pass --replace."),
        ("fit", 'Train with `text_field="body"`.', "Train with --text-field body."),
        ("study", "`sections` or `models`", "--only or --model"),
        ("diagram", "`resolution`, `n`, `words[2]`", "--image, -n, WORD"),
        ("predict --words a", "`words` is empty.", "--words is empty."),
        ("export a", "`path` exists.", "FILE exists."),
        ("ambiguous", "`path` exists.", "--csv exists."),
        ("cluster", "`clusters`, `algorithms`", "--clusters, --algorithm"),
        ("cluster -k 3", "`clusters`", "-k"),
        ("tps", "`n_values`", "-n"),
        ("train a --model b", "`name`, `min_count=2`", "--model, --min-count 2"),
        ("fit", "Run `polyseme models`, or set `epochs`.", None),
        ("fit", '"`sample`" and "a "b `model`" are unknown.', None),
        ("fit", '"5"" is no `model`; got "`model`".', '"5"" is no --model; got "`model`".'),
    ],
)
def test_a_message_names_a_parameter_as_the_command_does(line, message, shown):
    assert printer_of(line).reword(message) == (shown or message)


@pytest.mark.parametrize("as_json", [False, True])
def test_failed_items_and_notes_are_reworded_too(as_json, capsys):
    noted = WordSenses(word="a", ambiguous=False, ambiguity=None, senses=(), note="Try `model`.")
    failed = Failure("b", InvalidArgumentError("Drop `column`."))
    printer_of("senses", as_json).print_results([noted, failed])
    printed = "".join(capsys.readouterr())
    assert "Try --model." in printed
    assert "Drop --column." in printed


def test_an_error_of_a_service_names_the_flag(capsys):
    assert main(["neighbours", "bank", "-k", "0", "--json"]) == 2
    out, err = capsys.readouterr()
    assert json.loads(out)["error"].startswith("-k must be between 1 and ")
    assert err.startswith("polyseme: -k must be between 1 and ")


def table_of(words, capsys):
    Printer(False, {}).print_results([{"word": word, "n": 1} for word in words])
    return capsys.readouterr().out.splitlines()


def test_wide_and_combining_characters_line_up(capsys):
    assert table_of(["银行家", "🦀", "e\u0301", "bank"], capsys) == [
        "word    n",
        "银行家  1",
        "🦀      1",
        "e\u0301       1",
        "bank    1",
    ]


def test_a_users_text_stays_text(capsys):
    _, *rows = table_of(["[bold]é[/]", ":smile:", "\x1b[2J\n"], capsys)
    assert [row.split()[0] for row in rows] == ["[bold]é[/]", ":smile:", "\\x1b[2J\\n"]


def test_a_long_row_is_neither_cut_nor_wrapped(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert table_of(["é " * 99 + "z"], capsys)[1:] == ["é " * 99 + "z  1"]


def test_joiners_are_printed_and_take_no_room_but_controls_are_escaped(capsys):
    rows = [{"word": "a\u200cb👩\u200d🔬", "is": "x"}, {"word": "\u202e\x1b", "is": "y"}]
    Printer(as_json=False, names={}).print_results(rows)
    assert capsys.readouterr().out.splitlines()[1:] == [
        "a\u200cb👩\u200d🔬        x",
        r"\u202e\x1b  y",
    ]

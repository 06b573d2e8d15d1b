"""Every command reads its words in the same way."""

import io
import json

import pytest
import xlsxwriter

from polyseme.cli.commands import build_app
from polyseme.cli.inputs import WordList
from polyseme.cli.main import main


def test_column_is_wherever_words_is():
    app = build_app()
    flags = [
        {argument.name for argument in group[name].assemble_argument_collection()}
        for group in (app, app["inventory"])
        for name in group
        if not name.startswith("-") and name != "inventory"
    ]
    assert sum("--words" in names for names in flags) >= 11
    assert all(("--words" in names) == ("--column" in names) for names in flags)


@pytest.mark.parametrize("command", ["predict", "senses", "tps", "dimension"])
def test_a_column_of_a_table_is_read_from_standard_input(command, monkeypatch, capsys):
    table = "de;en\nUfer;bank\nBarsch;bass\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(table.encode())))
    assert main([command, "cat", "--words", "-", "--column", "en", "--json"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [json.loads(line)["word"] for line in lines] == ["cat", "bank", "bass"]


@pytest.mark.parametrize(
    "lines",
    [
        ["word", "term", "word"],
        ["New York", "polar bear", "hot dog"],
        ['"quoted', "it's", "#tag", "1984", "NA", "Washington, D.C."],
    ],
)
def test_a_plain_list_gives_each_of_its_lines(lines, tmp_path):
    (tmp_path / "list.txt").write_text("\n\n".join(f" {line} " for line in lines))
    assert WordList((), str(tmp_path / "list.txt"), "").require() == lines


def test_an_empty_list_is_an_error_only_without_other_words(tmp_path, capsys):
    (tmp_path / "list.txt").write_text("\ufeff\n")
    assert main(["tps", "bank", "--words", str(tmp_path / "list.txt")]) == 0
    assert main(["tps", "--words", str(tmp_path / "list.txt")]) == 2
    assert "list.txt is empty. Give at least one word" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["predict", "--words"], ["evaluate"]])
def test_a_word_in_a_files_place_is_told_that_a_file_is_expected(command, capsys):
    assert main([*command, "bank"]) == 1
    assert "bank: No such file or folder. A file's path is expected." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("data", "column", "advice"),
    [
        (b"word\nWashington, D.C.\nbank", "word", 'start: "Washington", "D.C.". If it is meant as'),
        (b"Washington, D.C.\nParis, Texas", "", "a phrase with a comma in quotation marks"),
        ("bank".encode("utf-16"), "", 'Save it as .xlsx or "CSV UTF-8"'),
    ],
)
def test_a_list_that_is_refused_is_told_how_to_be_saved(data, column, advice, tmp_path, capsys):
    (tmp_path / "a.csv").write_bytes(data)
    assert main(["predict", "--words", str(tmp_path / "a.csv"), "--column", column]) == 1
    assert advice in capsys.readouterr().err


def test_predict_reads_its_words_from_a_workbook(tmp_path, capsys):
    with xlsxwriter.Workbook(tmp_path / "terms.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["Term", "bank", "bass"])
    assert main(["predict", "--words", str(tmp_path / "terms.xlsx"), "--json"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(line)["word"] for line in out.splitlines()] == ["bank", "bass"]
    assert 'has the headings "term"' in err

"""Each kind of table, written in many dialects and as a workbook, comes back as it was."""

import csv
import io
import random
import re
import zipfile

import pytest

from polyseme import BadFileError
from polyseme.tables import delimited
from polyseme.tables.word_lists import WordTable
from polyseme_services.geometry.points.reading import read_cloud
from polyseme_services.index.evaluation.questions import read_questions
from polyseme_services.polysemy.counts.label_table import read_label_table
from tests.files import workbook
from tests.made import source_of

WORDS = ["bank", "café", "New York", "Washington, D.C.", "o'clock", '5" disk', "TRUE", "1984"]
WORDS += ["none", "word", "catch 22", "a;b", "水", "cat", "dog", "cow", "hen", "eel"]


def rewritten(book, old, new):
    """Replace a piece of XML in a workbook."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new), zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def delimited_text(rows, chance):
    mark, file = chance.choice(".,"), io.StringIO()
    csv.writer(
        file,
        delimiter=chance.choice(",;\t"),
        lineterminator=chance.choice(["\n", "\r\n", "\r"]),
        # In one column, only quotation marks can show that a comma is part of a word.
        quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL][: len(rows[-1])]),
    ).writerows([str(c).replace(".", mark) if type(c) is float else c for c in row] for row in rows)
    return file.getvalue().encode(chance.choice(["utf-8", "utf-8-sig"]))


def read_words(source):
    return [[word] for word in WordTable.read(source.path.read_bytes(), source.name).words()]


def read_labels(source):
    return list(map(list, read_label_table(source).senses.items()))


def read_pairs(source):
    return [[*pair.words, pair.rating] for pair in read_questions(source).pairs]


def read_analogies(source):
    return [analogy.words for analogy in read_questions(source).analogies]


KINDS = [
    (read_words, ["Word"], lambda word, _: [word]),
    (read_labels, ["word", "senses"], lambda word, chance: [word, chance.randint(1, 30)]),
    (
        read_pairs,
        ["Word 1", "Word 2", "Score"],
        lambda w, chance: [w, "b", chance.randint(0, 80) / 8],
    ),
    (read_analogies, ["w1", "w2", "w3", "w4"], lambda w, chance: [w, *chance.sample(WORDS, 3)]),
    (
        lambda source: read_cloud(source).values.tolist(),
        ["x", "y", "z"],
        lambda _, chance: [round(chance.gauss(0, 50), 6) for _ in range(3)],
    ),
]


@pytest.mark.parametrize(
    ("read", "headings", "make_row"), KINDS, ids=["words", "labels", "pairs", "analogies", "points"]
)
def test_a_random_table_comes_back_from_any_dialect(tmp_path, read, headings, make_row):
    for seed in range(100):
        chance = random.Random(seed)
        rows = [make_row(word, chance) for word in ["fox", *chance.sample(WORDS, 8)]]
        titles = [["Survey of 2024"], []] if len(headings) > 1 else []
        saved = [*chance.choice([[], [headings], [*titles, headings]]), *rows]
        saved += [[""] * len(headings)] * chance.randrange(3)
        if seed < 3:
            source = source_of(tmp_path, workbook(saved, corner=(seed, seed)), "a.xlsx")
        else:
            source = source_of(tmp_path, delimited_text(saved, chance), "a.csv")
        assert read(source) == rows, seed


def test_a_workbooks_cells_read_as_a_spreadsheet_shows_them():
    book = workbook([], [[True], [1984], [3.0], [0.25], ["007"], ["two\nlines"]])
    assert WordTable.read(book, "-").words() == ["TRUE", "1984", "3", "0.25", "007", "two lines"]


def test_an_error_in_a_workbook_names_the_sheets_row(tmp_path):
    book = workbook([["bank", 18], ["bass", "many"]], corner=(2, 1))
    with pytest.raises(BadFileError, match="line 4: expected a word"):
        read_label_table(source_of(tmp_path, book))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: workbook([["a"]], [["b"]]), '2 filled sheets, "Sheet1", "Sheet2". Save the'),
        (lambda: workbook([]), "0 filled sheets"),
        (lambda: workbook([["a"]])[:-99], "not a zip file"),
        (lambda: rewritten(workbook([["a"]]), b"</sst>", b" " * 2**27), "unpacks to over"),
        (lambda: rewritten(workbook([[1, 2]]), b'r="B1"', b'r="CA1048576"'), "MiB of memory"),
    ],
    ids=["two sheets", "empty", "cut short", "zip bomb", "far corner"],
)
def test_a_bad_workbook_names_the_cause(make, cause):
    with pytest.raises(BadFileError, match=rf"a\.xlsx .*{re.escape(cause)}"):
        WordTable.read(make(), "a.xlsx")


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(delimited, "MAX_TABLE_BYTES", 5)
    with pytest.raises(BadFileError, match="limit of 5 bytes"):
        WordTable.read(b"cat\ndog\n", "a.txt")

import gc
import io

import pytest
import xlsxwriter

from polyseme import BadFileError
from polyseme.tables.word_lists import WordTable

WORDS = ["cat", "New York", "dog"]


def table_of(text, name, *columns):
    return WordTable.read(text.encode(), name, columns)


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("a.txt", "cat\r\n\r\n New York \r\ndog", ""),
        ("a.txt", "cat, New York, dog\n", ""),
        ("a.csv", 'Word\ncat\n"New York"\ndog\n', ""),
        ("a.csv", "Keywords\ncat\nNew York\ndog\n", ""),
        ("a.csv", "Search terms\ncat\nNew York\ndog\n", ""),
        ("a.tsv", "Begriff\ncat\nNew York\ndog\n", ""),
        ("a.txt", "Terms\ncat\nNew York\ndog\n", ""),
        ("a.txt", "keywords:\ncat\nNew York\ndog\n", ""),
        ("a.csv", "Animals\ncat\nNew York\ndog\n", "animals"),
        ("a.csv", "keywords,term\nx,cat\ny,New York\nz,dog\n", ""),
        ("a.csv", "cat,F,12\nNew York,F,3\ndog,F,1\n", ""),
        (
            "a.csv",
            '"Animals, and a city",,\n,,\nNAME,RANK,N\ncat,1,"2,4"\nNew York,2,3\ndog,3,1',
            "",
        ),
        ("a.csv", "sep=;\nnote;term\nx;cat\ny;New York\nz;dog\n", ""),
        ("a.csv", "cat,\nNew York,2\ndog,3\n", ""),
        ("a.csv", "cat,NA\nNew York,2\ndog,3\n", ""),
        ("a.csv", "cat,5\nNew York\ndog\n", ""),
        ("a.csv", "What,How often\nword,count\ncat,1\nNew York,2\ndog,3\n", ""),
        ("a.txt", "1\tcat\n2\tNew York\n3\tdog\n", ""),
        ("a.csv", "de,en\nKatze,cat\nNY,New York\nHund,dog\nMaus,\n", "EN"),
        ("a.csv", "sep=;\ncat;1\nNew York;2\ndog;3\n", ""),
        ("a.csv", 'word,note\ncat,"two\nlines"\nNew York,\ndog,\n,,\n', ""),
        ("a.csv", "Words\nName,N\ncat,1\nNew York,2\ndog,3\n", ""),
        ("a.csv", "```csv\ncat,1\nNew York,2\ndog,4\nTotal,7\n```\n", ""),
        ("-", "Katze,cat\nNY,New York\nHund,dog\n", "2"),
    ],
)
def test_lists_as_people_save_them_read_like_clean_ones(name, text, column):
    assert table_of(text, name, column).words(column) == WORDS


def test_a_plain_list_keeps_every_line():
    lines = ["word", "Washington, D.C.", '"', "1984"]
    assert table_of("\n".join(lines), "a.txt").words() == lines


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("\n \n", "", "has no words"),
        ("word,count\n", "", "has no words"),
        ("de,en\nKatze,cat\nHund,dog\n", "", "Say which column"),
        ("de,en\nKatze,cat\nHund,dog\n", "fr", 'no column "fr".* "de", "en"'),
        ('cat\n"dog\ncow\nhen\n', "", "line 2: a quotation mark"),
        ('cat,1,"big\ndog,2,x\n', "", "line 1: a quotation mark"),
        ('cat\t"\ndog\tx\ncow\t"\n', "", "line 1: a quotation mark"),
        ("word,count\n,3\n,4\n", "", "column 1, for the words, is empty"),
    ],
)
def test_an_ambiguous_table_names_the_cause(text, column, message):
    with pytest.raises(BadFileError, match=message):
        table_of(text, "a.csv", column).words(column)
    assert gc.isenabled()


def test_a_counted_word_is_no_heading():
    assert table_of("word,1\nterm,2\n", "a.csv").words() == ["word", "term"]


def test_a_word_below_the_first_row_is_no_heading():
    assert table_of("cat\nword\ndog\n", "a.csv").words() == ["cat", "word", "dog"]


@pytest.mark.parametrize("words", [["long term", "cat"], ["London", "cat", "dog"]])
def test_a_first_word_that_may_be_a_word_is_one(words):
    assert table_of("\n".join(words), "a.csv").words() == words


def table_with_formula(column, value):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("word", "note"), ("cat", "x"), ("cow", "y"), ("hen", "z")]):
            sheet.write_row(number, 0, row)
        sheet.write_formula(3, column, '=LOWER("DOG")', None, value)
    return WordTable.read(file.getvalue(), "a.xlsx")


@pytest.mark.parametrize("value", ["", 0])
def test_a_formula_without_a_value_is_refused_where_it_matters(value):
    with pytest.raises(BadFileError, match="line 4: a formula has no stored value"):
        table_with_formula(0, value).words()
    with pytest.raises(BadFileError, match="line 4: a formula has no stored value"):
        table_with_formula(1, value).pairs()
    assert table_with_formula(1, value).words() == ["cat", "cow", "hen"]


def test_a_formula_gives_its_stored_value():
    assert table_with_formula(0, "dog").words() == ["cat", "cow", "dog"]


def test_total_is_a_word_unless_it_has_the_sum():
    assert table_of("a,1\nb,2\nc,4\ntotal,3\n", "a.csv").words() == ["a", "b", "c", "total"]


def test_one_very_wide_row_does_not_widen_the_others():
    words = [f"w{n}" for n in range(5_000)]
    table = table_of("\n".join([*words, "last" + ",1" * 5_000]), "a.csv")
    assert table.words() == [*words, "last"]
    assert sum(len(row.cells) for row in table.rows) == 10_001


def test_colours_are_groups_or_scores_and_keep_every_word():
    assert table_of("cat,pet\ndog,\n", "a.csv").colours() == {"cat": "pet", "dog": ""}
    scores = table_of("word;x\ncat;1,5\ndog;NA\ncow;2\n", "a.csv").colours()
    assert scores == pytest.approx({"cat": 1.5, "dog": float("nan"), "cow": 2}, nan_ok=True)
    for text, message in [
        ("bass;fish\nbass;music", "line 2.*both"),
        ("a;1,234\nb;999", "thousands"),
    ]:
        with pytest.raises(BadFileError, match=message):
            table_of(text, "a.csv").colours()


def test_pairs_come_from_two_columns_or_from_those_named():
    assert table_of("man,woman\nking,queen", "a.csv").pairs() == [
        ("man", "woman"),
        ("king", "queen"),
    ]
    table = table_of("id,land,city\n1,Peru,Lima\n2,Nauru,\n", "a.csv", "land", "city")
    assert table.pairs("land", "city") == [("Peru", "Lima")]

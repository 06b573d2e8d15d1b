import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model

from polyseme import BadFileError
from polyseme.settings import EXPORT_FORMATS
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.reading import read_vectors
from polyseme_services.vectors.files.writing import write_vectors
from tests.files import zipped
from tests.made import damaged_copies, random_matrix, source_of, vector_lines

WORDS = ["1999", "king", "Größe", "a\xa0b", "nan", "#"]
MATRIX = random_matrix(6, 10)
LINES = vector_lines(WORDS, MATRIX)
BODY = "\n".join(LINES) + "\n"
TEXT = "6 10\n" + BODY
ROWS = [word.encode() + b" " + row.tobytes() for word, row in zip(WORDS, MATRIX, strict=True)]
BINARY = b"6 10\n" + b"".join(ROWS)
FRAME = pd.DataFrame(MATRIX, index=WORDS)
QUOTED = "".join(
    f'"{word}" {line.partition(" ")[2]}\n' for word, line in zip(WORDS, LINES, strict=True)
)
ONES = " 1.5" * 10 + "\n"

SAME = {
    "clean": TEXT,
    "BOM": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "CR, no header": BODY.replace("\n", "\r"),
    "CR, and a last LF": TEXT.replace("\n", "\r") + "\n",
    "CR on some lines": BODY.replace("\n", "\r", 2),
    "CR after a word": TEXT.replace("king ", "king\r "),
    "gzip": gzip.compress(TEXT.encode()),
    "no header": BODY,
    "no header, BOM": "\ufeff" + BODY,
    "tabs": TEXT.replace(" ", "\t"),
    "trailing spaces": TEXT.replace("\n", " \n"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "a tab after the word": "".join(line.replace(" ", "\t", 1) + "\n" for line in LINES),
    "a space, then tabs": "".join(
        "\t".join(ln.split(" ")).replace("\t", " ", 1) + "\n" for ln in LINES
    ),
    "pandas": FRAME.to_csv(),
    "pandas, tabs": FRAME.to_csv(sep="\t", index_label="word"),
    "pandas, spaces": FRAME.to_csv(sep=" "),
    "pandas, no headings": FRAME.to_csv(header=False),
    "pandas, named columns": FRAME.add_prefix("dim").to_csv(sep="\t", index_label="Token"),
    "pandas, numbered rows": FRAME.reset_index(names="word").to_csv(),
    "pandas, some rows": FRAME.reset_index(names="word").set_axis([3, 9, 4, 70, 8, 21]).to_csv(),
    "spaces in headings": FRAME.add_prefix("Dim ").to_csv(index_label="word"),
    "pandas, all quoted": FRAME.to_csv(quoting=csv.QUOTE_ALL),
    "semicolons": FRAME.to_csv(sep=";", decimal=",", lineterminator="\r\n") + ";;;\r\n",
    "titles": "sep=,\nMy vectors\n" + FRAME.reset_index(names="word").to_csv(),
    "a list in a cell": pd.DataFrame({"text": WORDS, "vector": MATRIX.tolist()}).to_csv(),
    "a tab, then commas": "".join(
        ln.replace(" ", "\t", 1).replace(" ", ",") + "\n" for ln in LINES
    ),
    "tabs, all quoted": FRAME.to_csv(sep="\t", quoting=csv.QUOTE_ALL),
    "tabs, decimal commas": FRAME.to_csv(sep="\t", decimal=","),
    "totals": pd.concat([FRAME, FRAME.sum().to_frame("Total").T]).to_csv(),
    "R": QUOTED,
    "R, headings": " ".join(f'"V{n}"' for n in range(1, 11)) + "\n" + QUOTED,
    "zip": zipped({"folder/": "", "folder/v.txt": TEXT, "__MACOSX/._v.txt": "x", "README": "x"}),
    "binary": BINARY,
    "binary with newlines": b"6 10\n" + b"\n".join(ROWS) + b"\n",
    "binary, gzip": gzip.compress(BINARY),
}

REFUSED = {
    "short row": (TEXT + "x 1 2 3\n", "line 8: 3 numbers where the header says 10"),
    "long row": (BODY + "x 0.5" + ONES, "line 7: 11 numbers where the other lines have 10"),
    "short first row": ("x 1 2 3\n" + BODY, "line 1: 3 numbers"),
    "bare word, CR": (("x\n" + BODY).replace("\n", "\r"), "line 1: 0 numbers"),
    "wrong width": ("6 9\n" + BODY, "line 2: 10 numbers where the header says 9"),
    "not a number": (
        TEXT + "x" + ONES.replace("1.5", "1,5"),
        'line 8: "1,5" stands where a number',
    ),
    "NaN": (TEXT + "x" + ONES.replace("1.5", "nan", 1), 'line 8: the vector of "x" holds a NaN'),
    "overflow": (TEXT + "x" + ONES.replace("1.5", "1e99", 1), "line 8: .* infinity"),
    "binary NaN": (BINARY[:-4] + np.float32("nan").tobytes(), "row 6: .* NaN"),
    "missing rows": ("9 10\n" + BODY, "after row 6: the file is truncated"),
    "cut number": (TEXT[:-4], "line 7: the file is truncated"),
    "cut GloVe": (BODY + "x" + " 0.125 0.0625" * 4 + " 0.125 0.1", "line 7: the file is truncated"),
    "cut binary": (BINARY[:-7], "row 6: the file is truncated"),
    "cut gzip": (gzip.compress(TEXT.encode())[:-30], r"byte \d+: truncated"),
    "empty": ("", "found 0"),
    "prose": ("This is a sentence.\n", "line 1: expected a word and its .*`polyseme train`"),
    "decimal commas": (BODY.replace(".", ","), "line 1: expected a word and its numbers"),
    "long row after a tab": (
        (BODY + "x 7" + ONES).replace(" ", "\t"),
        "line 7: 11 numbers where the other lines have 10",
    ),
    "empty cell": (BODY.replace(" ", ",") + "x," + ",1.5" * 9 + "\n", "line 7: 9 numbers"),
    "column of counts": (
        FRAME.assign(count=7).to_csv(sep="\t"),
        'line 1: the column "count" is no coordinate',
    ),
    "column of classes": (
        "word,cluster,x,y\na,1,0.5,1.5\nb,2,2.5,1.5\n",
        'line 1: the column "cluster" is no coordinate',
    ),
    "column of text": (
        "word,pos,x,y\na,noun,0.5,1.5\nb,verb,2.5,1.5\n",
        'line 2: "noun" stands where a number',
    ),
    "column of years": (
        "word,year,d1,d2,d3\na,1990,0.5,1.5,1\nb,2001,2.5,1.5,1\n",
        'line 1: the column "year" is no coordinate',
    ),
    "classes after numbered columns": (FRAME.assign(label=1).to_csv(), '"label" is no coordinate'),
    "no words": (FRAME.to_csv(sep="\t", index=False, header=False), "6 rows of 10 .* no words"),
    "no words, headings": (FRAME.to_csv(index=False), "6 rows of 10 numbers, and no words"),
    "no words, numbered": (FRAME.reset_index(drop=True).to_csv(), "10 numbers, and no words"),
    "no words, header": (
        "6 10\n" + FRAME.to_csv(sep=" ", index=False, header=False),
        "6 rows of 10 numbers, and no words",
    ),
    "no words, whole numbers": ("1 0 3\n1 2 0\n0 5 5\n", "3 rows of 3 numbers, and no words"),
    "UTF-16": (TEXT.encode("utf-16"), "not UTF-8 text, but UTF-16"),
    "absurd header": ("5 99999999999\n", "line 1: vectors must have"),
}


@pytest.fixture
def read(tmp_path):
    return lambda content: read_vectors(source_of(tmp_path, content))


@pytest.fixture(scope="module")
def fasttext_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    sentences = [["größe", "a", "слово", "king", "king"]] * 5
    save_facebook_model(
        FastText(sentences, vector_size=8, bucket=50, min_n=1, workers=1), str(path)
    )
    return path


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_every_form_gives_the_same_vectors(read, content):
    found = read(content)
    assert (found.words, found.notes) == (WORDS, [])
    np.testing.assert_allclose(found.matrix, MATRIX, atol=1e-6)


@pytest.mark.parametrize("count", [5, 7])
def test_a_header_that_is_one_off_is_noted(read, count):
    found = read(f"{count} 10\n{BODY}")
    assert found.words == WORDS
    assert found.notes == [f"The header says {count} words, and the file has 6."]


def test_a_missing_last_line_break_is_noted(read):
    found = read(BODY.rstrip())
    assert found.words == WORDS
    assert found.notes == ["No line break ends line 6. Check that the file is whole."]


def test_a_word_may_end_in_what_looks_like_a_number(read):
    found = read(f"8 10\n{BODY}to infinity{ONES}windows 7 0{ONES[4:]}")
    assert found.words[6:] == ["to_infinity", "windows_7"]


def test_a_tab_ends_a_key_that_ends_in_a_number(read):
    keys = [f"Apollo {n}" for n in range(5)] + ["Web 2.0"]
    found = read("".join(f"{key}\t{ONES[1:]}" for key in keys))
    assert (found.words, found.matrix.shape) == ([key.replace(" ", "_") for key in keys], (6, 10))


@pytest.mark.parametrize("header", ["", "6 10\n"])
@pytest.mark.parametrize("separator", " \t,")
def test_words_may_be_ids(read, header, separator):
    ids = ["3", "1", "20", "4", "15", "9"]
    found = read(header + FRAME.set_axis(ids).to_csv(sep=separator, header=False))
    assert found.words == ids


@pytest.mark.parametrize("separator", "\t,;")
def test_a_tables_quotes_come_off_and_a_words_own_stay(read, separator):
    words = ['"', "a,b", '"hi"', "null", ";", "it's"]
    assert read(FRAME.set_axis(words).to_csv(sep=separator)).words == words
    assert read("\n".join(vector_lines(words, MATRIX)) + "\n").words == words


def test_a_first_vector_that_counts_up_is_no_heading(read):
    assert read("a 0 1 2\nb 0.5 1 2\n").words == ["a", "b"]


def test_the_escapes_of_r_come_off(read):
    found = read(f'"say \\"hi\\""{ONES}"\\""{ONES}"web 2.0"{ONES}')
    assert found.words == ['say_"hi"', '"', "web_2.0"]


def test_what_is_dropped_or_renamed_is_counted(read):
    tokens = [b"new york", b"windows 7", b". . .", b"king", b"cut\xe2\x80", b"cut\xe2\x81", b""]
    found = read(
        BODY.encode()
        + b"".join(token + ONES.encode() for token in tokens)
        + b"zero"
        + b" 0" * 10
        + b"\n"
    )
    assert found.words == [
        *WORDS,
        "new_york",
        "windows_7",
        "._._.",
        "cut\\xe2\\x80",
        "cut\\xe2\\x81",
    ]
    np.testing.assert_allclose(found.matrix[1], MATRIX[1], atol=1e-6)
    assert found.notes == [
        "Words with spaces, renamed with _: 3 (first at line 7).",
        "Repeated words, dropped after the first: 1 (first at line 10).",
        "Words with broken UTF-8, renamed with \\x escapes: 2 (first at line 11).",
        "Rows without a word, dropped: 1 (first at line 13).",
        "Zero vectors, dropped: 1 (first at line 14).",
    ]


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_with_the_place(read, content, message):
    with pytest.raises(BadFileError, match=rf"^file\.txt.*{message}"):
        read(content)


@pytest.mark.parametrize("file_format", EXPORT_FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_exports_come_back_bit_for_bit_here_and_in_gensim(tmp_path, file_format, seed):
    matrix = random_matrix(6, 2 + 7 * seed, seed) * np.float32(10.0 ** (5 * seed - 5))
    path = tmp_path / "out"
    write_vectors(path, WORDS, matrix, file_format)
    ours = read_vectors(Source(path, "out"))
    theirs = KeyedVectors.load_word2vec_format(
        path, binary="binary" in file_format, no_header=file_format == "glove"
    )
    assert ours.words == theirs.index_to_key == WORDS
    assert np.array_equal(ours.matrix, matrix)
    assert np.array_equal(theirs.vectors, matrix)


def test_fasttext_vectors_include_their_ngrams(fasttext_model):
    ours, theirs = (
        read_vectors(Source(fasttext_model, "m")),
        load_facebook_vectors(str(fasttext_model)),
    )
    np.testing.assert_allclose(ours.matrix, theirs[ours.words], atol=1e-6)
    assert (ours.words[0], ours.counts[0], ours.tokens) == ("king", 10, 25)


def test_a_fasttext_model_cut_anywhere_is_refused(read, fasttext_model):
    whole = fasttext_model.read_bytes()
    for size in range(4, len(whole), 37):
        with pytest.raises(BadFileError, match="truncated"):
            read(whole[:size])


@pytest.mark.parametrize("kind", ["text", "binary", "fasttext", "gzip", "table", "zip"])
def test_damage_gives_finite_vectors_or_a_clear_error(read, fasttext_model, kind):
    whole = {"text": TEXT.encode(), "binary": BINARY, "fasttext": fasttext_model.read_bytes()}
    whole |= {"table": SAME["pandas, numbered rows"].encode(), "zip": SAME["zip"]}
    refused = 0
    for damaged in damaged_copies(whole.get(kind) or gzip.compress(BINARY, mtime=0), 600):
        try:
            assert np.isfinite(read(damaged).matrix).all()
        except BadFileError:
            refused += 1
    assert 0 < refused < 600 or (kind, refused) == ("gzip", 600)  # It has a checksum.


@pytest.mark.parametrize(
    ("file", "twin", "words"),
    [
        ("c_tool.bin", "c_tool.txt", 523),
        ("crime-and-punishment.bin", "crime-and-punishment.vec", 291),
    ],
)
def test_real_binary_files_agree_with_their_text_twins(data, file, twin, words):
    binary, text = (
        read_vectors(Source(data / "vector-files" / name, name)) for name in (file, twin)
    )
    assert (len(binary.words), binary.words) == (words, text.words)
    np.testing.assert_allclose(binary.matrix, text.matrix, atol=1e-4)


def test_every_real_file_loads(data):
    found = [read_vectors(Source(path, path.name)) for path in sorted(data.glob("vector-files/*"))]
    assert [len(embedding.words) for embedding in found] == [
        523,
        523,
        291,
        291,
        2747,
        1762,
        1763,
        76,
    ]


def test_a_line_without_end_is_refused_before_it_fills_the_memory(read):
    with pytest.raises(BadFileError, match="line 1: over 1 MiB"):
        read(b"word " + b"0.5 " * 1_000_000)

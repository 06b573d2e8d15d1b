"""Matrices with their words in another file, and the formats that are named and refused."""

import gzip
import json
import pickle
import sqlite3
import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from safetensors.numpy import save as safetensors

from polyseme import BadFileError
from polyseme_services.vectors.files.matrices.word_files import read_word_file
from polyseme_services.vectors.files.reading import read_vectors
from tests.files import npy, npz, workbook, written, zipped
from tests.made import damaged_copies, random_matrix, source_of

WORDS = [
    "[PAD]",
    '"',
    "null",
    "NaN",
    "a,b",
    "#",
    '"hi"',
    "Größe\u2028x",
    "1999",
    "word",
    "it's",
    ";",
]
COUNTS = [900, 700, 650, 300, 120, 90, 80, 40, 22, 10, 10, 5]
MATRIX = (np.rint(random_matrix(12, 6) * 16) / 16 + 1 / 32).astype(np.float32)  # Fits bfloat16.
LINES = "\n".join(WORDS) + "\n"
TABLE = pd.DataFrame({"word": WORDS, "count": COUNTS})


def with_header(entry, data):
    header = json.dumps({"m": entry}).encode()
    return len(header).to_bytes(8, "little") + header + data


BERT = {
    "embeddings.position_embeddings.weight": MATRIX[:5].copy(),
    "embeddings.word_embeddings.weight": MATRIX,
    "head.decoder.weight": -MATRIX,
    "bias": MATRIX[0],
}
MATRICES = {
    "npy": npy(MATRIX),
    "npy, half": npy(MATRIX.astype("f2")),
    "npy, big-endian double": npy(MATRIX.astype(">f8")),
    "npy, Fortran order": npy(np.asfortranarray(MATRIX)),
    "npy, gzip": gzip.compress(npy(MATRIX)),
    "npy, zip": zipped({"folder/m.npy": npy(MATRIX)}),
    "npz": written(np.savez, MATRIX),
    "npz, pickled words": npz(vectors=MATRIX, words=np.array(WORDS, object)),
    "npz, one fits": npz(a=MATRIX[:5], b=MATRIX),
    "safetensors": safetensors({"m": MATRIX}, {"format": "pt"}),
    "safetensors, half": safetensors({"m": MATRIX.astype("f2")}),
    "safetensors, bfloat16": with_header(
        {"dtype": "BF16", "shape": [12, 6], "data_offsets": [0, 144]},
        MATRIX.view("<u2")[:, 1::2].tobytes(),
    ),
    "safetensors, a model": safetensors(BERT),
    "safetensors, zip": zipped({"m.safetensors": safetensors(BERT)}),
    "Projector": pd.DataFrame(MATRIX).to_csv(sep="\t", header=False, index=False),
    "savetxt": written(np.savetxt, MATRIX),
    "CSV with numbered rows": pd.DataFrame(MATRIX).to_csv(header=False),
    "CSV with headings": pd.DataFrame(MATRIX).to_csv(index=False),
}
VOCABULARY = {word: row for row, word in sorted(enumerate(WORDS), key=lambda pair: pair[1])}
WORD_FILES = {
    "vocab.txt": LINES,
    "windows.txt": "\ufeff" + LINES.replace("\n", "\r\n") + "\r\n",
    "spaced.txt": LINES.replace("\n", "\n\n"),
    "vocab.txt.gz": gzip.compress(LINES.encode()),
    "metadata.tsv": LINES.rstrip(),
    "headed.tsv": "Label\n" + LINES,
    "classes.tsv": "Wort\tKlasse\n" + LINES.replace("\n", "\tN\n"),
    "unknown-headings.tsv": "Pokémon\tType\n" + LINES.replace("\n", "\tN\n"),
    "headless.tsv": LINES.replace("\n", "\tN\n"),
    "numbered.txt": "".join(f"{row}\t{word}\n" for row, word in enumerate(WORDS)),
    "ids.txt": "".join(f"{word} {row}\n" for row, word in enumerate(WORDS)),
    "series.csv": TABLE.word.to_csv(index=False),
    "unnamed.csv": pd.Series(WORDS).to_csv(),
    "list.json": json.dumps(WORDS),
    "vocab.json": json.dumps(VOCABULARY, indent=1),
    "inverse.json": json.dumps(dict(enumerate(WORDS))),
    "tokenizer.json": json.dumps(
        {
            "added_tokens": [{"id": 11, "content": WORDS[11]}],
            "model": {"vocab": [[word, -1.5] for word in WORDS[:11]]},
        }
    ),
    "words.npy": npy(np.array(WORDS)),
}
COUNTED_FILES = {
    "glove-vocab.txt": "".join(f"{w} {n}\n" for w, n in zip(WORDS, COUNTS, strict=True)),
    "projector.tsv": "word\tcount\n" + "".join(f"{w}\t{n}\n" for w, n in TABLE.to_numpy()),
    "pandas.tsv": TABLE.to_csv(sep="\t", index=False),
    "pandas.csv": TABLE.to_csv(),
    "titled.csv": "My words;\n;\n" + TABLE.to_csv(sep=";", index=False),
    "table.txt": TABLE.to_csv(index=False),
    "counted.json": json.dumps({"words": WORDS, "counts": COUNTS}),
}


@pytest.fixture
def read(tmp_path):
    def read(content, words=None, name="words.txt", column="", tensor=""):
        listed = None if words is None else read_word_file(source_of(tmp_path, words, name), column)
        return read_vectors(source_of(tmp_path, content, "m"), words=listed, tensor=tensor)

    return read


@pytest.mark.parametrize("content", MATRICES.values(), ids=MATRICES)
def test_every_form_of_a_matrix_gives_the_same_vectors(read, content):
    found = read(content, LINES)
    assert (found.words, found.notes) == (WORDS, [])
    np.testing.assert_array_equal(found.matrix, MATRIX, strict=True)


@pytest.mark.parametrize("name", WORD_FILES | COUNTED_FILES)
def test_every_form_of_the_words_gives_each_row_its_word(read, name):
    found = read(npy(MATRIX), (WORD_FILES | COUNTED_FILES)[name], name)
    assert found.words == WORDS
    if name in COUNTED_FILES:
        assert (found.counts.tolist(), found.tokens) == (COUNTS, sum(COUNTS))
    else:
        assert found.counts is found.tokens is None


def test_the_words_may_be_in_a_workbook(read):
    words = ["bank", "null", 'a "b"', 1999]
    found = read(npy(MATRIX[:4]), workbook([["Word"], *zip(words)]), "words.xlsx")
    assert found.words == ["bank", "null", 'a_"b"', "1999"]


@pytest.mark.parametrize("seed", range(20))
def test_blank_and_repeated_words_never_shift_the_rows(read, seed):
    random = np.random.default_rng(seed)
    words = ["first", *random.choice([*WORDS, "", "", "b c", "sep=;", "```"], 10).tolist(), "last"]
    table = pd.DataFrame({"word": words, "kind": "x"})
    rows = {word.replace(" ", "_"): words.index(word) for word in words if word}
    files = {
        "w.txt": "\n".join(words),
        "w.csv": table.to_csv(index=False),
        "column.csv": table.word.to_csv(index=False),
        "vocab.txt": "".join(f"{word} {90 - row}\n" for row, word in enumerate(words)),
        "w.tsv": "word\tkind\n" + "".join(f"{word}\t{'x' * bool(word)}\n" for word in words),
    }
    for name, text in files.items():
        found = read(npy(MATRIX), text, name)
        assert found.words == list(rows)
        np.testing.assert_array_equal(found.matrix, MATRIX[list(rows.values())])


@pytest.mark.parametrize("pattern", ["Paris, Texas {}x", "Apollo {}", "{}", "{}, {}x"])
def test_phrases_and_ids_are_not_taken_for_columns(read, pattern):
    words = [pattern.format(7 * row, row) for row in range(12)]
    expected = [f"{row}x" for row in range(12)] if pattern == "{}, {}x" else words
    assert read(npy(MATRIX), "\n".join(words)).words == [w.replace(" ", "_") for w in expected]


def test_a_lone_quotation_mark_may_be_the_first_word(read):
    words = [*WORDS[1:], WORDS[0]]
    assert read(npy(MATRIX), "\n".join(words)).words == words


def test_keras_leaves_row_0_to_padding(read):
    found = read(npy(MATRIX), json.dumps({word: row for word, row in VOCABULARY.items() if row}))
    assert found.words == WORDS[1:]
    np.testing.assert_array_equal(found.matrix, MATRIX[1:])


def test_a_first_line_that_may_be_a_heading_is_noted(read):
    found = read(npy(MATRIX), LINES.replace("[PAD]", "Term"))
    assert found.notes == ['Line 1 of words.txt, "Term", is taken as a word.']


def test_a_column_and_a_tensor_can_be_chosen(read):
    table = pd.DataFrame({"de": [f"w{n}" for n in range(12)], "en": WORDS}).to_csv(index=False)
    found = read(safetensors(BERT), table, "w.csv", "en", "head.decoder.weight")
    assert found.words == WORDS
    np.testing.assert_array_equal(found.matrix, -MATRIX)
    assert read(npy(MATRIX), "Animal\n" + LINES, column="animal").words == WORDS


@pytest.mark.parametrize(
    "arrays",
    [
        {"arr_0": np.array(WORDS), "arr_1": MATRIX},
        {"vocab": np.char.encode(WORDS), "tags": np.array(["x"] * 12), "W": MATRIX},
    ],
)
def test_an_npz_file_may_hold_its_words_and_counts(read, arrays):
    found = read(npz(**arrays, counts=np.array(COUNTS)))
    assert (found.words, found.counts.tolist()) == (WORDS, COUNTS)


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("w.txt", LINES + "more\n", "w.txt has 13 words, and m has 12 rows"),
        ("w.txt", LINES.replace("null\n", "") + "\n", "w.txt has 11 words, and m has 12 rows"),
        ("w.csv", TABLE[1:].to_csv(index=False), "w.csv has 11 words, and m has 12 rows"),
        ("w.csv", TABLE.word[1:].to_csv(index=False), "w.csv has 11 words"),
        ("w.tsv", (LINES + "more\n").replace("\n", "\tN\n"), "w.tsv has 13 words"),
        ("w.txt", "a\nb\nc\nd\ne\nf\n", "6 words, .* 12 rows.*Transpose"),
        ("w.txt", "".join(f"{w} {n}\n" for w, n in VOCABULARY.items()), "another order"),
        ("w.csv", "word,n\na,1\n1,000,2\nb,3\n", "line 3: 3 cells"),
        ("w.csv", 'word,n\n",1\nb,3\n', "Check its quoting"),
        ("w.csv", "de,en\nHund,dog\nKatze,cat\n", "Say which column"),
        ("w.json", json.dumps(dict(TABLE.to_numpy().tolist())), "each of 0 to 11 once"),
        ("w.json", '{"a": 0', "not whole JSON"),
        ("w.txt", "\n\n", "has no words"),
        ("w.txt", LINES.encode("utf-16"), "not UTF-8"),
        ("w.pkl", pickle.dumps(WORDS), "is a pickle"),
        ("w.npy", npy(np.array(WORDS, object)), "a pickle.*dtype=str"),
    ],
)
def test_words_that_may_not_fit_the_rows_are_refused(read, name, words, message):
    with pytest.raises(BadFileError, match=message):
        read(npy(MATRIX), words, name)


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded.",)


def word2vec_binary(dtype):
    rows = (
        b"w%d %s\n" % (n, row.tobytes()) for n, row in enumerate(random_matrix(12).astype(dtype))
    )
    return b"12 16\n" + b"".join(rows)


def keyed_vectors(file):
    (vectors := KeyedVectors(6)).add_vectors(WORDS, MATRIX)
    vectors.save(file)


def database():
    (connection := sqlite3.connect(":memory:")).execute("create table magnitude (key)")
    data = connection.serialize()
    connection.close()
    return data


REFUSED = {
    "npy alone": (npy(MATRIX), "12 rows of 6 numbers, and no words. Give them with `words`"),
    "one row": (npy(MATRIX[0]), r"the shape \(6,\)"),
    "complex": (npy(MATRIX.astype(complex)), "not read as real numbers"),
    "two matrices": (npz(a=MATRIX, b=MATRIX), r'"a" of the shape \(12, 6\), "b" .*Choose one'),
    "no matrix": (npz(a=MATRIX[0], b=MATRIX[1]), "has no matrix"),
    "short words": (npz(m=MATRIX, words=WORDS[1:]), "11 words, and m has 12 rows"),
    "cut npy": (npy(MATRIX)[:-1], "truncated"),
    "cut safetensors": (safetensors({"m": MATRIX})[:-1], "truncated"),
    "several members": (zipped({"g.50d.txt": "", "g.100d.txt": ""}), '2 files: "g.50d.txt", "g.1'),
    "zip in zip": (zipped({"a.zip": zipped({"b.txt": ""})}), "another zip file"),
    "gensim": (written(keyed_vectors), "a pickle, which is never loaded.*save_word2vec_format"),
    "pickle": (pickle.dumps(Trap()), "a pickle"),
    "old pickle": (pickle.dumps({"a": Trap()}, 0), "a pickle"),
    "joblib": (written(lambda file: joblib.dump(Trap(), file, compress=3)), "a pickle"),
    "PyTorch": (zipped({"m/data.pkl": pickle.dumps(Trap()), "m/version": "3"}), "torch.load"),
    "objects": (npy(np.array([Trap()])), "a pickle.*allow_pickle"),
    "objects in npz": (npz(m=MATRIX, words=np.array([Trap()] * 12)), "a pickle"),
    "GloVe's binary": (written(lambda file: file.write(random_matrix(9) / np.float64(3))), "GloVe"),
    "half precision": (word2vec_binary("f2"), "half-precision"),
    "double precision": (word2vec_binary("f8"), "double-precision"),
    "Parquet": (TABLE.to_parquet(), "Parquet.*read_parquet"),
    "Feather": (written(TABLE.to_feather), "Feather"),
    "PLY": ("ply\nformat ascii 1.0\nend_header\n1 2 3\n", "a PLY mesh. It has no words"),
    "HDF5": (b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5"),
    "Magnitude": (database(), "magnitude"),
    "JSON": (json.dumps(dict(zip(WORDS, MATRIX.tolist(), strict=True))), "JSON.*mapping"),
    "workbook": (workbook([["a", 1, 2]]), "workbook. Save its sheet as CSV"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_file_that_is_not_read_is_named_with_a_way_out(read, content, message):
    with pytest.raises(BadFileError, match=message):
        read(content)


def test_arguments_that_do_not_fit_the_file_are_refused(read):
    with pytest.raises(BadFileError, match="has words of its own"):
        read("a 1.5 2\nb 3 4.5\n", "a\nb\n")
    with pytest.raises(BadFileError, match="Drop `tensor`"):
        read("a 1.5 2\nb 3 4.5\n", tensor="m")
    with pytest.raises(BadFileError, match=r'no tensor "x".*"head.decoder.weight" of the shape'):
        read(safetensors(BERT), LINES, tensor="x")


@pytest.mark.parametrize(
    "content",
    [
        npy(MATRIX).replace(b"(12, 6), }" + b" " * 8, b"(1200000000, 6), }"),
        zipped({"m.npy": npy(MATRIX).replace(b"(12, 6), }" + b" " * 8, b"(1200000000, 6), }")}),
        gzip.compress(npy(MATRIX).replace(b"(12, 6), }" + b" " * 8, b"(1200000000, 6), }")),
        b"\x93NUMPY\x02\x00\xff\xff\xff\xff{",
        with_header({"dtype": "F32", "shape": [10**9, 6], "data_offsets": [0, 24 * 10**9]}, b"1"),
        with_header({"dtype": "F32", "shape": [10**9, 6], "data_offsets": [0, 1]}, b"1"),
        (1 << 40).to_bytes(8, "little") + b'{"m": ',
    ],
    ids=range(7),
)
def test_a_header_that_lies_takes_no_memory(read, content):
    tracemalloc.start()
    try:
        with pytest.raises(BadFileError, match=r"truncated|damaged"):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", ["npy", "npz", "safetensors, a model", "Projector"])
def test_a_damaged_matrix_gives_finite_vectors_or_a_clear_error(read, kind):
    refused = 0
    for damaged in damaged_copies(as_bytes(MATRICES[kind]), 200):
        try:
            assert np.isfinite(read(damaged, LINES).matrix).all()
        except BadFileError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("name", ["pandas.csv", "glove-vocab.txt", "tokenizer.json", "words.npy"])
def test_damaged_words_give_a_model_or_a_clear_error(read, name):
    refused = 0
    for damaged in damaged_copies(as_bytes((WORD_FILES | COUNTED_FILES)[name]), 200):
        try:
            assert len(read(npy(MATRIX), damaged, name).words) <= 12
        except BadFileError:
            refused += 1
    assert refused > 50


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()

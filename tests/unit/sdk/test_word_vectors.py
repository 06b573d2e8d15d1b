"""Importing the vectors that a program holds in memory."""

from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from gensim.models import KeyedVectors, Word2Vec

from polyseme import BadFileError, Client, InvalidArgumentError
from polyseme_services.runtime.store.manifest import read_manifest
from tests.made import random_matrix, topical_text, write_vector_file

WORDS = ["bank", "null", 'a,"b', "1999", "Größe"]
MATRIX = random_matrix(5, 4)
FRAME = pd.DataFrame(MATRIX, index=WORDS)
FORMS = {
    "pair": (WORDS, MATRIX),
    "pair of arrays": (np.array(WORDS), np.asfortranarray(MATRIX, np.float64)),
    "pair of lists": [iter(WORDS), MATRIX.tolist()],
    "pair with a vocabulary": (dict(zip(WORDS[::-1], np.arange(5)[::-1], strict=True)), MATRIX),
    "pair with a Series of rows": (pd.Series(range(5), WORDS)[::-1], MATRIX),
    "mapping": dict(zip(WORDS, MATRIX, strict=True)),
    "Series": pd.Series(list(MATRIX), WORDS),
    "index": FRAME,
    "index, and other text": FRAME.assign(tag="noun"),
    "column": FRAME.reset_index(names="Wort"),
    "named column": FRAME.assign(tag="noun").reset_index(names="word"),
    "Arrow": pa.table({"word": WORDS, "vector": MATRIX.tolist()}),
    "column of vectors": pd.DataFrame({"text": WORDS, "id": range(5), "vector": list(MATRIX)}),
}
REFUSED = {
    "matrix": (MATRIX, "no words"),
    "numbers": (pd.DataFrame(MATRIX), "no words"),
    "number": (7, "`path` must be a path, a pair"),
    "swapped": ((MATRIX, WORDS), "`matrix` must|`words\\[0\\]` must be a string"),
    "set": ((set(WORDS), MATRIX), "in the order of the rows"),
    "missing word": (([*WORDS[:4], np.nan], MATRIX), r"`words\[4\]`.*keep_default_na"),
    "ragged": ({"a": [1, 2], "b": [3]}, "row 1 has 1"),
    "two texts": (FRAME.assign(tag="noun").reset_index(), '"index", "tag". Say which'),
    "ids": (FRAME.assign(id=range(5)), 'whole numbers in "id"'),
}


@pytest.fixture
def imported(tmp_path, home):
    def imported(vectors, **options):
        client, name = Client(progress=False), uuid4().hex
        client.import_vectors(vectors, name, vectors_only=True, language="en", **options)
        exported = client.export(tmp_path / f"{name}.bin", model=name)
        tokens = read_manifest(home / "models" / name)["tokens"]
        client.delete_model(name)
        return tokens, KeyedVectors.load_word2vec_format(exported, binary=True)

    return imported


@pytest.mark.parametrize("vectors", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_model(imported, vectors):
    tokens, found = imported(vectors)
    assert (found.index_to_key, tokens) == (WORDS, None)
    np.testing.assert_array_equal(found.vectors, MATRIX)


def test_words_and_their_column_may_be_given_apart(imported, tmp_path):
    np.save(tmp_path / "m.npy", MATRIX)
    assert imported(tmp_path / "m.npy", words=WORDS)[1].index_to_key == WORDS
    assert imported(FRAME.assign(id=range(5)), column="id")[1].index_to_key == list("01234")


def test_gensims_counts_are_kept_only_if_they_are_true(imported, tmp_path):
    sentences = [line.split() for line in topical_text(100).splitlines()]
    trained = Word2Vec(sentences, vector_size=4, min_count=1, epochs=1, workers=1)
    tokens, found = imported(trained)
    assert (found.index_to_key, tokens) == (trained.wv.index_to_key, 800)
    np.testing.assert_array_equal(found.vectors, trained.wv.vectors)
    loaded = KeyedVectors.load_word2vec_format(write_vector_file(tmp_path / "v", WORDS, MATRIX))
    assert imported(loaded)[0] is None


@pytest.mark.parametrize(("vectors", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_word_vectors_is_refused(imported, vectors, message):
    with pytest.raises(InvalidArgumentError, match=message):
        imported(vectors)


def test_a_count_that_differs_is_refused_with_both_numbers(imported):
    with pytest.raises(BadFileError, match="`words` has 4 words, and `matrix` has 5 rows"):
        imported((WORDS[1:], MATRIX))


def test_a_spacy_folder_is_named(imported, tmp_path):
    (tmp_path / "vocab").mkdir()
    (tmp_path / "vocab" / "key2row").touch()
    with pytest.raises(BadFileError, match="spaCy model"):
        imported(tmp_path)

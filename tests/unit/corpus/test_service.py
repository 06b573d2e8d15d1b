"""The corpus service, called in-process."""

import numpy as np
import pytest

from polyseme import (
    Client,
    MissingDataError,
    UnknownWordError,
)
from tests.made import topical_text


@pytest.fixture(scope="module")
def travel(home, tmp_path_factory):
    """A model of a text with phrases in it."""
    path = tmp_path_factory.mktemp("travel") / "travel.txt"
    path.write_text(topical_text() + "Ship to New York.\nNew York sail.\nNew mast.\n" * 10)
    return Client().train(path, "travel", dimensions=16, epochs=3, vectors_only=True).name


def test_a_phrase_is_one_token_and_is_found_as_typed(client, travel):
    assert client.predict_polysemy("New York", model=travel).word == "new_york"
    assert client.examples("new york", 1, model=travel)[0].text == "Ship to New York."


def test_a_word_that_occurs_only_in_a_phrase_has_a_vector_and_examples(client, travel):
    assert client.predict_polysemy("York", model=travel).word == "york"
    assert len(client.examples("York", 100, model=travel)) == 20


def test_a_phrase_is_found_as_a_text_would_spell_it(client):
    found = [client.predict_polysemy(typed).word for typed in ("St. Louis", "X-ray")]
    assert found == ["st_louis", "x_ray"]
    with pytest.raises(UnknownWordError):
        client.predict_polysemy("C++")


def test_any_words_in_a_row_have_examples(client, travel):
    found = client.examples("to New York", 100, model=travel)
    assert [example.text for example in found] == ["Ship to New York."] * 10
    assert client.examples("York to", model=travel) == []


def test_collocations_have_their_count_and_pmi(client, travel):
    best = client.collocations("York", model=travel)[0]
    assert (best.first, best.second, best.count) == ("new", "york", 20)
    assert best.pmi == pytest.approx(np.log2(20 * 12_090 / (30 * 20)))
    pairs = {(c.first, c.second, c.count) for c in client.collocations("New York", model=travel)}
    assert pairs == {("to", "new york", 10), ("new york", "sail", 10)}
    with pytest.raises(UnknownWordError):
        client.collocations("boston", model=travel)
    with pytest.raises(MissingDataError, match="no text"):
        client.collocations("bank")


def test_a_texts_vector_is_the_weighted_average_of_its_words(client, starter):
    rows = [starter.vocabulary.find(word) for word in ("the", "new_york", "bank", "bank")]
    weights = 1e-3 / (1e-3 + starter.counts[rows] / starter.counts.sum())
    expected = weights @ starter.vectors.matrix[rows]
    found = client.embed("The New York bank, qzxqzx bank!")
    assert (found.words, found.unknown) == (4, ("qzxqzx",))
    assert found.vector == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)

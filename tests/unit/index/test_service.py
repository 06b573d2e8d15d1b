"""The index service, called in-process."""

import numpy as np
import pytest

from polyseme import (
    InvalidArgumentError,
    MissingDataError,
)
from tests.made import GERMAN, random_matrix


def test_neighbours_are_the_most_similar_other_words(client, german):
    matrix = random_matrix(len(GERMAN))
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    similarities = unit @ unit[0]
    expected = np.argsort(-similarities)[1:4]
    found = client.neighbours(GERMAN[0], 3, model=german)
    assert [near.word for near in found] == [GERMAN[row] for row in expected]
    assert [near.similarity for near in found] == pytest.approx(similarities[expected], abs=1e-5)
    pair = client.similarity(GERMAN[0], found[0].word, model=german)
    assert pair.similarity == pytest.approx(found[0].similarity)


def test_the_starter_knows_capitals(client):
    answers = client.analogy("France", "Paris", "Germany")
    assert answers[0].word == "berlin"
    assert {"france", "paris", "germany"}.isdisjoint(answer.word for answer in answers)


def test_an_unknown_estimator_lists_the_known_ones(client):
    with pytest.raises(InvalidArgumentError, match="mle, twonn"):
        client.dimension("bank", estimator="guess")


def test_duplicates_of_a_word_are_its_neighbours_but_give_no_direction(client, twins):
    assert [near.word for near in client.neighbours("j", 9, model=twins)] == list("abcdefghi")
    twin, other = client.tps_batch(["j", "k"], 5, model=twins)
    assert twin.tps > 1
    assert np.isfinite(other.tps)
    # The ten copies count once, so neither word has a sixth neighbour.
    for failure in client.tps_batch(["j", "k"], 6, model=twins):
        assert isinstance(failure.error, MissingDataError)


def test_vectors_are_scored_with_their_coverage(client, tmp_path, home):
    (tmp_path / "pairs.csv").write_text("cat,dog,9\ncat,lion,8\ncat,tax,1\ncat,qzxqzx,5\n")
    [score] = client.evaluate_vectors(tmp_path / "pairs.csv")
    assert (score.measure, score.items, score.coverage) == ("spearman", 4, 0.75)
    assert score.score >= 0.5
    assert not list(home.glob("files/*"))

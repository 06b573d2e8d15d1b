import numpy as np
import pytest

from polyseme import Client, InvalidArgumentError, MissingDataError
from tests.made import GERMAN, random_matrix, write_vector_file


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Ten words that share one vector, and five others."""
    matrix = random_matrix(15)
    matrix[:10] = matrix[0]
    file = write_vector_file(
        tmp_path_factory.mktemp("twins") / "v.txt", list("abcdefghijklmno"), matrix
    )
    return Client().import_vectors(file, "twins").name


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


@pytest.mark.parametrize(
    ("call", "field", "least"), [("tps", "n", 2), ("dimension", "k", 3), ("neighbours", "k", 1)]
)
@pytest.mark.parametrize("size", [0, -1, 250])
def test_a_size_out_of_range_is_refused_with_the_range(client, twins, call, field, least, size):
    with pytest.raises(InvalidArgumentError) as raised:
        getattr(client, call)("k", size, model=twins)
    assert (
        str(raised.value)
        == f"{field} must be between {least} and 14 (the model has 15 words); got {size}."
    )


def test_default_sizes_shrink_to_a_small_model(client, german):
    assert client.dimension("gift", model=german).k == len(GERMAN) - 1
    assert client.tps("gift", model=german).n == 50


def test_an_unknown_estimator_lists_the_known_ones(client):
    with pytest.raises(InvalidArgumentError, match="mle, twonn"):
        client.dimension("bank", estimator="guess")


def test_duplicates_of_a_word_are_its_neighbours_but_give_no_direction(client, twins):
    assert [near.word for near in client.neighbours("j", 9, model=twins)] == list("abcdefghi")
    assert client.tps("j", 5, model=twins).tps > 1
    twin, other = client.tps_batch(["j", "k"], 6, model=twins)
    assert isinstance(twin.error, MissingDataError)
    assert np.isfinite(other.tps)


def test_a_batch_of_wide_neighbourhoods_is_split_to_fit(starter):
    found = Client().neighbours_batch(starter.words[:101], 10_000)
    assert [len(result.neighbours) for result in found] == [10_000] * 101


@pytest.mark.parametrize("k", ["3", 2.5, 10**7, 10**12])
def test_a_k_of_the_wrong_type_or_size_is_named(client, k):
    with pytest.raises(InvalidArgumentError, match=r"^k "):
        client.neighbours("bank", k)


def test_empty_batches_are_answered(client):
    assert client.tps_batch([]) == client.dimension_batch([]) == client.neighbours_batch([]) == []

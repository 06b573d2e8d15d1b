import asyncio
import dataclasses

import pytest

from polyseme import (
    AsyncClient,
    Client,
    Failure,
    InvalidArgumentError,
    MissingDataError,
    NotFoundError,
    UnknownWordError,
    predict_polysemy,
)


def test_solution_is_polysemous(client):
    prediction = client.predict_polysemy("solution")
    assert prediction.dictionary_senses == 5
    assert 0.8 < prediction.probability < 1
    assert 1 <= prediction.sense_count_low < prediction.sense_count < prediction.sense_count_high
    assert prediction == Client("").predict_polysemy("solution")


def test_the_first_line_follows_polyseme_url(url, monkeypatch):
    monkeypatch.setenv("POLYSEME_URL", url)
    assert str(predict_polysemy("solution")).startswith("solution: ambiguous")


def test_results_are_frozen(client):
    with pytest.raises(dataclasses.FrozenInstanceError):
        client.predict_polysemy("solution").probability = 0


def test_measurements_are_those_of_the_topology_and_dimension_services(client):
    prediction = client.predict_polysemy("bank")
    assert prediction.tps == pytest.approx(client.tps("bank").tps, rel=1e-3)
    assert prediction.dimension == pytest.approx(client.dimension("bank").dimension, rel=1e-3)


@pytest.mark.parametrize("typed", ["Solution", " solution ", "SOLUTION\n", "\xa0solution"])
def test_case_and_spaces_do_not_matter(client, typed):
    assert client.predict_polysemy(typed).word == "solution"


def test_a_word_outside_the_dictionary_is_still_predicted(client):
    prediction = client.predict_polysemy("nintendo")
    assert prediction.dictionary_senses is None
    assert 0 < prediction.probability < 1


def test_an_unknown_word_gets_near_spellings(client):
    with pytest.raises(UnknownWordError, match=r'"soluton" is not in model "starter".*: solution'):
        client.predict_polysemy("soluton")


def test_a_token_that_normalisation_changes_says_so(client):
    with pytest.raises(UnknownWordError, match="numbers and contractions written out"):
        client.predict_polysemy("25")


@pytest.mark.parametrize("word", ["", "  ", "x" * 5000, 7, "\ud800"], ids=ascii)
def test_what_is_no_word_is_refused(client, word):
    with pytest.raises(InvalidArgumentError, match="word"):
        client.predict_polysemy(word)


def test_odd_text_comes_back_as_text(client):
    with pytest.raises(UnknownWordError) as raised:
        client.predict_polysemy("a&b=%20#ж\r\nX: y")
    assert str(raised.value).startswith('"a&b=%20#ж\\r\\nX: y" is not')


def test_one_word_of_a_batch_fails_alone(client):
    bank, unknown, empty, bass = client.predict_polysemy_batch(["bank", "qqqzzz", "", "Bass"])
    assert bank == client.predict_polysemy("bank")
    assert bass.word == "bass"
    assert isinstance(unknown, Failure)
    assert (unknown.word, type(unknown.error)) == ("qqqzzz", UnknownWordError)
    assert isinstance(empty.error, InvalidArgumentError)


@pytest.mark.parametrize("size", [0, 2500])
def test_a_batch_of_any_size_keeps_its_order(client, starter, size):
    words = starter.words[:size]
    assert [result.word for result in client.predict_polysemy_batch(words)] == words


def test_an_unknown_model_lists_the_known_ones(client):
    with pytest.raises(NotFoundError, match='no model "nothing"'):
        client.predict_polysemy("bank", model="nothing")


@pytest.mark.parametrize("model", ["../models", "/etc", ".hidden", "a/b", "a\0"])
def test_a_name_cannot_leave_the_store(client, model):
    with pytest.raises(InvalidArgumentError, match="name"):
        client.predict_polysemy("bank", model=model)


def test_a_german_model_gives_measurements_and_says_what_is_missing(client, german):
    prediction = client.predict_polysemy("gift", model=german)
    assert (prediction.probability, prediction.sense_count, prediction.dictionary_senses) == (
        None,
    ) * 3
    assert prediction.tps > 0
    assert prediction.dimension is None
    assert 'WordNet is for English, and the words are in "de"' in prediction.note
    assert "dimension 100" in prediction.note
    with pytest.raises(MissingDataError, match="--labels"):
        client.evaluate(model=german)


def test_evaluate_shows_the_baselines(client):
    scores = {row.predictor: row for row in client.evaluate()}
    assert list(scores) == [
        "predictor",
        "without topology",
        "topology alone",
        "frequency alone",
        "constant",
    ]
    assert scores["predictor"].auc > scores["frequency alone"].auc > scores["constant"].auc == 0.5
    assert scores["constant"].pearson_r is None


def test_async_calls_run_together_and_agree(client, url):
    words = ["bank", "bass", "mouse", "qqqzzz"]

    async def ask():
        async with AsyncClient(url) as other:
            return await asyncio.gather(*map(other.predict_polysemy, words), return_exceptions=True)

    *known, unknown = asyncio.run(ask())
    assert known == client.predict_polysemy_batch(words[:3])
    assert isinstance(unknown, UnknownWordError)


def test_a_request_past_the_size_limit_is_refused(client):
    with pytest.raises(InvalidArgumentError, match="size in bytes"):
        client.predict_polysemy("x" * 5_000_000)

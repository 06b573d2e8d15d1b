"""The predictions of the polysemy service, called in-process."""

import dataclasses

import pytest

from polyseme import (
    NotFoundError,
    UnknownWordError,
)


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


def test_an_unknown_word_gets_near_spellings(client):
    with pytest.raises(UnknownWordError, match=r'"soluton" is not in model "starter".*: solution'):
        client.predict_polysemy("soluton")


def test_a_token_that_normalisation_changes_says_so(client):
    with pytest.raises(UnknownWordError, match="numbers and contractions written out"):
        client.predict_polysemy("2517")


def test_an_unknown_model_lists_the_known_ones(client):
    with pytest.raises(NotFoundError, match='no model "nothing"'):
        client.predict_polysemy("bank", model="nothing")

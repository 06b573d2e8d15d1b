"""The handlers behind the explorer page, called in-process."""

import numpy as np
import pytest

from polyseme import Client


def test_completions_start_with_the_word_itself_whatever_its_case(client, starter):
    longer = [word for word in starter.words if word.startswith("new_y")]
    assert client.complete(" New Y") == longer[:10]
    assert client.complete("th")[:2] == ["th", "the"]
    assert client.complete("qqqq") == []


def test_a_profile_agrees_with_the_other_calls(client):
    profile = client.profile("Bass")
    assert profile.prediction == client.predict_polysemy("bass")
    assert profile.prediction.senses[0].examples == client.senses("bass").senses[0].examples
    deaths = sorted(client.tps("bass", diagram=True).deaths, reverse=True)
    assert profile.deaths == pytest.approx(deaths, abs=1e-4)


def test_a_standing_is_the_share_of_the_words_below(starter):
    client = Client()
    others = [one.dimension for one in client.predict_polysemy_batch(starter.words[::20])]
    standing = client.profile("bass").dimension
    assert standing.share_below == pytest.approx(np.mean(np.less(others, standing.value)), abs=0.03)


def test_terms_are_the_ambiguous_words_that_are_no_numbers_or_function_words(client):
    ranked = [one.word for one in client.ambiguous(4_000) if one.ambiguous]
    terms = [one.word for one in client.ambiguous(4_000, only_terms=True)]
    left_out = set(ranked) - set(terms)
    assert terms[: len(ranked) - len(left_out)] == [word for word in ranked if word not in left_out]
    assert left_out & {"one", "two", "zero"}
    assert left_out & {"a", "in", "be", "can"}
    assert len(left_out) < len(ranked) / 20

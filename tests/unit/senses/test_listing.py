"""The senses that are listed for a word, a form or an id, in the small dictionary."""

import json

import pytest

from polyseme import UnknownWordError
from polyseme.cli.main import main


def weights(found):
    return [(sense.id, pytest.approx(sense.weight, abs=1e-3)) for sense in found.senses]


def test_a_sense_has_its_label_definition_origin_and_keys(client, small):
    money, _ = client.senses("Bank", model=small).senses
    assert (money.id, money.label, money.definition) == ("bank#1", "money", "loan or debt")
    assert (money.origin, money.wordnet) == ("dictionary", ("bank%money", "bank%building"))


def test_all_adds_the_rare_senses_and_shares_the_weight_with_them(client, small):
    main_only, whole = (
        client.senses("bass", model=small),
        client.senses("bass", model=small, all=True),
    )
    assert weights(main_only) == [("bass#1", 2 / 3), ("bass#2", 1 / 3)]
    assert weights(whole) == [("bass#1", 0.6), ("bass#2", 0.3), ("bass#3", 0.1)]
    assert [sense.rare for sense in whole.senses] == [False, False, True]
    assert whole.ambiguity == main_only.ambiguity == 0.9


def test_the_command_shows_rare_senses_only_with_all_and_marks_them(small, capsys):
    assert main(["senses", "bass", "--model", small, "--json"]) == 0
    assert [one["label"] for one in json.loads(capsys.readouterr().out)["senses"]] == [
        "fish",
        "music",
    ]
    assert main(["senses", "bass", "--model", small, "--all"]) == 0
    assert " ".join(capsys.readouterr().out.split()).endswith("plant (rare) twig or bud")


def test_a_form_has_those_senses_of_its_lemmas_that_it_can_stand_for(client, small):
    leaves = client.senses("leaves", model=small)
    assert weights(leaves) == [("leaf#1", 0.6), ("leave#1", 0.4)]  # The noun "leave" is not there.
    assert (leaves.ambiguous, leaves.ambiguity > 0.5) == (True, True)


def test_a_form_is_not_ambiguous_for_a_sense_that_only_repeats_its_lemmas(client, small):
    booked = client.senses("booked", model=small, all=True)
    assert [(one.id, one.rare) for one in booked.senses] == [("book#2", False), ("booked#1", True)]
    assert (booked.ambiguous, booked.ambiguity < 0.5) == (False, True)


def test_a_profile_puts_the_words_that_name_a_sense_with_that_sense(client, small):
    senses = {near.word: near.sense for near in client.profile("bass", model=small).neighbours}
    assert [senses[word] for word in ("trout", "perch", "guitar", "drum")] == [1, 1, 2, 2]


def test_a_lemma_that_is_also_a_form_is_ranked_by_the_ambiguity_that_it_shows(client, small):
    ranked = client.ambiguous(model=small)
    scores = [one.ambiguity for one in ranked]
    assert scores == sorted(scores, reverse=True)
    terms = [one.word for one in client.ambiguous(model=small, only_terms=True)]
    assert terms[:4] == ["bass", "house", "bank", "banks"]
    assert "booked" not in terms


def test_an_id_gives_that_sense_alone_even_if_it_is_rare(client, small):
    rare, absent, unknown = client.senses_batch(["Bass#3", "bass#4", "basss#1"], model=small)
    assert (rare.word, [sense.label for sense in rare.senses]) == ("bass", ["plant"])
    assert 'has no sense "bass#4"' in str(absent.error)
    assert isinstance(unknown.error, UnknownWordError)


@pytest.mark.parametrize(
    ("typed", "word", "count"), [("Ling", "ling", 2), ("central  bank", "central_bank", 1)]
)
def test_a_word_that_only_the_dictionary_has_gets_its_senses_but_no_count(
    client, small, typed, word, count
):
    alone, found = client.predict_polysemy(typed, model=small), client.senses(typed, model=small)
    assert (alone.word, found.word, len(found.senses)) == (word, word, count)
    assert (alone.senses, alone.ambiguous) == (found.senses, count > 1)
    assert (alone.tps, alone.sense_count) == (None, None)
    assert "no vector" in alone.note
    assert client.profile(typed, model=small).prediction == alone
    batch = client.predict_polysemy_batch(["bank", typed, "qzxqzx", "bass"], model=small)
    assert (batch[1], batch[3]) == (alone, client.predict_polysemy("bass", model=small))


@pytest.mark.parametrize("typed", ["ling++", "central", "lings"])
def test_what_is_only_like_a_word_of_the_dictionary_is_unknown(client, small, typed):
    with pytest.raises(UnknownWordError):
        client.senses(typed, model=small)

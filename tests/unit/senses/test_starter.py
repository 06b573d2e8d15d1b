"""What holds for the starter's inventory, whichever build it is."""

import re
from collections import defaultdict

import numpy as np
import pytest

from polyseme import Client, Failure
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.inventory.entries import split_id
from polyseme_services.senses.inventory.stored import open_inventory

# Ids of commit bd597f1, with words that a definition of that meaning has (model-labelled).
EARLIER_MEANINGS = {
    "apple#1": "company",
    "apple#2": "fruit",
    "bank#1": "financial",
    "bank#2": "slop",
    "bass#1": "music|sing",
    "bass#2": "fish",
    "bat#2": "mammal",
    "bat#3": "jewish|mitzvah",
    "bats#1": "mammal",
    "bats#2": "ball",
    "crane#2": "lift",
    "cranes#1": "bird",
    "java#1": "programming",
    "java#2": "island",
    "leaves#1": "plant",
    "mercury#1": "metal",
    "mercury#2": "planet",
    "mole#2": "mammal",
    "mouse#1": "device",
    "mouse#2": "rodent",
    "plant#1": "industr",
    "plant#2": "organism",
    "python#1": "programming",
    "python#2": "comed",
    "python#3": "myth",
    "seal#1": "emblem|stamp|impression",
    "solution#1": "mixture",
    "solution#2": "solv",
    "spring#1": "season",
    "spring#2": "elastic",
    "tank#1": "vehicle",
    "tank#2": "liquid",
}


@pytest.mark.parametrize(
    ("word", "meanings"),
    [
        ("solution", ["mixture", "solv"]),
        ("bass", ["music", "fish"]),
        ("bank", ["financial", "slop"]),
        ("mouse", ["rodent", "device"]),
        ("python", ["programming", "snake|boa"]),
        ("crane", ["lift", "bird"]),
        ("apple", ["fruit", "company"]),
    ],
)
def test_the_best_known_meanings_are_main_senses_of_their_own(word, meanings):
    senses = Client().senses(word).senses
    named = [[one.id for one in senses if re.search(sign, one.definition)] for sign in meanings]
    assert all(named)
    assert named[0] != named[1]


def test_most_frequent_nouns_with_one_sense_in_wordnet_get_one(starter):
    nouns = [w for w in starter.words[:10_000] if "_" not in w]
    nouns = [w for w in nouns if wordnet.entries(w) == [("noun", w, 1)]]
    assert np.mean([len(p.senses) == 1 for p in Client().predict_polysemy_batch(nouns)]) >= 0.8


def test_a_word_has_senses_and_is_ambiguous_just_when_it_has_several(starter):
    for found in Client().predict_polysemy_batch(starter.words[::13]):
        assert found.ambiguous == (len(found.senses) > 1) == (found.ambiguity > 0.5)
        assert sum(one.weight for one in found.senses) == pytest.approx(1, abs=0.02)
        assert all(one.label and one.definition for one in found.senses)


def test_no_sense_is_named_by_its_own_lemma():
    senses = [one for found in Client().ambiguous(2_000) for one in found.senses]
    assert [one.id for one in senses if split_id(one.id)[0] in one.words] == []


def test_two_thousand_ambiguous_words_have_examples_and_each_is_credited():
    shown = [found for found in Client().ambiguous(4_000) if found.senses[0].examples]
    assert len(shown) > 2_000
    sources = {one.file for found in shown for sense in found.senses for one in sense.examples}
    credit = re.compile(r"Wikipedia: .+ \(CC BY-SA\)|Open English WordNet \(CC BY\)")
    assert all(map(credit.fullmatch, sources))


@pytest.mark.parametrize("word", ["zymurgy", "Kick the bucket", "aardwolves"])
def test_a_word_of_the_dictionary_is_known_without_a_vector(starter, word):
    found = Client().predict_polysemy(word)
    assert found.word not in starter.vocabulary.rows
    assert found.senses == Client().senses(word).senses != ()
    assert Client().disambiguate(word, f"On {word}.").sense.wordnet


def test_an_earlier_id_means_what_it_meant_or_is_said_to_be_gone():
    gone = []
    for old, found in zip(EARLIER_MEANINGS, Client().senses_batch(EARLIER_MEANINGS), strict=True):
        if isinstance(found, Failure):
            assert "no longer has" in str(found.error)
            gone.append(old)
        else:
            assert re.search(EARLIER_MEANINGS[old], found.senses[0].definition.lower()), old
    assert len(gone) < len(EARLIER_MEANINGS) / 4


def test_each_number_that_a_word_has_had_stays_or_redirects_or_is_gone(starter):
    """In commit bd597f1, each word of the model had senses that were numbered from 1."""
    inventory, retired = open_inventory(starter), defaultdict(list)
    for lemma, number in map(split_id, inventory.redirects):
        retired[lemma].append(number)
    for word in starter.words[::7]:
        entry = inventory.entry(word)
        numbers = [one.number for one in (entry.senses if entry else ())] + retired[word]
        assert sorted(numbers) == list(range(1, len(numbers) + 1)) != [], word
        for number in retired[word]:
            if target := inventory.redirects[f"{word}#{number}"]:
                found = inventory.find_sense(f"{word}#{number}")
                assert found.entry.id_of(found.sense) == target

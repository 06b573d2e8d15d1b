"""A meaning keeps its id from one revision to the next, and no id passes to another meaning."""

from uuid import uuid4

import numpy as np
import pytest

from polyseme import UnknownWordError
from polyseme_services.senses.inventory.entries import Form, Reading
from polyseme_services.senses.inventory.revisions import write_revision
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.model import Model
from tests.made import blobs, invented_words
from tests.unit.senses.small_dictionary import DIMENSIONS, entry


@pytest.fixture
def revise(small, home, tmp_path):
    """Writes the next revision, in which each lemma has a sense for each topic that is given.

    `matches` tells the new place of each earlier id's meaning.
    """
    model, revisions = Model(home / "models" / small, small), [None]

    def revise(matches=None, forms=None, **lemmas):
        entries = [
            entry(lemma, *([(one, 0.1)] for one in lemmas[lemma].split())) for lemma in lemmas
        ]
        folder, centre = tmp_path / uuid4().hex, np.zeros(DIMENSIONS)
        write_revision(folder, entries, centre, revisions[-1], matches, forms, dictionary="small")
        revisions.append(Inventory(model, folder))
        return revisions[-1]

    return revise


def labels(inventory, lemma):
    return {sense.number: sense.label for sense in inventory.entry(lemma).senses}


def leads_to(inventory, sense_id):
    found = inventory.find_sense(sense_id)
    return found.entry.id_of(found.sense)


def test_a_meaning_keeps_its_number_in_any_order_and_the_earlier_revision_stays(revise):
    first = revise(bass="fish music")
    second = revise({"bass#1": "bass#3", "bass#2": "bass#1"}, bass="music plant fish")
    assert labels(second, "bass") == {1: "fish", 2: "music", 3: "plant"}
    assert labels(first, "bass") == {1: "fish", 2: "music"}
    assert (first.revision, second.revision, second.redirects) == (1, 2, {})


def test_a_number_is_not_used_again_even_after_its_lemma_was_away(revise):
    revise(bass="fish music", bank="money")
    revise({"bass#1": "bass#1", "bass#2": "", "bank#1": ""}, bass="fish")
    third = revise({"bass#1": "bass#1"}, bass="fish plant", bank="river")
    assert (labels(third, "bass"), labels(third, "bank")) == ({1: "fish", 3: "plant"}, {2: "river"})
    with pytest.raises(UnknownWordError, match='no longer has sense "bass#2"'):
        third.find_sense("bass#2")
    with pytest.raises(UnknownWordError, match='has no sense "bass#4"'):
        third.find_sense("bass#4")


def test_a_merged_id_follows_its_meaning_through_later_merges_and_goes_with_it(revise):
    revise(bank="money building river")
    second = revise(
        {"bank#2": "bank#1", "bank#1": "bank#1", "bank#3": "bank#2"}, bank="money river"
    )
    assert (labels(second, "bank"), leads_to(second, "bank#1")) == (
        {2: "money", 3: "river"},
        "bank#2",
    )
    third = revise({"bank#3": "bank#1", "bank#2": "bank#1"}, bank="river")
    assert {leads_to(third, f"Bank#{number}") for number in (1, 2, 3)} == {"bank#3"}
    fourth = revise({"bank#3": ""}, bank="story")
    assert fourth.redirects == {"bank#1": "", "bank#2": "", "bank#3": ""}


def test_the_id_of_a_form_redirects_to_its_lemma_and_takes_no_number_there(revise):
    revise(bank="money", banks="river")
    forms = {"banks": Form([Reading("bank")])}
    second = revise({"banks#1": "bank#1", "bank#1": "bank#2"}, forms, bank="river money")
    assert labels(second, "bank") == {1: "money", 2: "river"}
    assert leads_to(second, "banks#1") == "bank#2"


def test_a_reading_names_its_repeated_senses_by_their_lasting_numbers(revise):
    revise(booked="politics")
    forms = {"booked": Form([Reading("booked", repeated=[1])])}
    second = revise({"booked#1": "booked#2"}, forms, booked="travel politics")
    assert [one.sense.label for one in second.senses("booked")] == ["politics"]


def test_a_model_that_is_built_again_under_its_name_keeps_the_ids_of_its_meanings(client, name):
    matrix, topics = blobs(count=30, each=40, dimensions=48)
    words = invented_words(len(matrix))

    def build(*weights, vectors_only=False):
        """Make "crane" of the first topics, and return the topic of each sense by its id."""
        crane = np.eye(48, dtype=np.float32)[: len(weights)].T @ np.float32(weights)
        vectors = ["crane", *words], np.vstack([crane, matrix])
        client.import_vectors(vectors, name, replace=True, vectors_only=vectors_only)
        if vectors_only:
            client.fit(model=name)
        found = client.senses("crane", model=name)
        return found.revision, [(one.id, topics[words.index(one.words[0])]) for one in found.senses]

    assert build(0.8, 0.6) == (1, [("crane#1", 0), ("crane#2", 1)])
    assert build(0.6, 0.8) == (2, [("crane#2", 1), ("crane#1", 0)])
    assert build(0.8, 0, 0.6) == (3, [("crane#1", 0), ("crane#3", 2)])
    sentence = f"{words[2]} crane {words[32]}"
    assert client.disambiguate("crane", sentence, model=name).sense.id == "crane#3"
    with pytest.raises(UnknownWordError, match="no longer has"):
        client.senses("crane#2", model=name)
    assert build(0.8, 0.6, vectors_only=True) == (1, [("crane#4", 0), ("crane#5", 1)])

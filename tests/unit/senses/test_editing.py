"""Editing a model's senses, and what becomes of the edits."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from polyseme import (
    AlreadyExistsError,
    Client,
    InvalidArgumentError,
    MissingDataError,
    UnknownWordError,
)
from tests.made import text_with_homonym

LOAN = "The bass is a debt and a loan."


def labels(client, word, model):
    return {sense.id: sense.label for sense in client.senses(word, model=model).senses}


def test_an_added_sense_is_chosen_at_once_by_another_client(client, own, small):
    edit = client.add_sense("bass", model=own, definition="a loan", examples=[LOAN])
    assert (edit.revision, edit.action) == (2, "add")
    found = Client().disambiguate("bass", "Pay the bass, that debt.", model=own).sense
    assert (found.id, found.label, found.origin) == ("bass#4", "loan", "user")
    assert "bass#4" not in labels(client, "bass", small)


def test_a_phrase_that_the_model_lacked_is_found_in_a_text(client, own):
    client.add_sense("Mud Drum", model=own, label="instrument", definition="guitar drum")
    client.add_sense("mud drum", model=own, label="tank", definition="shore mud")
    [use] = client.disambiguate_text("Two mud drums on the shore.", model=own)
    assert (use.start, use.end, use.sense.label) == (4, 13, "tank")


def test_a_renamed_sense_keeps_its_id_and_no_two_share_a_label(client, own):
    client.rename_sense("bass#2", "low voice", model=own)
    assert labels(client, "bass", own) == {"bass#1": "fish", "bass#2": "low voice"}
    with pytest.raises(AlreadyExistsError, match="bass#1 has the label"):
        client.rename_sense("bass#2", "Fish", model=own)
    assert client.rename_sense("bass#2", "low voice", model=own).action == "none"


def test_a_merged_id_leads_on_but_cannot_be_edited(client, own):
    [bass] = client.merge_senses(["bass#1", "bass#2"], model=own).words
    assert (bass.ambiguous, [sense.id for sense in bass.senses]) == (False, ["bass#1"])
    assert client.senses("bass#2", model=own).senses[0].id == "bass#1"
    assert client.disambiguate("bass", "A bass guitar.", model=own).sense.id == "bass#1"
    with pytest.raises(UnknownWordError, match="merged into bass#1"):
        client.remove_sense("bass#2", model=own)
    with pytest.raises(InvalidArgumentError, match="senses of one word"):
        client.merge_senses(["bass#1", "bank#1"], model=own)


def test_the_id_of_a_removed_or_undone_sense_is_never_used_again(client, own):
    client.remove_sense("bank#2", model=own)
    assert client.disambiguate("bank", "The bank of mud.", model=own).sense.id == "bank#1"
    client.add_sense("bank", model=own, label="twig")
    client.undo(model=own)
    client.add_sense("bank", model=own, label="drum")
    assert labels(client, "bank", own) == {"bank#1": "money", "bank#4": "drum"}


def test_a_dictionarys_sense_is_split_between_its_fine_senses(client, own):
    client.split_sense("bank#1", model=own, examples=["The bank has a roof."], label="house")
    assert client.disambiguate("bank", "A porch at the bank.", model=own).sense.label == "house"
    assert client.disambiguate("bank", "A loan from the bank.", model=own).sense.id == "bank#1"


def test_undoing_every_edit_gives_the_senses_back(client, own):
    before = client.senses_batch(["bass", "bank"], model=own, all=True)
    client.rename_sense("bass#1", "perch", model=own)
    client.remove_sense("bank#2", model=own)
    client.merge_senses(["bass#2", "bass#1"], model=own)
    with pytest.raises(InvalidArgumentError, match="Undo that one first"):
        client.undo(2, model=own)
    for revision in (3, 0, 0):
        client.undo(revision, model=own)
    after = client.senses_batch(["bass", "bank"], model=own, all=True)
    assert [word.senses for word in after] == [word.senses for word in before]
    assert [edit.undone for edit in client.history(model=own)] == [False] * 3 + [True] * 3
    with pytest.raises(InvalidArgumentError, match="no edit to undo"):
        client.undo(model=own)
    with pytest.raises(InvalidArgumentError, match="undone already"):
        client.undo(3, model=own)


def test_edits_made_at_the_same_time_are_all_kept(client, own):
    def add(number):
        return Client().add_sense("bass", model=own, label=f"kind {number}").revision

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(add, range(16))) == list(range(2, 18))
    assert len(set(labels(client, "bass", own).values())) == 2 + 16


def test_the_starter_is_edited_only_as_a_copy(client, name):
    with pytest.raises(InvalidArgumentError, match="polyseme copy starter NAME"):
        client.rename_sense("bass#1", "mine", model="starter")
    client.copy("starter", name)
    client.rename_sense("bass#1", "mine", model=name)
    assert labels(client, "bass", name) == labels(client, "bass", "starter") | {"bass#1": "mine"}


def test_a_text_s_sense_is_merged_and_split_again_by_an_example(client, corpus_model):
    model, topics = corpus_model
    _, second = client.senses("crane", model=model).senses
    client.merge_senses(["crane#1", "crane#2"], model=model)
    edit = client.split_sense("crane#1", model=model, examples=[second.examples[0].text])
    assert edit.words[0].senses[1].share == pytest.approx(second.share, abs=0.05)
    found = client.disambiguate("crane", " ".join(["crane", *topics[1][:5]]), model=model)
    assert found.sense.id == "crane#3"


def test_a_moved_example_leaves_its_sense(client, corpus_model):
    model, _ = corpus_model
    [text] = [example.text for example in client.examples("crane#1", 1, model=model)]
    client.move_example("crane#2", text, model=model)
    assert client.examples("crane#2", 1, model=model)[0].text == text
    assert text not in [example.text for example in client.examples("crane#1", 999, model=model)]


def test_edits_and_ids_outlast_training_again(client, corpus_model, tmp_path):
    model, topics = corpus_model
    client.rename_sense("crane#2", "bird", model=model)
    client.add_sense("crane", model=model, label="third", examples=[f"A crane {topics[7][0]}."])
    client.remove_sense(f"{topics[3][0]}#1", model=model)
    lines = text_with_homonym()[0].splitlines(keepends=True)
    (tmp_path / "less.txt").write_text("".join(lines[1500:]))
    settings = {"dimensions": 48, "epochs": 15, "threads": 1, "seed": 5, "replace": True}
    with pytest.raises(InvalidArgumentError, match="have edits"):
        client.train(tmp_path / "less.txt", model, vectors_only=True, **settings)
    client.train(tmp_path / "less.txt", model, **settings)
    found = labels(client, "crane", model)
    assert (len(found), found["crane#2"], found["crane#3"]) == (3, "bird", "third")
    sentence = " ".join(["crane", *topics[1][:5]])
    assert client.disambiguate("crane", sentence, model=model).sense.label == "bird"
    assert not client.senses(topics[3][0], model=model).senses
    assert client.history(model=model)[0].action == "rebuild"


def test_a_concordance_gives_each_sense_its_part(client, jargon):
    model, topics = jargon
    found = client.examples("crane", 6, model=model)
    assert [example.sense for example in found] == ["crane#1"] * 3 + ["crane#2"] * 3
    for example, topic in zip(found, [topics[0]] * 3 + [topics[1]] * 3, strict=True):
        assert example.text[example.start : example.end].lower() == "crane"
        assert set(example.text.lower().strip(".").split()) <= {"crane", *topic}
    lines = [example.line for example in client.examples("crane", 6, model=model, in_order=True)]
    assert lines == sorted(lines)


def test_edits_that_cannot_be_read_are_not_replaced(client, own, home, vectors):
    client.rename_sense("bass#1", "perch", model=own)
    (entries := home / "models" / own / "senses" / "entries.sqlite").unlink()
    entries.write_text("damaged")
    with pytest.raises(MissingDataError, match="it has edits and cannot be read"):
        client.import_vectors(vectors, own, replace=True)

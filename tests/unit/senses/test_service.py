"""The handlers for the starter model's senses, called in-process."""

import csv

import pytest

from polyseme import (
    AlreadyExistsError,
    Failure,
    InvalidArgumentError,
    MissingDataError,
    UnknownWordError,
)
from tests.made import GERMAN, random_matrix, write_vector_file

FISH = "He caught a big bass and two trout in the lake."
BAND = "She plays bass and sings in a rock band."


def is_fish(found):
    return "fish" in found.sense.definition


def groups(results):
    return [type(r.error) if isinstance(r, Failure) else r.group for r in results]


def test_a_prediction_has_the_words_senses(client):
    prediction, found = client.predict_polysemy("bass"), client.senses("Bass")
    assert (prediction.senses, prediction.ambiguity) == (found.senses, found.ambiguity)
    assert sum(sense.weight for sense in found.senses) == pytest.approx(1, abs=0.01)
    assert {len(sense.vector) for sense in found.senses} == {300}
    assert prediction.ambiguous


def test_a_sentence_gets_the_sense_that_it_uses(client):
    fish, band = client.disambiguate("bass", FISH), client.disambiguate("bass", BAND)
    assert (is_fish(fish), is_fish(band), fish.decided, band.decided) == (True, False, True, True)
    assert fish.wordnet in fish.sense.wordnet
    assert FISH[fish.start : fish.end] == "bass"


@pytest.mark.parametrize("sentence", ["bass", "Zzqx bass qqzv."])
def test_a_context_that_decides_nothing_says_so(client, sentence):
    found = client.disambiguate("bass", sentence)
    assert (found.decided, found.sense) == (False, client.senses("bass").senses[0])
    assert "decides nothing" in found.note


def test_what_is_no_pair_is_refused(client):
    with pytest.raises(InvalidArgumentError, match="a word and a sentence"):
        client.disambiguate_batch([FISH])


def test_every_ambiguous_word_of_a_text_gets_its_sense(client):
    text = f"{FISH}\n{BAND} Violinists do not."
    found = client.disambiguate_text(text)
    assert [is_fish(one) for one in found if one.word == "bass"] == [True, False]
    assert "Violinists" not in [text[one.start : one.end] for one in found]
    assert all(client.predict_polysemy(one.word).ambiguous or "_" in one.word for one in found)


def test_the_next_sentence_does_not_overrule_a_words_own(client):
    text = "The Python script crashed, so I wrote it in Java. Snakes such as the python eat rats."
    first, second = (one.sense for one in client.disambiguate_text(text) if one.word == "python")
    assert ("programming" in first.definition, second.wordnet[0][:11]) == (True, "python%1:05")


def test_known_phrases_and_names_are_marked_whole_and_function_words_not_at_all(client):
    text = "He ate a hot dog at the White House, and so will she at the central bank."
    marked = {text[one.start : one.end] for one in client.disambiguate_text(text)}
    assert marked - {"ate"} == {"hot dog", "White House", "central bank"}


def test_each_use_between_two_spaces_has_its_own_place(client):
    assert [one.start for one in client.disambiguate_text("bank," * 3)] == [0, 5, 10]


def test_the_ranking_is_saved_as_csv(client, tmp_path):
    path = client.export_ambiguous(tmp_path / "top.csv", 20)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)] == [
            found.word for found in client.ambiguous(20)
        ]
    with pytest.raises(AlreadyExistsError):
        client.export_ambiguous(path, 5)


def test_a_word_that_the_model_lacks_is_grouped_too(client):
    sentences = ["Zorbs swim in lakes with trout.", "Trout and zorb swim in a lake.", "Qqz zorb."]
    assert groups(client.induce("zorb", sentences)) == [1, 1, MissingDataError]
    assert client.induce("zorb", []) == []


def test_semeval_is_scored_beside_its_baselines(client, tmp_path):
    uses = [FISH, BAND, "Anglers catch bass and perch in lakes.", "The band has drums and a bass."]
    instances = "".join(
        f"<bass.n.{i}>Before. <TargetSentence>{use}</TargetSentence></bass.n.{i}>"
        for i, use in enumerate(uses)
    )
    (tmp_path / "bass.n.xml").write_text(f"<bass.n.test>{instances}</bass.n.test>")
    (tmp_path / "all.key").write_text("".join(f"bass.n bass.n.{i} s{i % 2}\n" for i in range(4)))
    ours, _, one, _ = client.evaluate_semeval(tmp_path)
    assert (ours.groups, ours.geometric_mean) == (2, pytest.approx(100))
    # One cluster has six pairs, among which are the two of the classes.
    assert (one.system, one.v_measure, one.paired_f) == ("one cluster", 0, pytest.approx(50))


def test_relations_stand_beside_the_models_neighbours(client):
    found = {(row.relation, row.word): row for row in client.relations("Cold")}
    hot = found["antonym", "hot"]
    assert hot.similarity == pytest.approx(client.similarity("cold", "hot").similarity)
    assert client.neighbours("cold", hot.rank)[-1].word == "hot"
    assert found["hypernym", "respiratory_disorder"].rank is None
    with pytest.raises(UnknownWordError, match="not in the English WordNet"):
        client.relations("qzxqzx")


def test_the_relations_of_a_sense_are_its_own_part_of_the_words(client):
    fish, band = (client.disambiguate("bass", sentence).sense.id for sentence in (FISH, BAND))
    of_fish, of_band, of_word = (
        {(row.relation, row.word) for row in client.relations(one)} for one in (fish, band, "bass")
    )
    assert ("hypernym", "freshwater_fish") in of_fish
    assert of_band
    assert of_fish | of_band <= of_word
    assert not of_fish & of_band
    [company] = [one for one in client.senses("apple").senses if not one.wordnet]
    with pytest.raises(MissingDataError, match="has no relations"):
        client.relations(company.id)
    with pytest.raises(UnknownWordError, match="has no sense"):
        client.relations("bass#999")


@pytest.mark.parametrize("word", ["car", "buy", "quickly", "honest"])
def test_the_synonyms_of_a_words_senses_are_among_its_own_in_each_part_of_speech(client, word):
    def synonyms(of):
        return {row.word for row in client.relations(of) if row.relation == "synonym"}

    assert set() < synonyms(client.senses(word).senses[0].id) <= synonyms(word)


def test_wordnet_is_not_consulted_for_another_language(client, tmp_path, name):
    path = write_vector_file(tmp_path / "de.txt", GERMAN, random_matrix(len(GERMAN)))
    client.import_vectors(path, name, language="de", vectors_only=True)
    with pytest.raises(MissingDataError, match="is for English"):
        client.relations("die", model=name)

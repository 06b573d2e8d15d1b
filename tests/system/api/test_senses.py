import csv

import numpy as np
import pytest
from gensim.models import KeyedVectors

from polyseme import (
    AlreadyExistsError,
    Client,
    Failure,
    InvalidArgumentError,
    MissingDataError,
    UnknownWordError,
)
from tests.made import ENCODER, TOPICS, topical_text

FISH = "He caught a big bass and two trout in the lake."
BAND = "She plays bass and sings in a rock band."


def groups(results):
    return [type(r.error) if isinstance(r, Failure) else r.group for r in results]


def test_a_prediction_has_the_words_senses(client):
    prediction, found = client.predict_polysemy("bass"), client.senses("Bass")
    assert (prediction.senses, prediction.ambiguity) == (found.senses, found.ambiguity)
    assert [sense.id for sense in found.senses] == ["bass#1", "bass#2"]
    assert sum(sense.weight for sense in found.senses) == pytest.approx(1, abs=0.01)
    assert [len(sense.vector) for sense in found.senses] == [300, 300]
    assert prediction.ambiguous


def test_a_sentence_gets_the_sense_that_it_uses(client):
    fish, band = client.disambiguate("bass", FISH), client.disambiguate("bass", BAND)
    assert ("trout" in fish.sense.words, "guitar" in band.sense.words) == (True, True)
    assert min(fish.confidence, band.confidence) > 0.7
    assert fish.decided
    assert FISH[fish.start : fish.end] == "bass"


@pytest.mark.parametrize(
    ("word", "sentence", "written"),
    [
        ("mouse", "Cats and owls hunt (MICE), rats and rabbits.", "MICE"),
        ("bank", "“Banks” lend money.", "Banks"),
        ("bank", "Banking needs the bank's money.", "bank"),
        ("bass", "An embassy—Bass guitar", "Bass"),
        ("Solutions", "A solution of salt", "solution"),
        ("new york", "İstanbul is larger than New  York.", "New  York"),
    ],
)
def test_the_word_is_found_as_it_is_written(client, word, sentence, written):
    found = client.disambiguate(word, sentence)
    assert sentence[found.start : found.end] == written


@pytest.mark.parametrize("sentence", ["bass", "Zzqx bass qqzv.", "the bass", "bass bass bass"])
def test_a_context_that_decides_nothing_says_so(client, sentence):
    found = client.disambiguate("bass", sentence)
    assert (found.decided, found.sense.id) == (False, "bass#1")
    assert "decides nothing" in found.note
    assert found.confidence < 0.7


def test_a_bad_sentence_fails_alone(client):
    uses = [("bass", "No such word."), ("bass", FISH), ("bass", " "), ("basss", BAND), ("", BAND)]
    absent, good, empty, unknown, nameless = client.disambiguate_batch(uses)
    assert good == client.disambiguate("bass", FISH)
    assert "does not occur" in str(absent.error)
    assert "sentence is empty" in str(empty.error)
    assert isinstance(unknown.error, UnknownWordError)
    assert isinstance(nameless.error, InvalidArgumentError)


def test_a_large_batch_keeps_its_sentences_apart(client):
    uses = [("bass", FISH), ("bass", "bass"), ("bass", BAND)]
    assert client.disambiguate_batch(uses * 400) == [client.disambiguate(*u) for u in uses] * 400


def test_what_is_no_pair_is_refused(client):
    with pytest.raises(InvalidArgumentError, match="a word and a sentence"):
        client.disambiguate_batch([FISH])


def test_every_ambiguous_word_of_a_text_gets_its_sense(client):
    text = f"{FISH}\n{BAND} Violinists do not."
    found = client.disambiguate_text(text)
    assert [one.sense.id for one in found if one.word == "bass"] == ["bass#2", "bass#1"]
    assert "Violinists" not in [text[one.start : one.end] for one in found]
    assert all(client.predict_polysemy(one.word).ambiguous for one in found)


def test_the_next_sentence_does_not_overrule_a_words_own(client):
    text = "The Python script crashed, so I wrote it in Java. We watched Monty Python with Cleese."
    first, second = (one.sense for one in client.disambiguate_text(text) if one.word == "python")
    assert ("perl" in first.words, "monty" in second.words) == (True, True)


def test_a_word_that_only_looks_inflected_is_left_alone(client):
    assert client.disambiguate_text("James has his, and so does she.") == []


def test_each_use_between_two_spaces_has_its_own_place(client):
    assert [one.start for one in client.disambiguate_text("bank," * 3)] == [0, 5, 10]


@pytest.mark.parametrize("text", [" ", "bass " * 100_001], ids=["empty", "long"])
def test_a_text_outside_the_limits_is_refused(client, text):
    with pytest.raises(InvalidArgumentError, match="text"):
        client.disambiguate_text(text)


def test_the_ranking_runs_on_across_pages(client):
    ranked = client.ambiguous(1200)
    scores = [found.ambiguity for found in ranked]
    assert len({found.word for found in ranked}) == 1200
    assert scores == sorted(scores, reverse=True)
    assert ranked[3] == client.senses(ranked[3].word)


def test_a_trained_model_finds_its_own_homonym(client, jargon):
    model, topics = jargon
    first, *others = client.ambiguous(5000, model=model)
    assert (first.word, len(others)) == ("crane", 1200)
    assert np.mean([found.ambiguous for found in others]) < 0.02
    for sense, topic, share in zip(first.senses, topics[:2], (2 / 3, 1 / 3), strict=True):
        assert set(sense.words) <= set(topic)
        assert sense.share == pytest.approx(share, abs=0.1)
        assert len(sense.examples) == 2
        for example in sense.examples:
            assert set(example.text.lower().strip(".").split()) - set(topic) == {"crane"}
            assert example.file.endswith("jargon.txt")
    found = client.disambiguate("crane", f"{topics[1][0]}-Cranes {topics[1][1]}", model=model)
    assert found.sense == first.senses[1]


def test_exported_senses_lie_among_the_words_of_their_topics(client, jargon, tmp_path):
    model, topics = jargon
    words, senses = (
        KeyedVectors.load_word2vec_format(client.export(tmp_path / f"{on}", model=model, senses=on))
        for on in (False, True)
    )
    for number, topic in enumerate(topics[:2], 1):
        near = words.similar_by_vector(senses[f"crane#{number}"], 10)
        assert {word for word, _ in near} - {"crane"} <= set(topic)
    assert (senses[f"{topics[5][0]}#1"] == words[topics[5][0]]).all()
    assert senses["crane#2"] == pytest.approx(client.senses("crane", model=model).senses[1].vector)


def test_the_ranking_is_saved_as_csv(client, tmp_path):
    path = client.export_ambiguous(tmp_path / "top.csv", 20)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)] == [
            found.word for found in client.ambiguous(20)
        ]
    with pytest.raises(AlreadyExistsError):
        client.export_ambiguous(path, 5)


def test_fit_adds_senses_and_a_rare_word_says_so(client, tmp_path, name):
    (tmp_path / "t.txt").write_text(topical_text(300) + "Ship kraken sail.\n" * 6)
    client.train(tmp_path / "t.txt", name, dimensions=8, phrase_passes=0, vectors_only=True)
    assert "polyseme fit" in client.predict_polysemy("ship", model=name).note
    with pytest.raises(MissingDataError, match="polyseme fit"):
        client.senses("ship", model=name)
    client.fit(name)
    [only] = client.senses("cow", model=name).senses
    assert (only.weight, only.share) == (1, 1)
    assert set(only.words) <= set(TOPICS["farm"])
    rare = client.predict_polysemy("kraken", model=name)
    assert (rare.senses, rare.ambiguous, rare.ambiguity) == ((), False, None)
    assert "too rare to judge: the text has it 6 times" in rare.note
    with pytest.raises(MissingDataError, match="too rare"):
        client.disambiguate("kraken", "A kraken sails.", model=name)


@pytest.mark.parametrize("encoder", ["", ENCODER])
def test_sentences_are_grouped_by_meaning(client, encoder):
    sentences = [
        "The bank raised interest rates on loans and mortgages.",
        "Reeds grow on the muddy bank of the river.",
        "Investors moved their savings to banks that pay interest.",
        "",
        "The river flooded its banks and the valley downstream.",
        "No such word.",
        "The bank approved the loan after a credit check.",
    ]
    found = client.induce("bank", sentences, encoder=encoder)
    assert groups(found) == [1, 2, 1, InvalidArgumentError, 2, InvalidArgumentError, 1]


def test_a_word_that_the_model_lacks_is_grouped_too(client):
    sentences = ["Zorbs swim in lakes with trout.", "Trout and zorb swim in a lake.", "Qqz zorb."]
    assert groups(client.induce("zorb", sentences)) == [1, 1, MissingDataError]
    assert client.induce("zorb", []) == []


@pytest.mark.parametrize("encoder", ["google-bert/bert-base-uncased", "/etc"])
def test_a_gateway_loads_only_the_encoders_that_it_offers(gateway, encoder):
    with pytest.raises(InvalidArgumentError, match="does not offer"):
        Client(gateway.grpc).induce("bass", [FISH], encoder=encoder)


def test_planted_homonyms_are_found_in_any_corpus(client, jargon):
    scores = client.evaluate_planted(model=jargon[0], pairs=20)
    assert scores.pairs == 20
    assert min(scores.auc, scores.recovered, scores.accuracy) > 0.9
    assert 0.5 <= scores.majority_accuracy < 0.7
    with pytest.raises(MissingDataError, match="no text to plant"):
        client.evaluate_planted(model="starter")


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

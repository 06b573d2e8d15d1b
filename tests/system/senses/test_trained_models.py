"""The senses of models that the tests train or import."""

import shutil

import numpy as np
import pytest
from gensim.models import KeyedVectors

from polyseme import (
    AlreadyExistsError,
    Client,
    MissingDataError,
)
from tests.made import TOPICS, invented_words, random_matrix, topical_text, write_vector_file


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


def test_fit_adds_senses_and_a_rare_word_says_so(client, tmp_path, name):
    krakens = "".join(f"Ship kraken{' sail' * count}.\n" for count in range(1, 7))
    (tmp_path / "t.txt").write_text(topical_text(300) + krakens)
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


def test_planted_homonyms_are_found_in_any_corpus(client, jargon):
    scores = client.evaluate_planted(model=jargon[0], pairs=20)
    assert scores.pairs == 20
    assert min(scores.auc, scores.recovered, scores.accuracy) > 0.9
    assert 0.5 <= scores.majority_accuracy < 0.7
    with pytest.raises(MissingDataError, match="no text to plant"):
        client.evaluate_planted(model="starter")


@pytest.mark.parametrize(("words", "dimensions"), [(2, 2), (4, 3), (9, 300), (150, 2)])
def test_every_word_of_a_tiny_model_has_senses(tmp_path, name, words, dimensions):
    known = invented_words(words)
    file = write_vector_file(tmp_path / "v.txt", known, random_matrix(words, dimensions))
    client = Client()
    client.import_vectors(file, name)
    for found in client.senses_batch(known, model=name):
        assert sum(sense.weight for sense in found.senses) == pytest.approx(1, abs=0.01)
        assert np.isfinite([sense.vector for sense in found.senses]).all()
    assert 0 < client.disambiguate(known[0], " ".join(known), model=name).confidence <= 1


def test_imported_vectors_give_senses_without_shares(jargon, tmp_path, name):
    client = Client()
    client.import_vectors(client.export(tmp_path / "v.bin", model=jargon[0]), name)
    senses = client.senses("crane", model=name).senses
    assert [(sense.share, sense.examples) for sense in senses] == [(None, ())] * 2


def test_a_model_stored_with_a_predictor_alone_gains_the_same_senses(jargon, home, starter, name):
    client, folder = Client(), home / "models" / name
    shutil.copytree(home / "models" / jargon[0], folder, ignore=shutil.ignore_patterns("senses"))
    shutil.copytree(starter.folder / "predictor", folder / "predictor")
    client.fit(name)
    assert client.senses("crane", model=name) == client.senses("crane", model=jargon[0])
    assert not (folder / "predictor").is_symlink()
    with pytest.raises(AlreadyExistsError):
        client.fit(name)


def test_a_text_too_short_for_any_senses_says_so(tmp_path, name):
    (tmp_path / "t.txt").write_text(topical_text(24))
    Client().train(tmp_path / "t.txt", name, dimensions=4, epochs=1, sample=0)
    with pytest.raises(MissingDataError, match="no word occurs 20 times"):
        Client().ambiguous(model=name)

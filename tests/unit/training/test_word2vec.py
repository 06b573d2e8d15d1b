from dataclasses import replace

import numpy as np
import pytest

from polyseme import InvalidArgumentError, TrainingSettings
from polyseme_services.runtime.compute import Machine
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from polyseme_services.training import sampling
from polyseme_services.training.defaults import settings_for_corpus
from polyseme_services.training.models import write_trained_model
from polyseme_services.training.placement import GPU_BATCH, fit_to_machines
from polyseme_services.training.schedule import Schedule
from polyseme_services.training.text import TrainingText
from polyseme_services.training.word2vec import train_alone
from polyseme_services.vectors.model import Model
from tests.made import corpus_of, invented_words, topic_gap, topical_text

SMALL = {"dimensions": 20, "sample": 0, "epochs": 2, "threads": 1}
SETTINGS = TrainingSettings(**SMALL)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(tmp_path_factory.mktemp("corpus"), topical_text(9000))


def trained(corpus, **change):
    return train_alone(corpus, replace(SETTINGS, **change), silent)[0]


@pytest.mark.parametrize("change", [{}, {"threads": 2}, {"algorithm": "cbow"}])
def test_words_of_a_topic_end_up_together(corpus, change):
    assert topic_gap(corpus.words, trained(corpus, **change)) > 0.3


@pytest.mark.parametrize("algorithm", ["sgns", "cbow"])
def test_damping_keeps_a_batch_stable_when_its_words_collide(corpus, algorithm, monkeypatch):
    """Here each word comes up in scores of the windows of a GPU's batch."""
    settings = {"batch_size": GPU_BATCH, "algorithm": algorithm, "epochs": 4}
    assert topic_gap(corpus.words, trained(corpus, **settings)) > 0.3
    monkeypatch.setattr(sampling, "_SAFE_STEPS", np.inf)
    with np.errstate(all="ignore"):
        assert not topic_gap(corpus.words, trained(corpus, **settings)) > 0.3


def test_a_word_that_occurs_only_in_a_phrase_is_learned(tmp_path):
    text = topical_text(9000).replace("mast", "mizzen mast").replace("Mast", "Mizzen mast")
    corpus = corpus_of(tmp_path, text, phrase_threshold=20, phrase_passes=1)
    assert corpus.stored_counts()[corpus.words.index("mizzen")] == 0
    topic_words = [word for word in corpus.words if word not in ("mast", "mizzen_mast")]
    vectors = trained(corpus)[[corpus.words.index(word) for word in topic_words]]
    assert topic_gap([word.replace("mizzen", "mast") for word in topic_words], vectors) > 0.1


def test_each_epoch_takes_other_phrases_apart(tmp_path):
    text = "".join(f"New York {word}\n" for word in invented_words(100))
    corpus = corpus_of(tmp_path, text, phrase_threshold=1)
    rounds = Schedule(TrainingText(corpus, SETTINGS), SETTINGS, 1_000).rounds()
    first, second = (chunk.tokens().tolist() for _, [chunk] in rounds)
    assert first != second


def test_one_thread_and_one_seed_repeat_exactly(corpus):
    assert np.array_equal(trained(corpus, seed=1), trained(corpus, seed=1))


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"window": 2},
        {"negatives": 2},
        {"noise_exponent": -1},
        {"sample": 0.01},
        {"batch_size": 2},
        {"learning_rate": 0.02},
        {"min_learning_rate": 0.02},
    ],
)
def test_each_setting_changes_the_vectors(corpus, change):
    assert np.abs(trained(corpus, **change) - trained(corpus)).max() > 0.01


def test_every_token_is_read_once_in_each_epoch_at_a_falling_rate(corpus):
    settings = replace(SETTINGS, workers=2, syncs=3, min_learning_rate=0.005)
    rounds = list(Schedule(TrainingText(corpus, settings), settings, longest_chunk=5_000).rounds())
    assert [this.epoch for this in rounds] == [0, 0, 0, 1, 1, 1]
    chunks = [chunk for this in rounds for chunk in this.chunks]
    places = np.concatenate([np.arange(chunk.start, chunk.stop) for chunk in chunks])
    assert list(np.bincount(places)) == [2] * 81_000
    assert (chunks[0].rate, chunks[-1].final_rate) == pytest.approx((0.025, 0.005))


def test_the_manifest_records_what_was_chosen_and_the_loss(corpus, tmp_path):
    chosen = {"dimensions": 20, "max_words": 10, "algorithm": "cbow", "device": "cpu"}
    write_trained_model(tmp_path, corpus, chosen, ThisMachine(), silent)
    manifest = Model(tmp_path, "made").manifest
    adapted = {"epochs": 50, "sample": 1e-3, "learning_rate": 0.05, "batch_size": 1}
    assert manifest["training"].items() >= (chosen | adapted).items()
    assert (manifest["words"], len(manifest["losses"])) == (10, 50)
    assert manifest["losses"][-1] < manifest["losses"][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"min_count": 10**6}, "lower `min_count`"),
        ({"learning_rate": 1, "negatives": 100}, "diverged"),
        ({"learning_rate": 0.7}, "diverged"),
        ({"sample": 1e-30}, "nothing to learn"),
    ],
)
def test_settings_that_give_no_vectors_are_explained(corpus, tmp_path, change, message):
    with pytest.raises(InvalidArgumentError, match=message):
        write_trained_model(tmp_path, corpus, SMALL | change, ThisMachine(), silent)


@pytest.mark.parametrize(
    ("tokens", "epochs", "sample"), [(10**9, 5, 1e-5), (2_000_000, 25, 2.5e-4), (1000, 50, 1e-3)]
)
def test_defaults_follow_the_corpus_and_choices_stand(tokens, epochs, sample):
    scaled = settings_for_corpus(tokens)
    assert (scaled.epochs, scaled.sample) == (epochs, pytest.approx(sample))
    assert settings_for_corpus(tokens, epochs=5, sample=1e-5) == TrainingSettings()


PLAIN, WITH_GPUS = Machine(8, 16 * 10**9, 0), Machine(16, 64 * 10**9, 2)


@pytest.mark.parametrize(
    ("chosen", "machines", "is_cluster", "placed"),
    [
        ({}, [PLAIN], True, ("cpu", 0, 8, 1)),
        ({}, [WITH_GPUS], False, ("gpu", 0, 1, 640)),
        ({}, [PLAIN, WITH_GPUS], True, ("gpu", 1, 1, 640)),
        ({}, [PLAIN, Machine(64, 10**12, 0)], True, ("cpu", 1, 64, 1)),
        ({"window": 50}, [WITH_GPUS], False, ("cpu", 0, 16, 1)),
        ({"threads": 1}, [WITH_GPUS], False, ("cpu", 0, 1, 1)),
        ({"workers": 3}, [PLAIN, WITH_GPUS], True, ("cpu", 3, 8, 1)),
        ({"workers": 3}, [PLAIN, PLAIN], True, ("cpu", 3, 4, 1)),
    ],
)
def test_automatic_settings_follow_the_machines(chosen, machines, is_cluster, placed):
    found = fit_to_machines(TrainingSettings(**chosen), machines, is_cluster, words=10**6)
    assert (found.device, found.workers, found.threads, found.batch_size) == placed


@pytest.mark.parametrize(
    ("chosen", "words", "message"),
    [
        ({"workers": 3, "threads": 5}, 10, "room for 2 such workers"),
        ({"device": "gpu", "negatives": 64}, 10, "`negatives` at most 63"),
        ({"device": "gpu"}, 10, "there are 0"),
        ({}, 4_400_000, "need 21.1 GB of memory, and the largest machine has 16.0 GB"),
        ({"workers": 4}, 2_000_000, "9.6 GB of memory for each of 4 workers"),
    ],
)
def test_a_job_larger_than_the_machines_is_refused(chosen, words, message):
    with pytest.raises(InvalidArgumentError, match=message):
        fit_to_machines(TrainingSettings(**chosen), [PLAIN, PLAIN], True, words)

from dataclasses import replace

import numpy as np
import pytest

from polyseme import InvalidArgumentError, TrainingSettings
from polyseme_services.corpus.building import build_corpus
from polyseme_services.runtime.work import silent
from polyseme_services.training.sgns import keep_chances, train_vectors
from tests.made import TOPICS, source_of, topical_text

SETTINGS = TrainingSettings(dimensions=20, sample=0, epochs=2, threads=1)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    return build_corpus(
        folder / "c", [source_of(folder, topical_text(9000))], "default", "en", silent
    )


@pytest.mark.parametrize("threads", [1, 2])
def test_words_of_a_topic_end_up_together(corpus, threads):
    vectors = train_vectors(corpus, replace(SETTINGS, threads=threads), silent)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    topic = np.array([[word in words for words in TOPICS.values()] for word in corpus.words])
    same, similarities = topic @ topic.T, unit @ unit.T
    assert similarities[same].min() > similarities[~same].max() + 0.3


def test_one_thread_and_one_seed_repeat_exactly(corpus):
    first, again, other = (
        train_vectors(corpus, replace(SETTINGS, seed=seed), silent) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_max_words_cuts_the_vocabulary(corpus):
    assert train_vectors(corpus, replace(SETTINGS, max_words=10), silent).shape == (10, 20)


def test_keep_chances_follow_word2vec():
    assert keep_chances(np.array([9000, 1000]), 0.001)[1] == pytest.approx(0.1 + 0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"min_count": 10**6}, "lower min_count"),
        ({"learning_rate": 1, "negatives": 100}, "diverged"),
    ],
)
def test_settings_that_give_no_vectors_are_explained(corpus, change, message):
    with pytest.raises(InvalidArgumentError, match=message):
        train_vectors(corpus, replace(SETTINGS, **change), silent)


@pytest.mark.parametrize(
    ("tokens", "epochs", "sample"), [(10**9, 5, 1e-5), (2_000_000, 25, 2.5e-4), (1000, 50, 1e-3)]
)
def test_defaults_follow_the_corpus_and_choices_stand(tokens, epochs, sample):
    scaled = TrainingSettings.for_corpus(tokens)
    assert (scaled.epochs, scaled.sample) == (epochs, pytest.approx(sample))
    assert TrainingSettings.for_corpus(tokens, epochs=5, sample=1e-5) == TrainingSettings()

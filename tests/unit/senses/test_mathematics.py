import numpy as np
import pytest
from scipy.optimize import nnls
from sklearn.metrics import adjusted_rand_score

from polyseme_services.encoders.static import OFFSETS, context_windows
from polyseme_services.runtime.work import silent
from polyseme_services.senses.induction.sentences import group
from polyseme_services.senses.static.pursuit import gather, matching_pursuit
from polyseme_services.senses.static.topics import Corrections, Topics, marks, topic_count
from polyseme_services.vectors.centred import unit
from tests.made import random_matrix

UNCORRECTED = Corrections(np.empty(0, int), np.empty(0, int), np.empty((0, 64), np.float32))


@pytest.mark.parametrize("seed", range(5))
def test_pursuit_gives_its_topics_the_weights_of_scipys_nnls(seed):
    words, centres = unit(random_matrix(6, 64, seed)), unit(random_matrix(200, 64, seed + 9))
    topics, terms = matching_pursuit(words, centres, UNCORRECTED)
    for word, chosen, found in zip(words, topics[..., 0], terms, strict=True):
        expected = nnls(centres[chosen].T, word)[0]
        assert np.linalg.norm(found, axis=1) == pytest.approx(expected, abs=1e-3)


def test_a_sum_of_two_topics_comes_apart_and_near_duplicates_merge():
    centres = unit(random_matrix(50, 64))
    centres[1] = unit(centres[0] + 0.8 * centres[1])
    word = 0.4 * centres[0] + 0.4 * centres[1] + 0.3 * centres[7]
    [parts] = gather(matching_pursuit(word[None], centres, UNCORRECTED)[1], np.eye(64))
    assert parts[0] == pytest.approx(0.4 * (centres[0] + centres[1]), abs=0.01)
    assert parts[1] == pytest.approx(0.3 * centres[7], abs=0.01)


def test_a_word_is_left_out_of_its_own_topics():
    points = unit(np.eye(8, dtype=np.float32)[:1] + 0.1 * random_matrix(5, 8))
    corrections = Topics(points, silent).without(marks(np.array([0, 0, 1, 1, 1]), 2)[[0]])
    assert len(corrections.centres) == 3
    assert np.allclose(corrections.centres, unit(points[2:].sum(axis=0)), atol=1e-6)


def test_the_number_of_topics_follows_the_vocabulary():
    assert [topic_count(words) for words in (2, 120, 4_000, 40_000)] == [1, 20, 200, 2_000]


@pytest.mark.parametrize("seed", range(5))
def test_a_window_holds_its_passages_words_and_no_others(seed):
    random = np.random.default_rng(seed)
    passages, text = np.sort(random.integers(0, 4, 150)), np.arange(150) + 1000
    starts = random.integers(0, 149, 20)
    ends = starts + 1 + (passages[starts] == passages[starts + 1])
    for start, end, found in zip(
        starts, ends, context_windows(text, passages, starts, ends), strict=True
    ):
        near = [*range(max(start - 30, 0), start), *range(end, min(end + 30, 150))]
        assert found[found >= 0].tolist() == [
            text[i] for i in near if passages[i] == passages[start]
        ]
        assert (found[OFFSETS < 0] < text[start]).all()


@pytest.mark.parametrize("count", [1, 2, 5])
def test_grouping_finds_the_number_of_groups(count):
    truth = np.arange(count).repeat(np.arange(count) + 6)
    points = unit(random_matrix(count, 400)[truth] + 0.7 * random_matrix(len(truth), 400, 1))
    found = group(points, closest_cut=0.5)
    assert adjusted_rand_score(truth, found) == 1
    assert (found == count - truth).all()

import numpy as np
import pytest

from polyseme_services.training import cpu_kernel, sampling
from tests.reference_word2vec import WORDS, random_weights, reference_steps


@pytest.mark.parametrize("batch", [1, 7])
@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize(
    ("dimensions", "window", "negatives"), [(2, 1, 1), (64, 5, 5), (300, 8, 15)]
)
def test_the_kernels_follow_the_gradient(dimensions, window, negatives, cbow, batch):
    random = np.random.default_rng(dimensions)
    weights = random_weights(random, dimensions)
    tokens = random.integers(-1, WORDS, 60, np.int32)
    reaches = random.integers(1, window + 1, 60, np.int32)
    noise = random.integers(0, WORDS, (60, negatives), np.int32)
    before, work = weights.copy(), (tokens, reaches, noise, 0.02, cbow)

    if batch == 1:
        expected, *sums = reference_steps(weights, *work)
        found = cpu_kernel.train_windows(weights, *work)
    else:
        damping = random.uniform(0.5, 1, 2 * WORDS)
        batches = [range(first, 60, 9) for first in range(9)]
        expected, *sums = reference_steps(weights, *work, batches, damping)
        found = cpu_kernel.train_batches(weights, *work, batch, damping)

    assert np.abs(weights - before).max() > 0.02
    np.testing.assert_allclose(weights, expected, atol=1e-3)
    assert found == pytest.approx(sums, rel=1e-3)
    assert not weights[:, dimensions:].any()


@pytest.mark.parametrize("seed", range(3))
def test_noise_follows_its_weights(seed):
    random = np.random.default_rng(seed)
    weights = random.zipf(1.5, 20).clip(max=100) ** 0.75
    noise = sampling.draw_noise(*sampling.alias_table(weights), 40_000, 5, random)
    assert np.bincount(noise.ravel()) / noise.size == pytest.approx(
        weights / weights.sum(), abs=0.004
    )


def test_subsampling_keeps_sentence_ends_and_drops_words_beyond_the_vocabulary():
    tokens = np.tile(np.array([0, 1, 2, -1], np.int32), 10_000)
    kept = sampling.subsample(tokens, np.array([0.25, 3], np.float32), np.random.default_rng(0))
    assert list(np.bincount(kept + 1)) == [10_000, pytest.approx(2500, rel=0.08), 10_000]


def test_keep_chances_follow_word2vec():
    assert sampling.keep_chances(np.array([9000, 1000]), 0.001)[1] == pytest.approx(0.1 + 0.01)

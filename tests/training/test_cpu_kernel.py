import numpy as np
import pytest
from scipy.special import expit

from polyseme_services.training import cpu_kernel


def reference_steps(inputs, outputs, tokens, reaches, noise, rate):
    """The gradient of the negative-sampling loss, one window at a time."""
    sentence = np.cumsum(tokens < 0)
    for position in np.flatnonzero(tokens >= 0):
        distance = np.abs(np.arange(len(tokens)) - position)
        in_window = (distance > 0) & (distance <= reaches[position])
        contexts = tokens[in_window & (sentence == sentence[position]) & (tokens >= 0)]
        targets = [tokens[position], *noise[position][noise[position] != tokens[position]]]
        left, right = inputs[contexts], outputs[targets]
        gradient = rate * (np.eye(1, len(targets)) - expit(left @ right.T))
        np.add.at(inputs, contexts, gradient @ right)
        np.add.at(outputs, targets, gradient.T @ left)


@pytest.mark.parametrize(
    ("dimensions", "window", "negatives"), [(2, 1, 1), (64, 5, 5), (300, 8, 15)]
)
def test_the_kernel_follows_the_gradient(dimensions, window, negatives):
    random = np.random.default_rng(dimensions)
    inputs, outputs = (cpu_kernel.new_weights(12, dimensions) for _ in range(2))
    for weights in (inputs, outputs):
        weights[:, :dimensions] = random.normal(size=(12, dimensions)) / dimensions**0.3
    tokens = random.integers(-1, 12, 60, np.int32)
    reaches = random.integers(1, window + 1, 60, np.int32)
    noise = random.integers(0, 12, (60, negatives), np.int32)
    before, expected = inputs.copy(), (inputs.astype(float), outputs.astype(float))

    reference_steps(*expected, tokens, reaches, noise, 0.02)
    cpu_kernel.train_windows(inputs, outputs, tokens, reaches, noise, 0.02)

    assert np.abs(inputs - before).max() > 0.05
    np.testing.assert_allclose([inputs, outputs], expected, atol=1e-3)
    assert not inputs[:, dimensions:].any()


@pytest.mark.parametrize("seed", range(3))
def test_noise_follows_its_weights(seed):
    random = np.random.default_rng(seed)
    weights = random.zipf(1.5, 20).clip(max=100) ** 0.75
    noise = cpu_kernel.draw_noise(*cpu_kernel.alias_table(weights), 40_000, 5, random)
    assert np.bincount(noise.ravel()) / noise.size == pytest.approx(
        weights / weights.sum(), abs=0.004
    )


def test_subsampling_keeps_sentence_ends_and_drops_words_beyond_the_vocabulary():
    tokens = np.tile(np.array([0, 1, 2, -1], np.int32), 10_000)
    kept = cpu_kernel.subsample(tokens, np.array([0.25, 3], np.float32), np.random.default_rng(0))
    assert list(np.bincount(kept + 1)) == [10_000, pytest.approx(2500, rel=0.08), 10_000]

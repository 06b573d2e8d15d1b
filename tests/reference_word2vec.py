"""The gradient of the negative-sampling loss, written plainly."""

import numpy as np
from scipy.special import expit, log_expit

from polyseme_services.training.cpu_kernel import new_weights

WORDS = 12


def random_weights(random, dimensions):
    weights = new_weights(WORDS, dimensions)
    weights[:, :dimensions] = random.normal(size=(2 * WORDS, dimensions)) / dimensions**0.3
    return weights


def reference_steps(weights, tokens, reaches, noise, rates, cbow, batches=None, damping=1):
    """The new weights, loss and predictions. The windows of a batch step from the same weights."""
    weights, sentence = weights.astype(float), np.cumsum(tokens < 0)
    rates, loss, predictions = np.broadcast_to(rates, len(tokens)), 0, 0
    for batch in batches or [[position] for position in range(len(tokens))]:
        change = np.zeros_like(weights)
        for position in batch:
            distance = np.abs(np.arange(len(tokens)) - position)
            in_window = (distance > 0) & (distance <= reaches[position])
            contexts = tokens[in_window & (sentence == sentence[position]) & (tokens >= 0)]
            if (centre := tokens[position]) < 0 or not len(contexts):
                continue
            targets = WORDS + np.array([centre, *noise[position][noise[position] != centre]])
            left, right = weights[contexts], weights[targets]
            left = left.mean(axis=0, keepdims=True) if cbow else left
            labels, scores = np.eye(1, len(targets)), left @ right.T
            gradient = rates[position] * (labels - expit(scores))
            np.add.at(change, contexts, gradient @ right)
            np.add.at(change, targets, gradient.T @ left)
            loss -= log_expit((2 * labels - 1) * scores).sum()
            predictions += len(left)
        weights += change * np.reshape(damping, (-1, 1))
    return weights, loss, predictions

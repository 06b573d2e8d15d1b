"""Subsampling frequent words, drawing negatives, and damping the steps of a batch."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from polyseme.settings import TrainingSettings
from polyseme_services.runtime.arrays import Floats, Ints

# How far a row may move in one batch, in full steps at a rate of one.
_SAFE_STEPS = 1.0


@dataclass(frozen=True)
class Sampling:
    """The probabilities by which training samples words, as arrays of NumPy or of PyTorch.

    Attributes:
        keep: Each word's chance of surviving subsampling, shape (words,).
        noise: Each word's chance of being drawn as a negative, shape (words,).
        stay: The first array of the `alias_table` of `noise`.
        alias: The second array of that table.
    """

    keep: Any
    noise: Any
    stay: Any
    alias: Any

    @classmethod
    def of(cls, counts: Floats, settings: TrainingSettings) -> "Sampling":
        """Compute the probabilities from the words' counts (Mikolov et al. 2013).

        Negatives are drawn in proportion to the count raised to `noise_exponent`.
        """
        weights = counts**settings.noise_exponent
        noise = (weights / weights.sum()).astype(np.float32)
        return cls(keep_chances(counts, settings.sample), noise, *alias_table(weights))

    def damping(self, shares: Any, batch: int, rate: float, settings: TrainingSettings) -> Any:
        """Return factors of at most 1 for the steps of each word's input row and output row.

        The windows of a batch cannot see each other's steps, so a frequent word would take the same
        step hundreds of times, and overshoot. Its factor caps the expected number of its steps in
        `batch` windows, times the learning `rate`, at `_SAFE_STEPS`. `shares` holds each word's
        share of the text, and it and both results have shape (words,).
        """
        contexts = settings.window + 1  # On average.
        predictions = 1 if settings.algorithm == "cbow" else contexts
        as_input = contexts * shares
        as_output = predictions * (shares + settings.negatives * self.noise)
        scale = batch * rate / _SAFE_STEPS
        return 1 / (scale * as_input).clip(min=1), 1 / (scale * as_output).clip(min=1)


def keep_chances(counts: Floats, sample: float) -> Floats:
    """Return each word's chance of surviving word2vec's subsampling, shape (words,).

    That is √(t/f) + t/f for a word of relative frequency f, where t is `sample`. A value of 1 or
    more keeps every occurrence, as does a `sample` of 0.
    """
    if not sample:
        return np.ones(len(counts), np.float32)
    ratio = sample * counts.sum() / counts
    return np.asarray(np.sqrt(ratio) + ratio, np.float32)


@njit(cache=True)
def alias_table(weights: Floats) -> tuple[Floats, Ints]:
    """Build the table for drawing an index in proportion to `weights`, by Walker's alias method.

    Returns:
        `stay` and `alias`, each of the shape of `weights`. To draw, pick i uniformly, keep it with
        probability `stay[i]`, and otherwise take `alias[i]`.
    """
    stay = weights * (len(weights) / weights.sum())
    alias = np.arange(len(weights), dtype=np.int32)
    light, heavy = list(np.flatnonzero(stay < 1)), list(np.flatnonzero(stay >= 1))
    while light and heavy:
        i, j = light.pop(), heavy[-1]
        alias[i] = j
        stay[j] -= 1 - stay[i]
        if stay[j] < 1:
            light.append(heavy.pop())
    return stay.astype(np.float32), alias


@njit(cache=True, nogil=True)
def subsample(tokens: Ints, keep: Floats, random: np.random.Generator) -> Ints:
    """Thin out a text of word ids, keeping each occurrence of word w with chance `keep[w]`.

    Sentence ends (negative ids) are always kept, and ids beyond `keep` never are.
    """
    kept = np.empty_like(tokens)
    size = 0
    for token in tokens:
        kept[size] = token
        size += token < 0 or (token < len(keep) and random.random() < keep[token])
    return kept[:size]


@njit(cache=True, nogil=True)
def draw_noise(
    stay: Floats, alias: Ints, rows: int, columns: int, random: np.random.Generator
) -> Ints:
    """Draw negative words, shape (rows, columns), from the alias table `stay` and `alias`."""
    noise = np.empty(rows * columns, np.int32)
    for i in range(len(noise)):
        draw = random.random() * len(stay)
        word = int(draw)
        noise[i] = word if draw - word < stay[word] else alias[word]
    return noise.reshape(rows, columns)

"""Choosing a word's sense from the static vectors of the words around it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from polyseme_services.encoders.static import OFFSETS, weighted_sums
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.frequency import Frequencies

_DISTANCE_DECAY = 0.7
"""A context word's weight falls with its distance, to the power of minus this."""
_SHARPNESS = 0.62
"""The scale of the log odds, fitted on planted homonyms so that confidence matches accuracy."""
_PRIOR_STRENGTH = 0.3
"""The factor by which the logarithm of a sense's weight adds to its log odds."""
_DECISIVE_MARGIN = 0.3
"""A context that favours no sense by this much, in log odds, decides nothing."""
_BACKGROUND_WORDS = 20_000
"""The number of frequent words from which the mean of any text is estimated."""


class SenseChoices(NamedTuple):
    """The senses that were chosen for some uses of words, with one entry for each use."""

    places: Ints
    """The index of the chosen sense among its word's senses."""
    confidences: Floats
    """The probability of that sense."""
    decided: Mask
    """Whether the context favoured one sense clearly. If not, the senses' weights mostly chose."""
    margins: Floats
    """The context's support for its best sense beyond the next best, or 0 if undecided."""


class SenseScorer:
    """Scores a word's senses by how near its context lies to each."""

    def __init__(self, inventory: Inventory) -> None:
        """Prepare to choose among the inventory's senses, weighting context words by rarity."""
        self.inventory = inventory
        frequencies = Frequencies(inventory.model)
        self._shares, self._frequent = frequencies.shares, frequencies.order[:_BACKGROUND_WORDS]
        self._weights = frequencies.sif_weights()

    def choose(self, rows: Ints, around: Ints) -> SenseChoices:
        """Choose the most probable sense for each use of a word.

        The context is the sum of the surrounding words' directions, weighted by rarity (Arora,
        Liang and Ma 2017) and by closeness, less the mean of any text. A softmax of its products
        with the senses' directions, plus a weak prior from their weights, gives the probabilities.

        Args:
            rows: The model's row of the word in each use, shape (uses,). Each must have senses.
            around: The rows of the words around each use, from `context_windows`.
        """
        inventory, (typical, spread) = self.inventory, self._background
        counts = inventory.counts[rows]
        weights = self._weights[around] * np.abs(OFFSETS) ** -_DISTANCE_DECAY
        weights *= (around != NO_WORD) & (around != rows[:, None])
        contexts = weighted_sums(inventory.vectors.space, around, weights)
        contexts -= weights.sum(axis=1, dtype=np.float32)[:, None] * typical

        uses, places = np.nonzero(np.arange(counts.max()) < counts[:, None])
        senses = inventory.firsts[rows[uses]] + places
        fits = np.vecdot(contexts[uses], inventory.vectors.directions(rows)[senses])
        support, priors = np.full((2, len(rows), counts.max() + 1), -np.inf)
        support[uses, places] = _SHARPNESS / spread * fits
        priors[uses, places] = _PRIOR_STRENGTH * np.log(inventory.weights[senses])
        runner_up, best = np.sort(support)[:, -2:].T
        decided, chances = best - runner_up >= _DECISIVE_MARGIN, softmax(support + priors, axis=1)
        margins = (best - np.where(counts > 1, runner_up, 0)) * decided
        return SenseChoices(chances.argmax(axis=1), chances.max(axis=1), decided, margins)

    @cached_property
    def _background(self) -> tuple[Floats, float]:
        """The mean direction of a word of any text, and the typical size of a cosine.

        The mean, shape (d,), weights frequent words as a context would. The size is the root mean
        square of the cosines between those words.
        """
        points = self.inventory.vectors.space.directions(self._frequent)
        chances = (self._shares * self._weights)[self._frequent]
        spread = np.linalg.norm(points.T @ points) / len(points)
        return (chances @ points / chances.sum()).astype(np.float32), max(float(spread), 1e-3)

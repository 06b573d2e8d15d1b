"""What the words around a word say about it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from polyseme_services.encoders.static import OFFSETS, weighted_sums
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.frequency import Frequencies

_DECAY = 0.7
_SHARPNESS = 0.62  # Fitted on planted homonyms, so that confidence matches accuracy.
_PRIOR = 0.3
_DECISIVE = 0.3  # A context that favours no sense by this much, in log odds, decides nothing.
_BACKGROUND_WORDS = 20_000


class SenseChoices(NamedTuple):
    """One for each use of a word."""

    places: Ints
    """Of the sense, among the word's."""
    confidences: Floats
    decided: Mask
    """Whether the context chose it, more than the senses' weights did."""
    margins: Floats
    """By how much the context supports it, beyond any rival."""


class SenseScorer:
    """Scores a word's senses by how near its context lies to each."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        frequencies = Frequencies(inventory.model)
        self._shares, self._frequent = frequencies.shares, frequencies.order[:_BACKGROUND_WORDS]
        self._weights = frequencies.sif_weights()

    def choose(self, rows: Ints, around: Ints) -> SenseChoices:
        """`around` holds the `windows` of uses of the words `rows`, all of which have senses."""
        inventory, (typical, spread) = self.inventory, self._background
        counts = inventory.counts[rows]
        weights = self._weights[around] * np.abs(OFFSETS) ** -_DECAY
        weights *= (around != NO_WORD) & (around != rows[:, None])
        contexts = weighted_sums(inventory.vectors.space, around, weights)
        contexts -= weights.sum(axis=1, dtype=np.float32)[:, None] * typical

        uses, places = np.nonzero(np.arange(counts.max()) < counts[:, None])
        senses = inventory.firsts[rows[uses]] + places
        fits = np.vecdot(contexts[uses], inventory.vectors.directions(rows)[senses])
        support, priors = np.full((2, len(rows), counts.max() + 1), -np.inf)
        support[uses, places] = _SHARPNESS / spread * fits
        priors[uses, places] = _PRIOR * np.log(inventory.weights[senses])
        runner_up, best = np.sort(support)[:, -2:].T
        decided, chances = best - runner_up >= _DECISIVE, softmax(support + priors, axis=1)
        margins = (best - np.where(counts > 1, runner_up, 0)) * decided
        return SenseChoices(chances.argmax(axis=1), chances.max(axis=1), decided, margins)

    @cached_property
    def _background(self) -> tuple[Floats, float]:
        """The mean of a context's words in any text, and the typical size of two words' cosine."""
        points = self.inventory.vectors.space.directions(self._frequent)
        chances = (self._shares * self._weights)[self._frequent]
        spread = np.linalg.norm(points.T @ points) / len(points)
        return (chances @ points / chances.sum()).astype(np.float32), max(float(spread), 1e-3)

"""An encoder that describes a use, or a definition, by the topic of the words in it."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.encoders.interface import Gloss
from polyseme_services.encoders.static import OFFSETS, weighted_sums
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.centred import NO_WORD, CentredVectors, unit
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_DISTANCE_DECAY = 0.7
"""A context word's weight falls with its distance, to the power of minus this."""
_BACKGROUND_WORDS = 20_000
"""The number of frequent words from which the mean of any text is estimated."""
_LONGEST_GLOSS = 60


class TopicEncoder:
    """Sums words' directions, weighted by rarity (Arora, Liang and Ma 2017), less any text's mean.

    Attributes:
        spread: The root mean square of the cosines between frequent words.
    """

    def __init__(self, model: Model, space: CentredVectors) -> None:
        """Weigh the model's words, and find the mean direction of a word of any text."""
        frequencies = Frequencies(model)
        self._model, self._space, self._weights = model, space, frequencies.sif_weights()
        frequent = frequencies.order[:_BACKGROUND_WORDS]
        points, chances = space.directions(frequent), (frequencies.shares * self._weights)[frequent]
        self._typical = (chances @ points / chances.sum()).astype(np.float32)
        self.spread = max(float(np.linalg.norm(points.T @ points) / len(points)), 1e-3)

    def encode_uses(self, windows: Ints, own: Ints) -> Floats:
        """Return each use's topic, shape (uses, d). It is the longer, the more the context tells.

        Args:
            windows: The rows of the words around each use, from `context_windows`.
            own: The row of each use's own word, whose repetitions tell nothing.
        """
        closeness = np.abs(OFFSETS) ** -_DISTANCE_DECAY
        return self._sums(windows, closeness * (windows != own[:, None]))

    def encode_glosses(self, glosses: Sequence[Gloss]) -> Floats:
        """Return a unit vector for each gloss, from its synonyms and its definition."""
        rows, row_of = (
            np.full((len(glosses), _LONGEST_GLOSS), NO_WORD),
            self._model.vocabulary.word_row,
        )
        for row, (words, definition, _) in zip(rows, glosses, strict=True):
            found = map(row_of, self._model.normalise(" ".join([*words, definition])))
            known = [one for one in found if one is not None][:_LONGEST_GLOSS]
            row[: len(known)] = known
        return unit(self._sums(rows, np.ones(_LONGEST_GLOSS)))

    def _sums(self, rows: Ints, factors: Floats) -> Floats:
        """Sum the words in each line of `rows`, each weighted by its rarity times its factor."""
        weights = self._weights[rows] * factors * (rows != NO_WORD)
        sums = weighted_sums(self._space, rows, weights)
        return sums - weights.sum(axis=1, dtype=np.float32)[:, None] * self._typical

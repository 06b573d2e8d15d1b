"""The vectors as senses see them: without the direction that all words share."""

from dataclasses import dataclass

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors

NO_WORD = -1
"""Fills the rest of a list of rows."""


def unit(vectors: Floats) -> Floats:
    """Along the last axis. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-9)[..., None]


def inner_products(first: Floats, second: Floats) -> Floats:
    """The inner products of each word's two sets of vectors: (w, m, d), (w, n, d) → (w, m, n)."""
    return first @ second.transpose(0, 2, 1)


def top_indices(scores: Floats, count: int) -> Ints:
    """Along the last axis, the places of up to `count` of the highest scores, highest first."""
    count = min(count, scores.shape[-1])
    places = np.argpartition(scores, -count)[..., -count:]
    return np.take_along_axis(places, np.argsort(-np.take_along_axis(scores, places, -1)), -1)


@dataclass(frozen=True)
class CentredVectors:
    vectors: Vectors
    centre: Floats

    def directions(self, rows: Ints) -> Floats:
        """From the centre to each word, at unit length. `NO_WORD` gives zeros."""
        return unit(self.vectors.unit(rows) - self.centre) * (rows != NO_WORD)[..., None]

    def restore(self, row: int, directions: Floats) -> Floats:
        """The vectors that a word would have in the model, had it these directions."""
        radius = np.linalg.norm(self.vectors.unit(row) - self.centre)
        return unit(self.centre + radius * directions) * self.vectors.lengths[row]

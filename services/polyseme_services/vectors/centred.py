"""Centred word vectors, from which senses are found, and small operations on batches of vectors.

Centring removes the direction that all of a model's words share.
"""

from dataclasses import dataclass

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors

NO_WORD = -1
"""The row number that pads an array of rows where there is no word."""


def unit(vectors: Floats) -> Floats:
    """Scale vectors of shape (..., d) to unit length. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-9)[..., None]


def inner_products(first: Floats, second: Floats) -> Floats:
    """Return all inner products between two sets of vectors, for each item of a batch.

    Shapes (b, m, d) and (b, n, d) give (b, m, n).
    """
    return first @ second.transpose(0, 2, 1)


def top_indices(scores: Floats, count: int) -> Ints:
    """Return the indices of the `count` highest scores along the last axis, highest first.

    Shape (..., n) gives (..., min(count, n)).
    """
    count = min(count, scores.shape[-1])
    indices = np.argpartition(scores, -count)[..., -count:]
    return np.take_along_axis(indices, np.argsort(-np.take_along_axis(scores, indices, -1)), -1)


@dataclass(frozen=True)
class CentredVectors:
    """A model's unit vectors as seen from a `centre` of shape (d,), which they lie around."""

    vectors: Vectors
    centre: Floats

    def directions(self, rows: Ints) -> Floats:
        """Return the unit vector from the centre to each word, shape (*rows.shape, d).

        A row that is `NO_WORD` gives zeros.
        """
        return unit(self.vectors.unit(rows) - self.centre) * (rows != NO_WORD)[..., None]

    def restore(self, row: int, directions: Floats) -> Floats:
        """Turn centred `directions` of shape (n, d) back into vectors in the model's own space.

        Each is laid off from the centre at the distance of the word in `row`, and then scaled to
        the length of that word's vector. So the word's own direction gives back its vector.
        """
        radius = np.linalg.norm(self.vectors.unit(row) - self.centre)
        return unit(self.centre + radius * directions) * self.vectors.lengths[row]

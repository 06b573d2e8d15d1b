"""A word's neighbours and their Gram matrix, from which every measurement is taken."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polyseme.errors import MissingDataError
from polyseme.progress import check_abandoned
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.queries import neighbours
from polyseme_services.vectors.search import Search

_SAME_POINT = 1e-5  # Unit vectors this close differ by float32 rounding alone.


@dataclass(frozen=True)
class Neighbourhood:
    """The points nearest to a centre, such as a word on the unit sphere, nearest first.

    It is punctured: a vector equal to the centre has no direction from it, and is left out.
    """

    rows: Ints
    offsets: Floats
    """From the centre to each neighbour, shape (n, d)."""
    gram: Floats
    """The offsets' inner products, shape (n, n)."""

    @classmethod
    def from_offsets(cls, rows: Ints, offsets: Floats) -> "Neighbourhood":
        return cls(rows, offsets, offsets @ offsets.T)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def radii(self) -> Floats:
        """Each neighbour's distance from the centre."""
        return np.sqrt(self.gram.diagonal())

    def nearest(self, size: int) -> "Neighbourhood":
        return Neighbourhood(self.rows[:size], self.offsets[:size], self.gram[:size, :size])

    def distances(self) -> Floats:
        """Between the neighbours, shape (n, n)."""
        squares = self.gram.diagonal()
        distances = squares[:, None] + squares
        distances -= 2 * self.gram
        return np.sqrt(distances.clip(0, None, out=distances), out=distances)

    def shortage_error(self, size: int) -> MissingDataError | None:
        """The error, if a measurement needs more neighbours than there are."""
        if len(self) >= size:
            return None
        return MissingDataError(
            f"Only {len(self)} vectors differ from this one; the measurement needs {size}."
        )


def neighbourhood_of(vectors: Vectors, row: int, near: Ints) -> Neighbourhood:
    offsets = vectors.unit(near)
    offsets -= vectors.unit(row)
    return Neighbourhood.from_offsets(near, offsets)


def neighbourhoods(
    vectors: Vectors, search: Search, rows: Ints, size: int
) -> Iterator[Neighbourhood]:
    """Each word's `size` nearest points, or as many as the model has."""
    others = len(vectors) - 1
    size = min(size, others)
    for row, near in zip(rows, neighbours(vectors, search, rows, size), strict=True):
        check_abandoned()
        found = neighbourhood_of(vectors, row, near)
        if (found.radii < _SAME_POINT).any():
            found = neighbourhood_of(vectors, row, _past_duplicates(vectors, search, row, size))
        yield found


def _past_duplicates(vectors: Vectors, search: Search, row: int, size: int) -> Ints:
    k, others = size, len(vectors) - 1
    while True:
        k = min(2 * k, others)
        [near] = neighbours(vectors, search, np.array([row]), k)
        apart = np.linalg.norm(vectors.unit(near) - vectors.unit(row), axis=1) >= _SAME_POINT
        if apart.sum() >= size or k == others:
            return near[apart][:size]

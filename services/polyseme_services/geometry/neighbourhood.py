"""A word's neighbours and their Gram matrix, from which every measurement is taken."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from polyseme.errors import MissingDataError
from polyseme.progress import check_abandoned
from polyseme_services.geometry.sphere import SAME_POINT
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.queries import neighbours
from polyseme_services.vectors.search import Search


@dataclass(frozen=True)
class Neighbourhood:
    """The points nearest to a centre, such as a word on the unit sphere, nearest first.

    It is punctured: a vector equal to the centre has no direction from it, and is left out.
    """

    rows: Ints
    """The neighbours' rows in the model or the cloud, shape (n,)."""
    offsets: Floats
    """The vector from the centre to each neighbour, shape (n, d). A distance matrix has d = 0."""
    gram: Floats
    """The offsets' inner products, shape (n, n)."""
    copies: Ints = field(default_factory=lambda: np.zeros(0, np.intp))
    """How many copies were merged into the centre and into each neighbour, if any were."""

    @classmethod
    def from_offsets(cls, rows: Ints, offsets: Floats) -> "Neighbourhood":
        """Build the neighbourhood of `rows` (n,) from their `offsets` (n, d) from the centre."""
        return cls(rows, offsets, offsets @ offsets.T)

    def __len__(self) -> int:
        """Return the number of neighbours."""
        return len(self.rows)

    @property
    def merged(self) -> int:
        """The number of copies, of the centre and of the neighbours, that were left out."""
        return int(self.copies.sum())

    @property
    def radii(self) -> Floats:
        """Each neighbour's Euclidean distance from the centre, shape (n,)."""
        return np.sqrt(self.gram.diagonal())

    def nearest(self, size: int) -> "Neighbourhood":
        """Return the neighbourhood of only the `size` nearest points, as a view of this one."""
        gram, copies = self.gram[:size, :size], self.copies[: size + 1]
        return Neighbourhood(self.rows[:size], self.offsets[:size], gram, copies)

    def distances(self) -> Floats:
        """Return the Euclidean distances between the neighbours, shape (n, n)."""
        squares = self.gram.diagonal()
        distances = squares[:, None] + squares
        distances -= 2 * self.gram
        return np.sqrt(distances.clip(0, None, out=distances), out=distances)

    def shortage_error(self, size: int) -> MissingDataError | None:
        """Return the error to report if there are fewer than `size` neighbours, or else None."""
        if len(self) >= size:
            return None
        return MissingDataError(
            f"The measurement needs {size} vectors that differ from this one, and has {len(self)}."
        )


def neighbourhood_of(vectors: Vectors, row: int, near: Ints) -> Neighbourhood:
    """Build the neighbourhood of the word in `row` from its neighbours' rows, `near`.

    Offsets are taken between unit vectors. `near` must list the nearest word first.
    """
    offsets = vectors.unit(near)
    offsets -= vectors.unit(row)
    return Neighbourhood.from_offsets(near, offsets)


def neighbourhoods(
    vectors: Vectors, search: Search, rows: Ints, size: int
) -> Iterator[Neighbourhood]:
    """Yield the neighbourhood of each word in `rows`: its `size` nearest, found by `search`.

    Words whose vector equals the centre's are replaced by the next nearest. A neighbourhood is
    smaller than `size` only if the model has no more. Copies among the neighbours stay, since
    stored predictors and senses were fitted on such neighbourhoods. `WordSpace` merges them.
    """
    others = len(vectors) - 1
    size = min(size, others)
    for row, near in zip(rows, neighbours(vectors, search, rows, size), strict=True):
        check_abandoned()
        found = neighbourhood_of(vectors, row, near)
        if (found.radii < SAME_POINT).any():
            distinct = _nearest_without_duplicates(vectors, search, row, size)
            found = neighbourhood_of(vectors, row, distinct)
        yield found


def _nearest_without_duplicates(vectors: Vectors, search: Search, row: int, size: int) -> Ints:
    """Return the rows of the `size` nearest words whose vectors differ from that of `row`.

    The search is doubled until it has found enough, or has covered the whole model.
    """
    k, others = size, len(vectors) - 1
    while True:
        k = min(2 * k, others)
        [near] = neighbours(vectors, search, np.array([row]), k)
        apart = np.linalg.norm(vectors.unit(near) - vectors.unit(row), axis=1) >= SAME_POINT
        if apart.sum() >= size or k == others:
            return near[apart][:size]

"""A model's words as points on the unit sphere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from polyseme.progress import check_abandoned
from polyseme_services.geometry.duplicates.finding import (
    MOST_SHARE_IF_ROUNDED,
    MOST_SHARE_OF_EXTENT,
    SPACING_RANK,
    first_copies,
)
from polyseme_services.geometry.neighbourhood import Neighbourhood, neighbourhood_of
from polyseme_services.geometry.sphere import on_unit_sphere
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.model import Model, loaded_model
from polyseme_services.vectors.queries import neighbours

_SPHERE_WIDTH = 2
_MOST_WORDS_ALL_COMPARED = 5_000
_COSINE_ROUNDING = 1e-5
"""A squared distance that is computed from a cosine may be off by this much."""


@dataclass(frozen=True)
class WordSpace:
    """The `Space` of a stored model's words, as unit vectors under Euclidean distance.

    `folder` and `name` identify the model. With `exact`, its approximate index is not used.
    """

    folder: Path
    name: str
    exact: bool = False

    @property
    def model(self) -> Model:
        """The model, which each process opens once and then caches."""
        return loaded_model(self.folder, self.name)

    def __len__(self) -> int:
        """Return the number of words in the model."""
        return len(self.model)

    @property
    def size_description(self) -> str:
        """A clause for an error message, which says how many words the model has."""
        distinct = self.fewest_neighbours + 1
        return f"the model has {len(self)} words" + f", of which {distinct} differ" * (
            distinct < len(self)
        )

    @property
    def fewest_neighbours(self) -> int:
        """The number of other words, less any copies if the model is small enough to find them."""
        is_small = len(self) <= _MOST_WORDS_ALL_COMPARED
        return (self.model.derived(_count_distinct, self) if is_small else len(self)) - 1

    @property
    def search(self) -> str:
        """The name of the neighbour search that is used: "exact" or "scann"."""
        return self.model.search(self.exact).name

    def points(self, rows: Ints) -> Floats:
        """Return the unit vectors of the words in `rows`, shape (len(rows), d)."""
        return self.model.vectors.unit(rows)

    def distances(self, rows: Ints) -> Floats:
        """Return the distances between the words in `rows`, shape (len(rows), len(rows))."""
        from scipy.spatial.distance import cdist

        points = self.points(rows)
        return cdist(points, points)

    def distinct_rows(self, rows: Ints) -> Ints:
        """Return the first row of each different vector in `rows`, ascending."""
        rows = np.unique(rows)
        return rows[np.unique(self._first_copies(rows))]

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        """Yield the neighbourhood of each word in `rows`: up to `size` nearest distinct vectors.

        Where there are copies, the search is doubled until it has enough, or has every word.
        """
        vectors, search, others = self.model.vectors, self.model.search(self.exact), len(self) - 1
        searched = neighbours(vectors, search, rows, min(size + SPACING_RANK, others))
        for row, near in zip(rows, searched, strict=True):
            check_abandoned()
            found = neighbourhood_of(vectors, row, near)
            if _may_have_copies(found):
                kept, copies = self._without_copies(row, near)
                while len(kept) <= size and len(near) < others:
                    [near] = neighbours(vectors, search, row[None], min(2 * len(near), others))
                    kept, copies = self._without_copies(row, near)
                found = replace(neighbourhood_of(vectors, row, kept[:size]), copies=copies)
            yield found.nearest(size)

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[tuple[Ints, int]]:
        """Yield, for each word in `rows`, the rows of the others from `inner` to `outer` away.

        Both radii are included. With the rows comes the number of their copies that were left out.
        """
        vectors = self.model.vectors
        for row in rows:
            squares = 2 - 2 * (vectors.matrix @ vectors.unit(row) / vectors.lengths)
            near = np.flatnonzero(
                (inner**2 - _COSINE_ROUNDING <= squares) & (squares <= outer**2 + _COSINE_ROUNDING)
            )
            kept, copies = self._without_copies(row, near[near != row])
            radii = np.linalg.norm(self.points(kept) - vectors.unit(row), axis=1)
            inside = (inner <= radii) & (radii <= outer)
            yield kept[inside], int(copies[1:][inside].sum())

    def _without_copies(self, row: int, near: Ints) -> tuple[Ints, Ints]:
        """Drop from the rows `near` the copies of the word in `row`, and those of earlier ones.

        Returns:
            The rows that stay, and how many copies the word and then each of those had.
        """
        rows = np.append(row, near)
        places, counts = np.unique(self._first_copies(rows), return_counts=True)
        return rows[places[1:]], counts - 1

    def _first_copies(self, rows: Ints) -> Ints:
        """Return, for each word in `rows`, the place in `rows` of the first with its vector."""
        points, errors = on_unit_sphere(self.model.vectors.matrix[rows])
        return first_copies(points, errors, extent=_SPHERE_WIDTH)


def _count_distinct(space: WordSpace) -> int:
    """Count the different vectors of a model."""
    return len(space.distinct_rows(np.arange(len(space))))


def _may_have_copies(near: Neighbourhood) -> bool:
    """Tell cheaply whether a word or its neighbours are close enough to be copies."""
    radii, distances = near.radii, near.distances()
    np.fill_diagonal(distances, radii)
    widest_spacing = 2 * radii.max(initial=0)
    return bool(
        distances.min(initial=np.inf)
        <= max(
            MOST_SHARE_IF_ROUNDED * widest_spacing,
            MOST_SHARE_OF_EXTENT * _SPHERE_WIDTH,
        )
    )

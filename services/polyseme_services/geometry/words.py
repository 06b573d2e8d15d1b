"""A model's words as points on the unit sphere."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme_services.geometry.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.model import Model, loaded_model

_SAME_POINT_SQUARED = 2e-6
"""Below this squared distance from a word lie only the word itself and its duplicates."""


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
        return f"the model has {len(self)} words"

    @property
    def fewest_neighbours(self) -> int:
        """The number of other words. Duplicate vectors show only in a search, so they count."""
        return len(self) - 1

    @property
    def search(self) -> str:
        """The name of the neighbour search that is used: "exact" or "scann"."""
        return self.model.search(self.exact).name

    def points(self, rows: Ints) -> Floats:
        """Return the unit vectors of the words in `rows`, shape (len(rows), d)."""
        return self.model.vectors.unit(rows)

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        """Yield the neighbourhood of each word in `rows`: up to `size` nearest other vectors."""
        return neighbourhoods(self.model.vectors, self.model.search(self.exact), rows, size)

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[Ints]:
        """Yield, for each word in `rows`, the rows of the words from `inner` to `outer` away.

        Distances are between unit vectors, and every word is compared. Both radii are included, and
        the word itself and its duplicates never are.
        """
        vectors, least = self.model.vectors, max(inner**2, _SAME_POINT_SQUARED)
        for row in rows:
            squares = 2 - 2 * (vectors.matrix @ vectors.unit(row) / vectors.lengths)
            yield np.flatnonzero((least <= squares) & (squares <= outer**2))

"""A model's words as points on the unit sphere."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme_services.geometry.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.model import Model, loaded_model

_ROUNDING = 2e-6  # Of a squared distance: below this lie the word itself and its duplicates.


@dataclass(frozen=True)
class WordSpace:
    folder: Path
    name: str
    exact: bool = False

    @property
    def model(self) -> Model:
        return loaded_model(self.folder, self.name)

    def __len__(self) -> int:
        return len(self.model)

    @property
    def size_description(self) -> str:
        return f"the model has {len(self)} words"

    @property
    def fewest_neighbours(self) -> int:
        return len(self) - 1

    @property
    def search(self) -> str:
        return self.model.search(self.exact).name

    def points(self, rows: Ints) -> Floats:
        return self.model.vectors.unit(rows)

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        return neighbourhoods(self.model.vectors, self.model.search(self.exact), rows, size)

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[Ints]:
        vectors = self.model.vectors
        for row in rows:
            squares = 2 - 2 * (vectors.matrix @ vectors.unit(row) / vectors.lengths)
            yield np.flatnonzero((max(inner**2, _ROUNDING) <= squares) & (squares <= outer**2))

"""Points as they were given, under Euclidean distance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats, Ints

# The search rounds more coarsely than a difference does, so it only proposes.
_SPARE_NEIGHBOURS = 5
_SPARE_RADIUS = 1.001


@dataclass(frozen=True)
class PointCloud:
    path: Path

    @classmethod
    def saved(cls, path: Path, points: Floats) -> "PointCloud":
        """`path` is a new .npy file's."""
        np.save(path, np.asarray(points, np.float64))
        return cls(path)

    def __len__(self) -> int:
        return len(np.load(self.path, mmap_mode="r"))

    @property
    def size_description(self) -> str:
        return f"the cloud has {len(self)} points"

    @property
    def fewest_neighbours(self) -> int:
        return len(self) - int(_index(self.path).copies.max())

    @property
    def search(self) -> str:
        return "exact"

    def points(self, rows: Ints) -> Floats:
        return _index(self.path).points[rows]

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        index = _index(self.path)
        asked = min(size + 1 + _SPARE_NEIGHBOURS, len(index.distinct))
        found = index.search.kneighbors(index.points[rows] - index.centre, asked, False)
        for row, places in zip(rows, found, strict=True):
            radii = index.distances(row, places)
            order = np.lexsort((index.distinct[places], radii))
            places = places[order[radii[order] > 0]]
            # Duplicates are searched as one point, and each counts as a neighbour.
            near = index.distinct[np.repeat(places, index.copies[places].clip(max=size))[:size]]
            yield Neighbourhood.from_offsets(near, index.points[near] - index.points[row])

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[Ints]:
        """Of duplicates, only the first: the others would change no diagram."""
        index = _index(self.path)
        found = index.search.radius_neighbors(
            index.points[rows] - index.centre, outer * _SPARE_RADIUS, False
        )
        for row, places in zip(rows, found, strict=True):
            radii = index.distances(row, places)
            yield index.distinct[places[(inner <= radii) & (radii <= outer) & (radii > 0)]]


class _Index:
    def __init__(self, path: Path) -> None:
        from sklearn.neighbors import NearestNeighbors

        self.points: Floats = np.load(path)
        self.centre = np.median(self.points, axis=0)
        _, self.distinct, self.copies = np.unique(
            self.points, axis=0, return_index=True, return_counts=True
        )
        self.search = NearestNeighbors().fit(self.points[self.distinct] - self.centre)

    def distances(self, row: int, places: Ints) -> Floats:
        return np.linalg.norm(self.points[self.distinct[places]] - self.points[row], axis=1)


_index = lru_cache(maxsize=1)(_Index)


def forget_clouds() -> None:
    _index.cache_clear()

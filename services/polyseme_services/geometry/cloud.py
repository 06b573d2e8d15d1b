"""A cloud of points as they were given, under Euclidean distance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats, Ints

# The search rounds more coarsely than a subtraction does, so it is asked for a little extra.
_SPARE_NEIGHBOURS = 5
_SPARE_RADIUS = 1.001


@dataclass(frozen=True)
class PointCloud:
    """The `Space` of the points in a .npy file, which holds one point in each row."""

    path: Path
    search = "exact"

    @classmethod
    def saved(cls, path: Path, points: Floats) -> "PointCloud":
        """Write `points`, shape (n, d), to a new .npy file at `path`, and return its cloud."""
        np.save(path, np.asarray(points, np.float64))
        return cls(path)

    def __len__(self) -> int:
        """Return the number of points, without reading them into memory."""
        return len(np.load(self.path, mmap_mode="r"))

    @property
    def size_description(self) -> str:
        """A clause for an error message, which says how many points the cloud has."""
        return f"the cloud has {len(self)} points"

    @property
    def fewest_neighbours(self) -> int:
        """The fewest neighbours that any point has, since its own duplicates do not count."""
        return len(self) - int(_cached_index(self.path).copies.max())

    def points(self, rows: Ints) -> Floats:
        """Return the coordinates of the points in `rows`, shape (len(rows), d)."""
        return _cached_index(self.path).points[rows]

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        """Yield the neighbourhood of each point in `rows`: its `size` nearest points.

        Duplicates of the point itself are left out, so a neighbourhood may be smaller than `size`.
        Of points at equal distances, the earlier row comes first.
        """
        index = _cached_index(self.path)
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
        """Yield, for each point in `rows`, the rows of those from `inner` to `outer` away.

        Both radii are included, and the point itself never is. Of duplicates, only the first is
        listed, since the others would change no persistence diagram.
        """
        index = _cached_index(self.path)
        found = index.search.radius_neighbors(
            index.points[rows] - index.centre, outer * _SPARE_RADIUS, False
        )
        for row, places in zip(rows, found, strict=True):
            radii = index.distances(row, places)
            yield index.distinct[places[(inner <= radii) & (radii <= outer) & (radii > 0)]]


class _CloudIndex:
    """A cloud's points in memory, with a nearest-neighbour search over the distinct ones."""

    def __init__(self, path: Path) -> None:
        """Load the points in the .npy file at `path`, and index each distinct point once.

        `distinct` holds the first row of each distinct point, and `copies` says how often it
        occurs. The search holds the points less their median, `centre`.
        """
        from sklearn.neighbors import NearestNeighbors

        self.points: Floats = np.load(path)
        self.centre = np.median(self.points, axis=0)
        _, self.distinct, self.copies = np.unique(
            self.points, axis=0, return_index=True, return_counts=True
        )
        self.search = NearestNeighbors().fit(self.points[self.distinct] - self.centre)

    def distances(self, row: int, places: Ints) -> Floats:
        """Return the Euclidean distances from the point in `row` to some distinct points.

        `places` are positions in `self.distinct`, as the search returns them.
        """
        return np.linalg.norm(self.points[self.distinct[places]] - self.points[row], axis=1)


_cached_index = lru_cache(maxsize=1)(_CloudIndex)


def forget_clouds() -> None:
    """Free the memory of the point cloud that this process has cached, if there is one."""
    _cached_index.cache_clear()

"""A user's points as a `Space`: by their coordinates, or by a matrix of their distances."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from polyseme.errors import InvalidArgumentError
from polyseme_services.geometry.duplicates.finding import first_copies, first_copies_by_distances
from polyseme_services.geometry.duplicates.rounding import rounding_errors
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.geometry.points.distances import AS_COORDINATES
from polyseme_services.geometry.sphere import on_unit_sphere
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress, silent

# The search rounds more coarsely than a subtraction does, so it is asked for a little extra.
_SPARE_NEIGHBOURS = 5
_SPARE_RADIUS = 1.001


@dataclass(frozen=True)
class _SavedPoints(ABC):
    """A `Space` whose numbers are in a .npy file, with each row's first copy in a file beside."""

    path: Path
    search = "exact"

    @classmethod
    def _written(cls, path: Path, values: Floats, first: Ints) -> Self:
        """Write `values` and each row's `first` copy to new files, and return their space."""
        np.save(path, np.asarray(values, np.float64))
        np.save(path.with_suffix(".first.npy"), first)
        return cls(path)

    @property
    def _data(self) -> "_Opened":
        """The contents of the files, which each process opens once and then caches."""
        return _opened(self.path)

    def __len__(self) -> int:
        """Return the number of points, with their copies."""
        return len(self._data.first)

    @property
    def size_description(self) -> str:
        """A clause for an error message, which says how many points the cloud has."""
        distinct = len(self._data.distinct)
        return f"the cloud has {distinct} {'distinct ' * (distinct < len(self))}points"

    @property
    def fewest_neighbours(self) -> int:
        """The number of other distinct points, which every point has as neighbours."""
        return len(self._data.distinct) - 1

    def distinct_rows(self, rows: Ints) -> Ints:
        """Return the first row of each different point in `rows`, ascending."""
        return np.unique(self._data.first[rows])

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        """Yield the neighbourhood of each point in `rows`: up to `size` nearest distinct points.

        Of points at equal distances, the earlier row comes first.
        """
        centres = self._data.first[rows]
        for centre, found in zip(centres, self._about_nearest(centres, size), strict=True):
            found = found[found != centre]
            near = found[np.lexsort((found, self._radii(centre, found)))[:size]]
            yield self._around(centre, near, self._data.copies[np.append(centre, near)])

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[tuple[Ints, int]]:
        """Yield, for each point in `rows`, the rows of the others from `inner` to `outer` away.

        Both radii are included. With the rows comes the number of their copies that were left out.
        """
        centres = self._data.first[rows]
        for centre, found in zip(centres, self._about_within(centres, outer), strict=True):
            radii = self._radii(centre, found)
            ring = found[(inner <= radii) & (radii <= outer) & (found != centre)]
            yield ring, int(self._data.copies[ring].sum())

    def _about_nearest(self, centres: Ints, size: int) -> list[Ints]:
        """List, for each of the `centres`, distinct rows that include its `size` nearest."""
        return [self._data.distinct] * len(centres)

    def _about_within(self, centres: Ints, radius: float) -> list[Ints]:
        """List, for each of the `centres`, distinct rows that include those within `radius`."""
        return [self._data.distinct] * len(centres)

    @abstractmethod
    def _radii(self, centre: int, rows: Ints) -> Floats:
        """Return the distances from the point in the row `centre` to those in `rows`."""

    @abstractmethod
    def _around(self, centre: int, near: Ints, copies: Ints) -> Neighbourhood:
        """Build the neighbourhood of the row `centre` from its neighbours' rows, nearest first."""


class PointCloud(_SavedPoints):
    """The `Space` of points with coordinates, under Euclidean distance."""

    @classmethod
    def saved(
        cls, path: Path, points: Floats, unit: bool = False, progress: Progress = silent
    ) -> Self:
        """Write `points` (n, d) to a new .npy file, at unit length if `unit`, and return them."""
        points, errors = on_unit_sphere(points) if unit else (points, rounding_errors(points))
        return cls._written(path, points, first_copies(points, errors, progress))

    def points(self, rows: Ints) -> Floats:
        """Return the coordinates of the points in `rows`, shape (len(rows), d)."""
        return self._data.values[rows]

    def distances(self, rows: Ints) -> Floats:
        """Return the distances between the points in `rows`, shape (len(rows), len(rows))."""
        from scipy.spatial.distance import cdist

        points = self.points(rows)
        return cdist(points, points)

    def _about_nearest(self, centres: Ints, size: int) -> list[Ints]:
        data = self._data
        asked = min(size + 1 + _SPARE_NEIGHBOURS, len(data.distinct))
        found = data.search.kneighbors(self.points(centres) - data.centre, asked, False)
        return list(data.distinct[found])

    def _about_within(self, centres: Ints, radius: float) -> list[Ints]:
        data = self._data
        queries = self.points(centres) - data.centre
        found = data.search.radius_neighbors(queries, radius * _SPARE_RADIUS, False)
        return [data.distinct[places] for places in found]

    def _radii(self, centre: int, rows: Ints) -> Floats:
        return np.linalg.norm(self.points(rows) - self._data.values[centre], axis=1)

    def _around(self, centre: int, near: Ints, copies: Ints) -> Neighbourhood:
        offsets = self.points(near) - self._data.values[centre]
        return Neighbourhood(near, offsets, offsets @ offsets.T, copies)


class DistanceMatrix(_SavedPoints):
    """The `Space` of points of which only the distances are known."""

    @classmethod
    def saved(cls, path: Path, matrix: Floats) -> Self:
        """Write a symmetric `matrix` (n, n) to a new .npy file, and return its points."""
        errors = rounding_errors(matrix) / len(matrix) ** 0.5  # Of one number, and not of a row.
        return cls._written(path, matrix, first_copies_by_distances(matrix, errors))

    def points(self, rows: Ints) -> Floats:
        """Raise `InvalidArgumentError`, since the points have no coordinates."""
        raise needs_coordinates("This measurement")

    def distances(self, rows: Ints) -> Floats:
        """Return the distances between the points in `rows`, shape (len(rows), len(rows))."""
        return self._data.values[np.ix_(rows, rows)]

    def _radii(self, centre: int, rows: Ints) -> Floats:
        return self._data.values[centre, rows]

    def _around(self, centre: int, near: Ints, copies: Ints) -> Neighbourhood:
        # By the law of cosines. The distances come back from it even if they are not Euclidean.
        squares = np.square(self._radii(centre, near))
        gram = (squares[:, None] + squares - np.square(self.distances(near))) / 2
        return Neighbourhood(near, np.empty((len(near), 0)), gram, copies)


def needs_coordinates(what: str, remedy: str = "Give the points' coordinates") -> Exception:
    """Build the error for `what` was asked of a distance matrix, and cannot work on one."""
    return InvalidArgumentError(
        f"{what} needs coordinates, and `points` holds a distance matrix. {remedy}. "
        f"{AS_COORDINATES}"
    )


class _Opened:
    """The contents of a cloud's files, with a nearest-neighbour search over its distinct points."""

    def __init__(self, path: Path) -> None:
        """Map the numbers in the .npy file at `path` into memory, as `values`.

        `first` is each row's first copy, `distinct` lists those rows, and `copies` says for each
        row how many others were merged into it.
        """
        self.values: Floats = np.asarray(np.load(path, mmap_mode="r"))
        self.first: Ints = np.load(path.with_suffix(".first.npy"))
        self.distinct, self.copies = np.unique(self.first), np.bincount(self.first) - 1

    @cached_property
    def centre(self) -> Floats:
        """The points' median. The search holds the points less this, since it loses digits."""
        return np.median(self.values, axis=0)

    @cached_property
    def search(self) -> Any:
        """An index by scikit-learn, which returns places in `distinct`."""
        from sklearn.neighbors import NearestNeighbors

        return NearestNeighbors().fit(self.values[self.distinct] - self.centre)


_opened = lru_cache(maxsize=1)(_Opened)


def forget_clouds() -> None:
    """Free the memory of the point cloud that this process has cached, if there is one."""
    _opened.cache_clear()

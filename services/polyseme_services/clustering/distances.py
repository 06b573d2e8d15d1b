"""The points to cluster and their distances, in files that a search's tasks share."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.distance import squareform

from polyseme_services.clustering.validation import DistancesFrom
from polyseme_services.runtime.arrays import Floats, Ints

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class SharedPoints:
    """Points in a folder, from which every task of a search reads them.

    Unit vectors are compared by cosine distance. Other points are compared by Euclidean distance,
    or by a matrix of distances that came with them.
    """

    folder: Path
    is_unit: bool
    scale: float
    """What the coordinates and distances were divided by."""

    @classmethod
    def saved(
        cls, folder: Path, points: Floats, is_unit: bool = True, matrix: Floats | None = None
    ) -> "SharedPoints":
        """Create `folder`, and save `points` (n, d) in it, with any `matrix` of distances (n, n).

        Points that are not unit vectors are centred and brought to the same size as those, since
        some algorithms have thresholds in absolute units.
        """
        folder.mkdir()
        scale = 1.0
        if not is_unit:
            points = points - points.mean(axis=0)
            points /= (scale := float(np.linalg.norm(points)) / len(points) ** 0.5 or 1)
        np.save(folder / "points.npy", points)
        if matrix is not None:
            np.save(folder / "matrix.npy", matrix / scale)
        return cls(folder, is_unit, scale)

    @property
    def points(self) -> Floats:
        """The points, shape (n, d), read from their file at each use."""
        return np.load(self.folder / "points.npy")

    def share_distances(self) -> None:
        """Compute the distances and save them, so that no task computes them again."""
        np.save(self.folder / "distances.npy", self.condensed())

    def condensed(self) -> Floats:
        """Return the distances in the order of SciPy's `pdist`, shape (n(n − 1)/2,).

        They are read from a shared file if it exists, or else computed. The caller may change the
        array.
        """
        if (shared := self.folder / "distances.npy").exists():
            return np.load(shared)
        if (given := self.folder / "matrix.npy").exists():
            return squareform(np.load(given), checks=False)
        found = cosine_distances(self.points)
        return found if self.is_unit else as_euclidean(found)

    def square(self) -> Floats:
        """Return the distances as a full matrix, shape (n, n)."""
        return squareform(self.condensed())

    def for_silhouettes(self) -> DistancesFrom | None:
        """Return what measures from some points to all, or None if they are unit vectors."""
        if (given := self.folder / "matrix.npy").exists():
            return np.load(given, mmap_mode="r").__getitem__
        return None if self.is_unit else partial(_euclidean_from, self.points)


def as_euclidean(halves: Floats) -> Floats:
    """Turn half squared distances, such as cosine distances, into Euclidean ones, in place."""
    return np.sqrt(np.multiply(halves, 2, out=halves), out=halves)


def _euclidean_from(points: Floats, rows: Ints) -> Floats:
    """Return the distances from the `points` in `rows` to all of them, shape (len(rows), n)."""
    from sklearn.metrics import euclidean_distances

    return euclidean_distances(points[rows], points)


def cosine_distances(points: Floats) -> Floats:
    """Compute the cosine distances between unit vectors (n, d), in the order of SciPy's `pdist`.

    The result has shape (n(n − 1)/2,). Each is half the squared Euclidean distance, in double
    precision, so that near ties fall as they do from `pdist`. Other points get that half too.
    """
    points = points.astype(np.float64)
    count, halves = len(points), np.square(points).sum(axis=1) / 2
    distances, filled = np.empty(count * (count - 1) // 2), 0
    for start in range(0, count, _ROWS_AT_ONCE):
        products = points[start : start + _ROWS_AT_ONCE] @ points[start:].T
        for row, found in enumerate(products, start):
            later = halves[row] + halves[row + 1 :] - found[row - start + 1 :]
            distances[filled : filled + len(later)] = later.clip(0)
            filled += len(later)
    return distances

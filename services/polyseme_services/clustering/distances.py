"""The vectors to cluster and their cosine distances, in files that a search's tasks share."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.distance import squareform

from polyseme_services.runtime.arrays import Floats

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class SharedPoints:
    """Unit vectors in a folder, from which every task of a search reads them."""

    folder: Path

    @classmethod
    def saved(cls, folder: Path, points: Floats) -> "SharedPoints":
        """Create `folder`, and save the unit vectors `points`, shape (n, d), in it."""
        folder.mkdir()
        np.save(folder / "points.npy", points)
        return cls(folder)

    @property
    def points(self) -> Floats:
        """The unit vectors, shape (n, d), read from their file at each use."""
        return np.load(self.folder / "points.npy")

    def share_distances(self) -> None:
        """Compute the cosine distances and save them, so that no task computes them again."""
        np.save(self.folder / "distances.npy", self.condensed())

    def condensed(self) -> Floats:
        """Return the cosine distances in the order of SciPy's `pdist`, shape (n(n − 1)/2,).

        They are read from the shared file if it exists, or else computed. The caller may change the
        array.
        """
        shared = self.folder / "distances.npy"
        return np.load(shared) if shared.exists() else cosine_distances(self.points)

    def square(self) -> Floats:
        """Return the cosine distances as a full matrix, shape (n, n)."""
        return squareform(self.condensed())


def cosine_distances(points: Floats) -> Floats:
    """Compute the cosine distances between unit vectors (n, d), in the order of SciPy's `pdist`.

    The result has shape (n(n − 1)/2,). Each is half the squared Euclidean distance, in double
    precision, so that near ties fall as they do from `pdist`.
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

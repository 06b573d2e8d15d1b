"""The words to cluster, and their one matrix of distances."""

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
        folder.mkdir()
        np.save(folder / "points.npy", points)
        return cls(folder)

    @property
    def points(self) -> Floats:
        return np.load(self.folder / "points.npy")

    def share_distances(self) -> None:
        np.save(self.folder / "distances.npy", self.condensed())

    def condensed(self) -> Floats:
        """Cosine distances as in SciPy's `pdist`, for the caller to keep or change."""
        shared = self.folder / "distances.npy"
        return np.load(shared) if shared.exists() else cosine_distances(self.points)

    def square(self) -> Floats:
        return squareform(self.condensed())


def cosine_distances(points: Floats) -> Floats:
    """Condensed, in double precision, where near ties fall as they do from `pdist`."""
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

"""Silhouette, Davies–Bouldin and Caliński–Harabasz, equal to scikit-learn's.

The silhouette of unit vectors is by cosine distance. A point's mean distance to a cluster is then
one less its product with the cluster's centroid, so no matrix of distances is needed. That, and
updating the scores after each merge, is why scikit-learn does not compute them:
`benchmarks/clustering.py` measures the gain. Other points keep a sum of distances to each cluster.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from polyseme_services.runtime.arrays import Floats, Ints, Mask, blocks_of

NOISE = -1
"""The label of a point that is in no cluster."""
MOST_SCORED_POINTS = 15_000
"""Of more points than this, the silhouette is the mean over a fixed sample."""
_PRODUCTS_AT_ONCE = 1 << 23
"""The most entries in a block of inner products with the centroids."""
_ROUNDING = {4: 1e-6, 8: 1e-14}
"""The rounding error of a cosine or a squared distance, by the bytes of a point's numbers."""

DistancesFrom = Callable[[Ints], Floats]
"""Takes the indices of m points, and gives their distances to all n points, shape (m, n)."""


@dataclass(frozen=True)
class ValidityScores:
    """How well a clustering fits its points. Davies–Bouldin is best low, and the others high."""

    silhouette: float
    davies_bouldin: float
    calinski_harabasz: float


def score_clustering(
    points: Floats, labels: Ints, distances: DistancesFrom | None = None
) -> ValidityScores | None:
    """Compute the three validity scores of `points` (n, d) with the cluster `labels` (n,).

    They are unit vectors, unless `distances` is given for the silhouette.

    Discarding words must not pay. So the noise counts as one more cluster, and each of its words
    has the worst silhouette, −1. The result is None if there are fewer than two real clusters, or
    if every point is alone.
    """
    names, numbered = np.unique(labels, return_inverse=True)
    if len(names) - (NOISE in names) < 2 or len(names) == len(points):
        return None
    return Partition(points, numbered, distances).scores(labels == NOISE)


def centroids(points: Floats, labels: Ints) -> Floats:
    """Return the mean of each cluster's points, in their type, shape (clusters, d).

    `points` has shape (n, d), and `labels` (n,) run from 0 without a gap.
    """
    return (_membership(labels) @ points / np.bincount(labels)[:, None]).astype(points.dtype)


def _membership(labels: Ints) -> csr_array:
    """Return a matrix of shape (clusters, n), with a 1 for each point in the row of its label."""
    return csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))


class Partition:
    """A clustering whose validity scores stay current as clusters merge.

    A merge updates only what it can have changed.
    """

    def __init__(self, points: Floats, labels: Ints, distances: DistancesFrom | None) -> None:
        """Compute what the scores need, for `points` (n, d) and their `labels` (n,).

        They are unit vectors, unless `distances` is given. `_sums` then holds each cluster's sum of
        distances to each scored point, and the sample shrinks so as to measure no more pairs.

        The labels must run from 0 without a gap. Each point gets its distance to its centroid
        (`_radii`), its nearest other cluster (`_next`) and its silhouette, the last two only if it
        is in a sample of `MOST_SCORED_POINTS`. Each cluster gets its mean radius (`_spreads`), its
        largest Davies–Bouldin ratio (`_overlaps`), and the cluster that gives that (`_rivals`).
        """
        self._points, self.labels = points, labels.copy()
        self._sizes, self._means = np.bincount(labels), centroids(points, labels)
        self._squares = np.square(self._means).sum(axis=1)
        self._total = np.square(points - points.mean(axis=0)).sum(dtype=float)
        self._radii = np.linalg.norm(points - self._means[labels], axis=1).astype(float)
        self._spreads = np.bincount(labels, self._radii) / self._sizes
        self._silhouettes, self._next = np.zeros(len(points)), np.full(len(points), -1)
        self._overlaps, self._rivals = np.zeros(len(self)), np.zeros(len(self), np.intp)
        self._rounding = _ROUNDING[points.itemsize]
        most = MOST_SCORED_POINTS**2 // len(points) if distances else MOST_SCORED_POINTS
        self._scored = np.random.default_rng(0).permutation(len(points)) < most
        self._sums = np.empty((len(self), self._scored.sum() if distances else 0), np.float32)
        if distances:
            self._columns, members = self._scored.cumsum() - 1, _membership(labels)
            for block in _blocks(np.flatnonzero(self._scored), len(points)):
                self._sums[:, self._columns[block]] = members @ distances(block).T
        self._update_silhouettes(np.flatnonzero(self._scored))
        self._update_overlaps(np.arange(len(self)))

    def __len__(self) -> int:
        """Return the current number of clusters."""
        return len(self._sizes)

    def scores(self, is_noise: Mask | bool = False) -> ValidityScores:
        """Return the silhouette, Davies–Bouldin and Caliński–Harabasz of the current clusters.

        The points that the mask `is_noise`, shape (n,), marks get a silhouette of −1. As in
        scikit-learn, Caliński–Harabasz is 1 if the clusters have no spread.
        """
        points, clusters = len(self._points), len(self)
        within = np.square(self._radii).sum()
        ratio = (self._total - within) / (clusters - 1) * (points - clusters)
        return ValidityScores(
            float(np.where(is_noise, -1, self._silhouettes)[self._scored].mean()),
            float(self._overlaps.mean()),
            float(ratio / within) if within > self._rounding**2 else 1.0,
        )

    def merge(self, first: int, second: int) -> None:
        """Merge the clusters of the points `first` and `second`, and update the scores' terms.

        The merged cluster keeps the lower number, and the last cluster takes the one that falls
        free.
        """
        kept, freed = sorted(self.labels[[first, second]])
        last = len(self) - 1
        # The merged centroid lies between the two, so it is nearer to no point than both were.
        stale_points, stale_clusters = (
            (numbers == kept) | (numbers == freed) for numbers in (self._next, self._rivals)
        )
        self.labels[self.labels == freed] = kept
        members = np.flatnonzero(self.labels == kept)
        mean = self._points[members].mean(axis=0, dtype=float)
        self._radii[members] = np.linalg.norm(self._points[members] - mean, axis=1)
        self._sizes[kept], self._spreads[kept] = len(members), self._radii[members].mean()
        self._means[kept], self._squares[kept] = mean, mean @ mean
        self._sums[kept] += self._sums[freed]
        stale_points[members] = stale_clusters[kept] = True

        for numbers in (self.labels, self._next, self._rivals):
            numbers[numbers == last] = freed
        for name in ("_sizes", "_means", "_squares", "_spreads", "_overlaps", "_rivals", "_sums"):
            setattr(self, name, _swap_remove(getattr(self, name), freed))
        self._update_silhouettes(np.flatnonzero(stale_points & self._scored))
        self._update_overlaps(np.flatnonzero(_swap_remove(stale_clusters, freed)))

    def _update_silhouettes(self, points: Ints) -> None:
        """Recompute the nearest other cluster and the silhouette of the points with these indices.

        The silhouette is (b − a) / max(a, b), where a is the mean distance to the rest of the
        point's own cluster, and b that to the nearest other. It is 0 for a point that is alone.
        """
        for block in _blocks(points, len(self)):
            away, own = self._mean_distances(block), self.labels[block]
            places, sizes = np.arange(len(block)), self._sizes[own]
            inside = sizes * away[places, own] / np.maximum(sizes - 1, 1)
            away[places, own] = np.inf
            self._next[block] = away.argmin(axis=1)
            outside = away[places, self._next[block]]
            larger = np.maximum(inside, outside)
            defined = (sizes > 1) & (larger > self._rounding)
            self._silhouettes[block] = defined * (outside - inside) / larger.clip(self._rounding)

    def _mean_distances(self, points: Ints) -> Floats:
        """Return the mean distance from each of m points to each cluster, shape (m, clusters)."""
        if self._sums.size:
            return self._sums[:, self._columns[points]].T / self._sizes
        cosines = self._points[points] @ self._means.T
        return np.subtract(1, cosines, out=cosines)

    def _update_overlaps(self, clusters: Ints) -> None:
        """Recompute the largest Davies–Bouldin ratio of these clusters, and which rival gives it.

        The ratio of two clusters is the sum of their spreads over the distance between their
        centroids, or 0 if those coincide. Any other cluster whose largest ratio is now with one of
        these is updated too.
        """
        spreads = self._spreads.astype(self._points.dtype)
        for block in _blocks(clusters, len(self)):
            squares = self._means[block] @ self._means.T
            squares *= -2
            squares += self._squares + self._squares[block, None]
            squares[squares < self._rounding] = np.inf
            squares[np.arange(len(block)), block] = np.inf
            overlaps = (spreads + spreads[block, None]) / np.sqrt(squares)
            # The ratio is symmetric, so these may also have become the rivals of others.
            closer = np.flatnonzero(overlaps.max(axis=0) > self._overlaps)
            self._rivals[closer] = block[overlaps[:, closer].argmax(axis=0)]
            self._overlaps[closer] = overlaps[:, closer].max(axis=0)
            self._rivals[block], self._overlaps[block] = overlaps.argmax(1), overlaps.max(1)


def _swap_remove(values: Any, place: int) -> Any:
    """Remove the item at `place` by moving the last one there, and return the shorter view."""
    values[place] = values[-1]
    return values[:-1]


def _blocks(rows: Ints, columns: int) -> list[Ints]:
    """Split `rows` into blocks, so that a matrix of a block by `columns` stays small."""
    return blocks_of(rows, max(_PRODUCTS_AT_ONCE // columns, 1))

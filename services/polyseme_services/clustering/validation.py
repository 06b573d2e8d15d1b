"""Silhouette, Davies–Bouldin and Caliński–Harabasz of unit vectors, equal to scikit-learn's.

The silhouette is by cosine distance. A point's mean distance to a cluster is then one less its
product with the cluster's centroid, so no matrix of distances is needed. That, and updating the
scores after each merge, is why scikit-learn does not compute them: `benchmarks/clustering.py`
measures the gain.
"""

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
_ROUNDING = 1e-6
"""The rounding error of a cosine, or of a squared distance, in single precision."""


@dataclass(frozen=True)
class ValidityScores:
    """How well a clustering fits its points. Davies–Bouldin is best low, and the others high."""

    silhouette: float
    davies_bouldin: float
    calinski_harabasz: float


def score_clustering(points: Floats, labels: Ints) -> ValidityScores | None:
    """Compute the three validity scores of unit vectors (n, d) with the cluster `labels` (n,).

    Discarding words must not pay. So the noise counts as one more cluster, and each of its words
    has the worst silhouette, −1. The result is None if there are fewer than two real clusters, or
    if every point is alone.
    """
    names, numbered = np.unique(labels, return_inverse=True)
    if len(names) - (NOISE in names) < 2 or len(names) == len(points):
        return None
    return Partition(points, numbered).scores(labels == NOISE)


def centroids(points: Floats, labels: Ints) -> Floats:
    """Return the mean of each cluster's points, as float32 of shape (clusters, d).

    `points` has shape (n, d), and `labels` (n,) run from 0 without a gap.
    """
    sizes = np.bincount(labels)
    members = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    return (members @ points / sizes[:, None]).astype(np.float32)


class Partition:
    """A clustering of unit vectors whose validity scores stay current as clusters merge.

    A merge updates only what it can have changed.
    """

    def __init__(self, points: Floats, labels: Ints) -> None:
        """Compute what the scores need, for unit vectors (n, d) and their `labels` (n,).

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
        self._scored = np.random.default_rng(0).permutation(len(points)) < MOST_SCORED_POINTS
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
            float(ratio / within) if within > _ROUNDING**2 else 1.0,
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
        stale_points[members] = stale_clusters[kept] = True

        for numbers in (self.labels, self._next, self._rivals):
            numbers[numbers == last] = freed
        for name in ("_sizes", "_means", "_squares", "_spreads", "_overlaps", "_rivals"):
            setattr(self, name, _swap_remove(getattr(self, name), freed))
        self._update_silhouettes(np.flatnonzero(stale_points & self._scored))
        self._update_overlaps(np.flatnonzero(_swap_remove(stale_clusters, freed)))

    def _update_silhouettes(self, points: Ints) -> None:
        """Recompute the nearest other cluster and the silhouette of the points with these indices.

        The silhouette is (b − a) / max(a, b), where a is the mean cosine distance to the rest of
        the point's own cluster, and b that to the nearest other. It is 0 for a point that is alone.
        """
        for block in _blocks(points, len(self)):
            cosines, own = self._points[block] @ self._means.T, self.labels[block]
            places, sizes = np.arange(len(block)), self._sizes[own]
            inside = sizes * (1 - cosines[places, own]) / np.maximum(sizes - 1, 1)
            cosines[places, own] = -np.inf
            self._next[block] = cosines.argmax(axis=1)
            outside = 1 - cosines[places, self._next[block]]
            larger = np.maximum(inside, outside)
            defined = (sizes > 1) & (larger > _ROUNDING)
            self._silhouettes[block] = defined * (outside - inside) / larger.clip(_ROUNDING)

    def _update_overlaps(self, clusters: Ints) -> None:
        """Recompute the largest Davies–Bouldin ratio of these clusters, and which rival gives it.

        The ratio of two clusters is the sum of their spreads over the distance between their
        centroids, or 0 if those coincide. Any other cluster whose largest ratio is now with one of
        these is updated too.
        """
        spreads = self._spreads.astype(np.float32)
        for block in _blocks(clusters, len(self)):
            squares = self._means[block] @ self._means.T
            squares *= -2
            squares += self._squares + self._squares[block, None]
            squares[squares < _ROUNDING] = np.inf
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

"""Silhouette, Davies–Bouldin and Caliński–Harabasz of unit vectors, equal to scikit-learn's.

The silhouette is by cosine distance. A point's mean distance to a cluster is then one less its
product with the cluster's centroid, so no matrix of distances is needed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from polyseme_services.runtime.arrays import Floats, Ints, Mask

NOISE = -1
MOST_SCORED_POINTS = 15_000
_PRODUCTS_AT_ONCE = 1 << 23
_ROUNDING = 1e-6  # Of a cosine, or of a squared distance, in single precision.


@dataclass(frozen=True)
class ValidityScores:
    silhouette: float
    davies_bouldin: float
    calinski_harabasz: float


def score_clustering(points: Floats, labels: Ints) -> ValidityScores | None:
    """None without two clusters.

    Discarding words must not pay. So the noise counts as one more cluster, and each of its words
    has the worst silhouette there is.
    """
    names, numbered = np.unique(labels, return_inverse=True)
    if len(names) - (NOISE in names) < 2 or len(names) == len(points):
        return None
    return Partition(points, numbered).scores(labels == NOISE)


def centroids(points: Floats, labels: Ints) -> Floats:
    """`labels` run from 0 without a gap."""
    sizes = np.bincount(labels)
    members = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    return (members @ points / sizes[:, None]).astype(np.float32)


class Partition:
    """Clusters that can be merged. A merge updates only what it can have changed."""

    def __init__(self, points: Floats, labels: Ints) -> None:
        """`labels` run from 0 without a gap. Of very many points, a sample has silhouettes."""
        self._points, self.labels = points, labels.copy()
        self._sizes, self._means = np.bincount(labels), centroids(points, labels)
        self._squares = np.square(self._means).sum(axis=1)
        self._total = np.square(points - points.mean(axis=0)).sum(dtype=float)
        self._radii = np.linalg.norm(points - self._means[labels], axis=1).astype(float)
        self._spreads = np.bincount(labels, self._radii) / self._sizes
        # For each point, its nearest other cluster; for each cluster, the one most like it.
        self._silhouettes, self._next = np.zeros(len(points)), np.full(len(points), -1)
        self._likeness, self._rivals = np.zeros(len(self)), np.zeros(len(self), np.intp)
        self._scored = np.random.default_rng(0).permutation(len(points)) < MOST_SCORED_POINTS
        self._update_points(np.flatnonzero(self._scored))
        self._update_clusters(np.arange(len(self)))

    def __len__(self) -> int:
        return len(self._sizes)

    def scores(self, is_noise: Mask | bool = False) -> ValidityScores:
        points, clusters = len(self._points), len(self)
        within = np.square(self._radii).sum()
        ratio = (self._total - within) / (clusters - 1) * (points - clusters)
        return ValidityScores(
            float(np.where(is_noise, -1, self._silhouettes)[self._scored].mean()),
            float(self._likeness.mean()),
            float(ratio / within) if within > _ROUNDING**2 else 1.0,
        )

    def merge(self, first: int, second: int) -> None:
        """The clusters of these two points. The last cluster takes the number that falls free."""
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
        by_cluster = ("_sizes", "_means", "_squares", "_spreads", "_likeness", "_rivals")
        for name in by_cluster:
            setattr(self, name, _without(getattr(self, name), freed))
        self._update_points(np.flatnonzero(stale_points & self._scored))
        self._update_clusters(np.flatnonzero(_without(stale_clusters, freed)))

    def _update_points(self, points: Ints) -> None:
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

    def _update_clusters(self, clusters: Ints) -> None:
        spreads = self._spreads.astype(np.float32)
        for block in _blocks(clusters, len(self)):
            squares = self._means[block] @ self._means.T
            squares *= -2
            squares += self._squares + self._squares[block, None]
            squares[squares < _ROUNDING] = np.inf
            squares[np.arange(len(block)), block] = np.inf
            likeness = (spreads + spreads[block, None]) / np.sqrt(squares)
            # Likeness is mutual, so these may also have become the rivals of others.
            closer = np.flatnonzero(likeness.max(axis=0) > self._likeness)
            self._rivals[closer] = block[likeness[:, closer].argmax(axis=0)]
            self._likeness[closer] = likeness[:, closer].max(axis=0)
            self._rivals[block], self._likeness[block] = likeness.argmax(1), likeness.max(1)


def _without(values: Any, place: int) -> Any:
    values[place] = values[-1]
    return values[:-1]


def _blocks(rows: Ints, columns: int) -> Iterator[Ints]:
    step = max(_PRODUCTS_AT_ONCE // columns, 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))

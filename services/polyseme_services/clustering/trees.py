"""Agglomerative clustering: one tree, and the scores of any number of its cuts."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from polyseme_services.clustering.distances import as_euclidean
from polyseme_services.clustering.validation import DistancesFrom, Partition, ValidityScores
from polyseme_services.runtime.arrays import Floats, Ints

LINKAGES = ("ward", "average", "complete", "single")
_MOST_INCREMENTAL_MERGES = 200
"""Updating the scores through this many merges takes about as long as computing them afresh."""


def grow_tree(distances: Floats, method: str, is_cosine: bool = True) -> Floats:
    """Build the tree of agglomerative clustering with the linkage `method`.

    `distances` between n points are condensed, and may be overwritten. `is_cosine` says that they
    are those of unit vectors. The result is SciPy's linkage matrix, shape (n − 1, 4).
    """
    if method == "ward" and is_cosine:  # That is defined for Euclidean distance.
        distances = as_euclidean(distances)
    return linkage(distances, method)


def cut(tree: Floats, clusters: int) -> Ints:
    """Cut a linkage matrix into exactly so many `clusters`, even where merges tie in height.

    The result holds each point's label from 0, shape (n,).
    """
    return _labels_after_merges(_merge_representatives(tree), clusters)


def score_cuts(
    points: Floats, tree: Floats, counts: Sequence[int], distances: DistancesFrom | None = None
) -> Iterator[tuple[int, ValidityScores]]:
    """Yield each number of clusters in `counts`, largest first, with the scores of that cut.

    `tree` is the linkage matrix of `points` (n, d), which are unit vectors unless `distances` is
    given. From one cut to a near one, the scores are updated merge by merge.
    """
    joined, partition = _merge_representatives(tree), None
    for count in sorted(counts, reverse=True):
        if partition is None or len(partition) - count > _MOST_INCREMENTAL_MERGES:
            partition = Partition(points, _labels_after_merges(joined, count), distances)
        while len(partition) > count:
            partition.merge(*joined[len(points) - len(partition)])
        yield count, partition.scores()


def _merge_representatives(tree: Floats) -> Ints:
    """Return, for each merge of a linkage matrix, one point of each side, shape (n − 1, 2)."""
    children, member = tree[:, :2].astype(np.intp), list(range(len(tree) + 1))
    for first in children[:, 0].tolist():
        member.append(member[first])
    return np.array(member)[children]


def _labels_after_merges(joined: Ints, clusters: int) -> Ints:
    """Label the n points from 0, after as many merges as leave so many `clusters`.

    `joined` holds a point of each side of every merge, in order, shape (n − 1, 2).
    """
    points = len(joined) + 1
    edges = joined[: points - clusters]
    graph = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(points, points))
    return connected_components(graph, directed=False)[1].astype(np.intp)

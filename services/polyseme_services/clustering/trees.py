"""Agglomerative clustering: one tree, and the scores of any number of its cuts."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from polyseme_services.clustering.validation import Partition, ValidityScores
from polyseme_services.runtime.arrays import Floats, Ints

LINKAGES = ("ward", "average", "complete", "single")
_MERGES_IN_A_FRESH_START = 200  # Either takes about as long.


def grow_tree(distances: Floats, method: str) -> Floats:
    """SciPy's linkage matrix. It overwrites the cosine `distances`."""
    if method == "ward":  # That is defined for Euclidean distance.
        np.sqrt(np.multiply(distances, 2, out=distances), out=distances)
    return linkage(distances, method)


def cut(tree: Floats, clusters: int) -> Ints:
    """Exactly so many, also where merges tie."""
    return _labels(_joined_points(tree), clusters)


def score_cuts(
    points: Floats, tree: Floats, counts: Sequence[int]
) -> Iterator[tuple[int, ValidityScores]]:
    """From the most clusters to the fewest."""
    joined, partition = _joined_points(tree), None
    for count in sorted(counts, reverse=True):
        if partition is None or len(partition) - count > _MERGES_IN_A_FRESH_START:
            partition = Partition(points, _labels(joined, count))
        while len(partition) > count:
            partition.merge(*joined[len(points) - len(partition)])
        yield count, partition.scores()


def _joined_points(tree: Floats) -> Ints:
    """For each merge, a point of each side."""
    children, member = tree[:, :2].astype(np.intp), list(range(len(tree) + 1))
    for first in children[:, 0].tolist():
        member.append(member[first])
    return np.array(member)[children]


def _labels(joined: Ints, clusters: int) -> Ints:
    points = len(joined) + 1
    edges = joined[: points - clusters]
    graph = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(points, points))
    return connected_components(graph, directed=False)[1].astype(np.intp)

"""A map of tens of thousands of words in seconds, where UMAP takes minutes.

Words are put into small groups. t-SNE places the groups, and each word lies around its group.
"""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE

from polyseme_services.clustering.drawing.projection import MOST_WORDS_FOR_PCA, principal_plane
from polyseme_services.clustering.trees import cut
from polyseme_services.clustering.validation import centroids
from polyseme_services.runtime.arrays import Floats, Ints

_MOST_BROAD_CLUSTERS = 12
_MOST_GROUPS = 1_000
_WORDS_IN_A_GROUP = 10
_ADJACENT_GROUPS = 4
"""A group's disc is scaled by the mean distance to this many of the nearest groups."""


def atlas(points: Floats) -> tuple[Floats, Ints]:
    """Lay out words on a map, and divide them into a few broad clusters.

    k-means puts the centred vectors into small groups, t-SNE places the groups' centres, and each
    group's words fill a disc around its place. A few words are placed by PCA alone.

    Args:
        points: Unit vectors, shape (n, d).

    Returns:
        The places in the unit square, shape (n, 2), and each word's cluster from 0, shape (n,).
    """
    points = points - points.mean(axis=0)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    if len(points) <= MOST_WORDS_FOR_PCA:
        return _in_unit_square(principal_plane(points)), _broad_clusters(points)
    count = min(len(points) // _WORDS_IN_A_GROUP, _MOST_GROUPS)
    found = KMeans(count, init="random", n_init=1, max_iter=6, random_state=0).fit_predict(points)
    groups = np.unique(found, return_inverse=True)[1]
    centres = centroids(points, groups)
    if len(centres) <= _ADJACENT_GROUPS:  # Nearly all the vectors are the same.
        return _in_unit_square(principal_plane(points)), groups
    perplexity = min(20, len(centres) / 4)
    sites = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(centres)
    room = KDTree(sites).query(sites, _ADJACENT_GROUPS + 1)[0][:, 1:].mean(axis=1)
    places = sites[groups]
    ends = np.bincount(groups).cumsum()
    for group, members in enumerate(np.split(np.argsort(groups), ends[:-1])):
        places[members] += room[group] * _in_a_disc(points[members])
    return _in_unit_square(places), _broad_clusters(centres)[groups]


def _broad_clusters(points: Floats) -> Ints:
    """Label `points` (n, d) from 0 by Ward's linkage: a cluster for every five, up to twelve."""
    count = min(_MOST_BROAD_CLUSTERS, max(len(points) // 5, 1))
    return np.unique(cut(linkage(points, "ward"), count), return_inverse=True)[1]


def _in_a_disc(points: Floats) -> Floats:
    """Place `points` (n, d) in a disc of radius 0.6 around the origin, shape (n, 2).

    Each keeps its direction in the plane of their first two principal components. Their distances
    from the centre keep their order, but are respaced to cover the disc evenly.
    """
    places = principal_plane(points)
    angles = np.arctan2(places[:, 1], places[:, 0])
    radii = 0.6 * np.sqrt(np.argsort(np.argsort(np.hypot(*places.T))) / len(places))
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _in_unit_square(places: Floats) -> Floats:
    """Centre and scale `places` (n, 2) to fit the unit square, keeping their proportions."""
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    return 0.5 + (places - middle) / (np.ptp(places, axis=0).max() or 1)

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

_CLUSTERS = 12
_MOST_GROUPS, _WORDS_IN_A_GROUP = 1_000, 10
_ADJACENT = 4


def atlas(points: Floats) -> tuple[Floats, Ints]:
    """For unit vectors, their places in the unit square, and a few broad clusters from 0."""
    points = points - points.mean(axis=0)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    if len(points) <= MOST_WORDS_FOR_PCA:
        return _in_unit_square(principal_plane(points)), _broad_clusters(points)
    count = min(len(points) // _WORDS_IN_A_GROUP, _MOST_GROUPS)
    found = KMeans(count, init="random", n_init=1, max_iter=6, random_state=0).fit_predict(points)
    groups = np.unique(found, return_inverse=True)[1]
    centres = centroids(points, groups)
    if len(centres) <= _ADJACENT:  # Nearly all the vectors are the same.
        return _in_unit_square(principal_plane(points)), groups
    perplexity = min(20, len(centres) / 4)
    sites = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(centres)
    room = KDTree(sites).query(sites, _ADJACENT + 1)[0][:, 1:].mean(axis=1)
    places = sites[groups]
    for group, members in enumerate(
        np.split(np.argsort(groups), np.bincount(groups).cumsum()[:-1])
    ):
        places[members] += room[group] * _in_a_disc(points[members])
    return _in_unit_square(places), _broad_clusters(centres)[groups]


def _broad_clusters(points: Floats) -> Ints:
    count = min(_CLUSTERS, max(len(points) // 5, 1))
    return np.unique(cut(linkage(points, "ward"), count), return_inverse=True)[1]


def _in_a_disc(points: Floats) -> Floats:
    """In the directions of their two principal components, and spread evenly outwards."""
    places = principal_plane(points)
    angles = np.arctan2(places[:, 1], places[:, 0])
    radii = 0.6 * np.sqrt(np.argsort(np.argsort(np.hypot(*places.T))) / len(places))
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _in_unit_square(places: Floats) -> Floats:
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    return 0.5 + (places - middle) / (np.ptp(places, axis=0).max() or 1)

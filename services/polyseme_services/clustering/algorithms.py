"""The clustering algorithms that build no tree, each from its library."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polyseme_services.clustering.distances import SharedPoints, as_euclidean
from polyseme_services.clustering.trees import LINKAGES
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.libraries import missing_library

FIND_OWN_COUNT = ("hdbscan", "tomato")
"""The algorithms that find their own number of clusters."""
NEED_DISTANCES = (*LINKAGES, "kmedoids", "spectral", *FIND_OWN_COUNT)
"""The algorithms that read the matrix of all distances."""

_MOST_POINTS_FOR_KMEANS_PLUS_PLUS = 15_000
"""k-means++ passes over the points once for each cluster, which is too slow beyond this."""
_MOST_SEPARATE_GROUPS = 100
"""So few clusters cost k-means++ little, however many points there are."""
_MOST_WORK_FOR_RESTARTS = 100_000
"""The largest product of points and clusters for which k-means is started several times."""
_SPECTRAL_NEIGHBOURS = 10
"""The number of neighbours to which spectral clustering's graph joins each point."""
_OPTIONAL_LIBRARIES = {"kmedoids": "kmedoids", "hdbscan": "hdbscan", "tomato": "gudhi"}
"""The library of each algorithm that an installation may lack."""


@dataclass(frozen=True)
class ClusteringSetting:
    """One way to cluster: an algorithm, its number of clusters if it is given one, and options."""

    algorithm: str
    clusters: int | None = None
    options: dict[str, Any] = field(default_factory=dict)


def fit(setting: ClusteringSetting, shared: SharedPoints, seed: int) -> Ints:
    """Cluster the shared points as `setting` says, with an algorithm that builds no tree.

    The result holds each point's label, shape (n,), with −1 for noise.
    """
    # The libraries warn of duplicates and of slow convergence. The scores show what came of it.
    with warnings.catch_warnings(action="ignore"):
        found = _FITS[setting.algorithm](shared, setting.clusters, seed, **setting.options)
    return np.asarray(found).astype(np.intp)


def missing_algorithms(algorithms: Iterable[str]) -> dict[str, str]:
    """Map each of `algorithms` whose library is not installed to a message that says so."""
    return {
        name: message
        for name in algorithms
        if name in _OPTIONAL_LIBRARIES
        and (message := missing_library(_OPTIONAL_LIBRARIES[name], name))
    }


def bytes_needed(algorithm: str, points: int, dimensions: int, clusters: int) -> int:
    """Estimate the memory that `algorithm` needs for these numbers of points and clusters.

    It counts copies of the points, the matrix of distances if the algorithm reads it, and each
    point's value for every cluster if the algorithm keeps one.
    """
    for_a_pair = 10 if algorithm in LINKAGES else 40 * (algorithm in NEED_DISTANCES)
    for_a_cluster = 64 * (algorithm in ("gmm", "spectral"))
    return points * (32 * dimensions + for_a_pair * points + for_a_cluster * clusters)


def _kmeans_starts(shared: SharedPoints, points: int, clusters: int) -> dict[str, Any]:
    """Choose scikit-learn's `init` and `n_init`: k-means++ and ten starts, unless too slow.

    Points other than unit vectors often lie in a few groups far apart, which a random start misses.
    """
    is_quick = points <= _MOST_POINTS_FOR_KMEANS_PLUS_PLUS
    is_quick |= not shared.is_unit and clusters <= _MOST_SEPARATE_GROUPS
    restarts = 10 if points * clusters <= _MOST_WORK_FOR_RESTARTS else 1
    return {"init": "k-means++" if is_quick else "random", "n_init": restarts}


def _kmeans(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    """Return each point's label from scikit-learn's k-means with so many `clusters`."""
    from sklearn.cluster import KMeans

    points = shared.points
    means = KMeans(clusters, **_kmeans_starts(shared, len(points), clusters), random_state=seed)
    return means.fit_predict(points)


def _minibatch(shared: SharedPoints, clusters: int, seed: int, batch_size: int = 4096) -> Ints:
    """Return each point's label from five passes of scikit-learn's mini-batch k-means."""
    from sklearn.cluster import MiniBatchKMeans

    points = shared.points
    return MiniBatchKMeans(
        clusters,
        **_kmeans_starts(shared, len(points), clusters),
        max_iter=5,
        batch_size=batch_size,
        reassignment_ratio=0,  # Small clusters of words are real ones.
        random_state=seed,
    ).fit_predict(points)


def _kmedoids(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    """Return each point's label from k-medoids (FasterPAM) on the shared distances."""
    from kmedoids import fasterpam

    return fasterpam(shared.square(), clusters, random_state=seed, n_cpu=1).labels


def _gmm(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    """Return each point's label from a mixture of `clusters` Gaussians of diagonal covariance."""
    from sklearn.mixture import GaussianMixture

    # Few clusters have enough words to estimate a full covariance.
    mixture = GaussianMixture(clusters, covariance_type="diag", random_state=seed)
    return mixture.fit_predict(shared.points.astype(np.float64))


def _spectral(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    """Return each point's label from spectral clustering of the nearest-neighbour graph."""
    from sklearn.cluster import SpectralClustering

    distances = shared.square()
    return SpectralClustering(
        clusters,
        affinity="precomputed_nearest_neighbors",
        n_neighbors=min(_SPECTRAL_NEIGHBOURS, (len(distances) + 1) // 2),
        assign_labels="cluster_qr",
        random_state=seed,
    ).fit_predict(distances)


def _hdbscan(shared: SharedPoints, _: None, __: int, **options: int) -> Ints:
    """Return each point's label from HDBSCAN on the shared distances, with −1 for noise.

    `options` go to the library. It takes neither a number of clusters nor a seed, so those two
    arguments are ignored.
    """
    from hdbscan import HDBSCAN

    return HDBSCAN(metric="precomputed", **options).fit_predict(shared.square())


def _tomato(
    shared: SharedPoints, clusters: int | None, _: int, density: str, neighbours: int
) -> Ints:
    """Return each point's label from GUDHI's ToMATo, which clusters around peaks of density.

    Args:
        shared: The points. Unit vectors too are compared by Euclidean distance here.
        clusters: The number of clusters to merge down to if the graph allows it, or None.
        _: The seed, which is not needed.
        density: The estimate of density: "DTM", "logDTM", "KDE" or "logKDE".
        neighbours: The number of neighbours to which the graph joins each point.
    """
    from gudhi.clustering.tomato import Tomato

    distances, weights = as_euclidean(shared.square()) if shared.is_unit else shared.square(), None
    if density.endswith("KDE"):
        # GUDHI's own, a Gaussian of width 1, would find all the distances again.
        weights = np.exp(-np.square(distances) / 2).mean(axis=1)
        weights, density = np.log(weights) if density == "logKDE" else weights, "manual"
    tomato = Tomato(density_type=density, metric="precomputed", k=neighbours)
    tomato.fit(distances, weights=weights)
    # It can only merge its peaks, and only within a component of its graph.
    if clusters and len(tomato.max_weight_per_cc_) <= clusters <= tomato.n_leaves_:
        tomato.n_clusters_ = clusters
    return tomato.labels_


_FITS: dict[str, Callable[..., Ints]] = {
    "kmeans": _kmeans,
    "minibatch": _minibatch,
    "kmedoids": _kmedoids,
    "gmm": _gmm,
    "spectral": _spectral,
    "hdbscan": _hdbscan,
    "tomato": _tomato,
}

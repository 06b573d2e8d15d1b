"""The algorithms that build no tree, each from its library, under cosine geometry."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polyseme_services.clustering.distances import SharedPoints
from polyseme_services.clustering.trees import LINKAGES
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.libraries import missing_library

FIND_OWN_COUNT = ("hdbscan", "tomato")
"""These find their own number of clusters."""
NEED_DISTANCES = (*LINKAGES, "kmedoids", "spectral", *FIND_OWN_COUNT)

_MOST_FOR_CAREFUL_START = 15_000  # k-means++ passes over the points once for each cluster.
_MOST_FOR_RESTARTS = 100_000  # Points × clusters.
_SPECTRAL_NEIGHBOURS = 10
_OPTIONAL_LIBRARIES = {"kmedoids": "kmedoids", "hdbscan": "hdbscan", "tomato": "gudhi"}


@dataclass(frozen=True)
class ClusteringSetting:
    algorithm: str
    clusters: int | None = None
    options: dict[str, Any] = field(default_factory=dict)


def fit(setting: ClusteringSetting, shared: SharedPoints, seed: int) -> Ints:
    """A label for each point, and -1 for noise."""
    # The libraries warn of duplicates and of slow convergence. The scores show what came of it.
    with warnings.catch_warnings(action="ignore"):
        found = _FITS[setting.algorithm](shared, setting.clusters, seed, **setting.options)
    return np.asarray(found).astype(np.intp)


def missing_algorithms(algorithms: Iterable[str]) -> dict[str, str]:
    """The algorithms whose library is not installed, each with a message that says so."""
    return {
        name: message
        for name in algorithms
        if name in _OPTIONAL_LIBRARIES
        and (message := missing_library(_OPTIONAL_LIBRARIES[name], name))
    }


def bytes_needed(algorithm: str, points: int, dimensions: int, clusters: int) -> int:
    """Copies of the points and the distances, and each point's value for every cluster."""
    for_a_pair = 10 if algorithm in LINKAGES else 40 * (algorithm in NEED_DISTANCES)
    for_a_cluster = 64 * (algorithm in ("gmm", "spectral"))
    return points * (32 * dimensions + for_a_pair * points + for_a_cluster * clusters)


def _start(points: int) -> str:
    return "k-means++" if points <= _MOST_FOR_CAREFUL_START else "random"


def _restarts(points: Floats, clusters: int) -> int:
    return 10 if len(points) * clusters <= _MOST_FOR_RESTARTS else 1


def _kmeans(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    from sklearn.cluster import KMeans

    points = shared.points
    starts = _restarts(points, clusters)
    means = KMeans(clusters, init=_start(len(points)), n_init=starts, random_state=seed)
    return means.fit_predict(points)


def _minibatch(shared: SharedPoints, clusters: int, seed: int, batch_size: int = 4096) -> Ints:
    from sklearn.cluster import MiniBatchKMeans

    points = shared.points
    return MiniBatchKMeans(
        clusters,
        init=_start(len(points)),
        n_init=_restarts(points, clusters),
        max_iter=5,
        batch_size=batch_size,
        reassignment_ratio=0,  # Small clusters of words are real ones.
        random_state=seed,
    ).fit_predict(points)


def _kmedoids(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    from kmedoids import fasterpam

    return fasterpam(shared.square(), clusters, random_state=seed, n_cpu=1).labels


def _gmm(shared: SharedPoints, clusters: int, seed: int) -> Ints:
    from sklearn.mixture import GaussianMixture

    # Few clusters have enough words to estimate a full covariance.
    mixture = GaussianMixture(clusters, covariance_type="diag", random_state=seed)
    return mixture.fit_predict(shared.points.astype(np.float64))


def _spectral(shared: SharedPoints, clusters: int, seed: int) -> Ints:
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
    from hdbscan import HDBSCAN

    return HDBSCAN(metric="precomputed", **options).fit_predict(shared.square())


def _tomato(
    shared: SharedPoints, clusters: int | None, _: int, density: str, neighbours: int
) -> Ints:
    from gudhi.clustering.tomato import Tomato

    distances, weights = np.sqrt(2 * shared.square()), None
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

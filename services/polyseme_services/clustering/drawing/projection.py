"""Unit vectors in two or three dimensions."""

import threading

import numpy as np

from polyseme_services.runtime.arrays import Floats

MOST_WORDS_FOR_PCA = 500
FEWEST_WORDS_FOR_UMAP = 10
_UMAP_NEIGHBOURS = 15


def default_method(words: int) -> str:
    """UMAP invents shapes in a few words, and PCA crowds many into one blot."""
    return "pca" if words <= MOST_WORDS_FOR_PCA else "umap"


def project(points: Floats, method: str, dimensions: int = 2, seed: int = 0) -> Floats:
    if method == "pca":
        from sklearn.decomposition import PCA

        found = PCA(min(dimensions, *points.shape), random_state=seed).fit_transform(points)
        return np.pad(found, [(0, 0), (0, dimensions - found.shape[1])])
    from tqdm import tqdm
    from umap import UMAP

    tqdm.set_lock(threading.RLock())  # Its own lock is a semaphore, which an ended task leaks.
    return UMAP(
        min(_UMAP_NEIGHBOURS, len(points) - 1),
        dimensions,
        metric="cosine",
        random_state=seed,
        n_jobs=1,
        compatibility_layout=False,
    ).fit_transform(points.copy())  # Ray hands out read-only arrays.


def principal_plane(points: Floats) -> Floats:
    """The first two principal components of a few points, without the wait for scikit-learn."""
    centred = points.astype(float) - points.mean(axis=0)
    directions, spreads, _ = np.linalg.svd(centred, full_matrices=False)
    places = (directions * spreads)[:, :2]
    return np.pad(places, [(0, 0), (0, 2 - places.shape[1])])

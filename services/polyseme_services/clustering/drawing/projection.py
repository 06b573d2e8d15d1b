"""Projections of words and points into two or three dimensions."""

import threading

import numpy as np

from polyseme_services.runtime.arrays import Floats

MOST_WORDS_FOR_PCA = 500
"""Up to this many words are projected by PCA by default."""
FEWEST_WORDS_FOR_UMAP = 10
_UMAP_NEIGHBOURS = 15


def default_method(words: int) -> str:
    """Choose the projection for so many words: "pca" for few, and "umap" for many.

    UMAP invents shapes in a few words, and PCA crowds many into one blot.
    """
    return "pca" if words <= MOST_WORDS_FOR_PCA else "umap"


def project(
    points: Floats, method: str, dimensions: int = 2, seed: int = 0, is_unit: bool = True
) -> Floats:
    """Project `points` (n, d) to shape (n, dimensions), by the `method` "pca" or "umap".

    UMAP uses cosine distance for unit vectors, and otherwise Euclidean. Where PCA has too few
    components, the other coordinates are 0.
    """
    if not is_unit:  # Both libraries lose digits far from the origin, and UMAP in tiny numbers.
        points = points - points.mean(axis=0)
        points /= 1 if method == "pca" else np.abs(points).max() or 1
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
        metric="cosine" if is_unit else "euclidean",
        random_state=seed,
        n_jobs=1,
        compatibility_layout=False,
    ).fit_transform(points.copy())  # Ray hands out read-only arrays.


def principal_plane(points: Floats) -> Floats:
    """Project a few `points` (n, d) onto their first two principal components, shape (n, 2).

    It uses NumPy's SVD, which spares the wait for scikit-learn's import.
    """
    centred = points.astype(float) - points.mean(axis=0)
    directions, spreads, _ = np.linalg.svd(centred, full_matrices=False)
    places = (directions * spreads)[:, :2]
    return np.pad(places, [(0, 0), (0, 2 - places.shape[1])])

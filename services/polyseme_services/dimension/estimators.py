"""Local intrinsic dimension, equal to scikit-dimension's pointwise estimates.

Each estimator takes a point's k neighbours, and returns None where they leave the dimension
undefined.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats

LocalEstimator = Callable[[Neighbourhood], float | None]

_ROUNDING = 1e-5  # Relative differences below this are float32 noise.
_TWONN_KEPT = 0.9
_LPCA_SHARE = 0.05
_TLE_SHORTEST = 1e-4  # Of the neighbourhood's radius.
_KNN_SAMPLES = np.arange(3, 7)


def mle(near: Neighbourhood) -> float | None:
    """Maximum likelihood from the neighbours' distances (Levina and Bickel 2004)."""
    radii = np.sqrt(near.gram.diagonal(), dtype=np.float64)
    spread = np.log(radii.max() / radii).sum() / (len(radii) - 1)
    return float(1 / spread) if spread > _ROUNDING else None


def twonn(near: Neighbourhood) -> float | None:
    """From each neighbour's two nearest among the others (Facco et al. 2017)."""
    squares = near.gram.diagonal()
    distances = squares[:, None] + squares - 2 * near.gram
    np.fill_diagonal(distances, np.inf)
    first, second = np.partition(distances, 1, axis=1)[:, :2].T.astype(np.float64)
    distinct = first > _noise(near) * squares
    log_ratios = np.sort(np.log(second[distinct] / first[distinct]) / 2)
    kept = log_ratios[: int(_TWONN_KEPT * len(log_ratios))]
    if len(kept) < 2 or kept[-1] < _ROUNDING:
        return None
    survival = 1 - np.arange(1, len(kept) + 1) / len(log_ratios)
    return float(kept @ -np.log(survival) / (kept @ kept))


def lpca(near: Neighbourhood) -> float | None:
    """The principal components with over 5% of the first's variance (Fukunaga and Olsen 1971)."""
    if len(near) <= near.offsets.shape[1]:
        means = near.gram.mean(axis=0)
        scatter = near.gram - means - means[:, None] + means.mean()
    else:
        centred = near.offsets - near.offsets.mean(axis=0)
        scatter = centred.T @ centred
    variances = np.linalg.eigvalsh(scatter)
    if variances[-1] <= _noise(near) * near.gram.trace():
        return None
    return float((variances > _LPCA_SHARE * variances[-1]).sum())


def tle(near: Neighbourhood) -> float | None:
    """Tight local estimation, from every pair of neighbours (Amsaleg et al. 2019)."""
    gram = near.gram / np.float64(near.gram.diagonal().max())
    radii = np.sqrt(gram.diagonal())
    radii = radii[radii >= _TLE_SHORTEST]
    pairs, logs = _tight_measurements(gram, _noise(near))
    if logs > -_TLE_SHORTEST:
        return None
    return float(-2 * (pairs + len(radii)) / (logs + 2 * np.log(radii).sum()))


def knn(near: Neighbourhood) -> float | None:
    """From how the 2-nearest-neighbour graph grows in four tiny samples (Carter et al. 2010).

    That is random. The neighbours' rows seed it, so one neighbourhood has one answer.
    """
    if len(near) < _KNN_SAMPLES[-1]:
        return None
    random = np.random.default_rng([len(near), *near.rows[:5]])
    lengths = np.empty(len(_KNN_SAMPLES))
    for i, size in enumerate(_KNN_SAMPLES):
        sample = random.integers(len(near), size=size)
        gram = near.gram[sample[:, None], sample]
        lengths[i] = np.sort(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram)[:, 1:3].sum()
    if lengths.max() <= _noise(near) * near.gram[-1, -1]:
        return None
    # The least squared error is that of the curve which is most nearly parallel to the lengths.
    return float(np.argmax(_growth_curves(near.offsets.shape[1]) @ lengths) + 1)


LOCAL_ESTIMATORS: dict[str, LocalEstimator] = {f.__name__: f for f in (mle, twonn, tle, lpca, knn)}


def _noise(near: Neighbourhood) -> float:
    """Of a squared distance between neighbours, relative to their squared radii."""
    return _ROUNDING if near.gram.dtype == np.float32 else 1e-14


@cache
def _growth_curves(dimensions: int) -> Floats:
    """In m dimensions, the graph's squared edges add up to a multiple of size^(1 − 2/m)."""
    curves = _KNN_SAMPLES ** (1 - 2 / np.arange(1, dimensions + 1))[:, None]
    return curves / np.linalg.norm(curves, axis=1, keepdims=True)


@njit(cache=True, nogil=True, error_model="numpy")
def _tight_measurements(gram: Floats, noise: float) -> tuple[int, float]:
    """The number of usable pairs in the unit ball, and the sum of their measurements' logarithms.

    From neighbour i, a ray passes through neighbour j, or through its reflection in the centre.
    The measurement is how far along the ray that lies, if the ball's surface is at 1.
    """
    squares, products = np.diag(gram).copy(), np.empty(len(gram))
    pairs, logs = 0, 0.0
    for i in range(len(gram)):
        room = max(1 - squares[i], 0)
        for j in range(len(gram)):
            apart = squares[i] + squares[j] - 2 * gram[i, j]
            direct = _along_ray(apart, squares[i] - gram[i, j], room)
            reflected = _along_ray(apart + 4 * gram[i, j], squares[i] + gram[i, j], room)
            usable = (apart > noise) & (direct >= _TLE_SHORTEST) & (reflected >= _TLE_SHORTEST)
            products[j] = direct * reflected if usable else 1.0
            pairs += usable
        # A logarithm costs more than all of the above, so it is taken of many products at once.
        product = 1.0
        for j in range(len(gram)):
            product *= products[j]
            if product < 1e-200:
                logs, product = logs + np.log(product), 1.0
        logs += np.log(product)
    return pairs, logs


@njit(error_model="numpy")
def _along_ray(squared_step: float, inward: float, room: float) -> float:
    """The root of a quadratic, in the form that also holds on the surface, where `room` is 0."""
    return squared_step / (np.sqrt(inward * inward + squared_step * room) + inward)

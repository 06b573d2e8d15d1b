"""Local intrinsic dimension, equal to scikit-dimension's pointwise estimates.

Each estimator takes the neighbourhood of a point, with k neighbours in d dimensions. It returns
None where they leave the dimension undefined.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats

LocalEstimator = Callable[[Neighbourhood], float | None]

_ROUNDING = 1e-5
"""Relative differences below this are float32 noise."""
_TWONN_KEPT_SHARE = 0.9
"""TWO-NN fits its line to this share of the distance ratios, and discards the largest."""
_LPCA_VARIANCE_SHARE = 0.05
"""A principal component counts if it has more than this share of the first one's variance."""
_TLE_SHORTEST = 1e-4
"""TLE ignores distances below this share of the neighbourhood's radius."""
_KNN_SAMPLE_SIZES = np.arange(3, 7)
"""The numbers of points in the samples whose graphs the KNN estimator compares."""


def mle(near: Neighbourhood) -> float | None:
    """Estimate the local dimension by maximum likelihood (Levina and Bickel 2004).

    With the k neighbours at distances r₁ … rₖ from the centre, it is (k − 1) / Σ log(rₖ / rᵢ). The
    result is None if they are all equally far.
    """
    radii = np.sqrt(near.gram.diagonal(), dtype=np.float64)
    spread = np.log(radii.max() / radii).sum() / (len(radii) - 1)
    return float(1 / spread) if spread > _ROUNDING else None


def twonn(near: Neighbourhood) -> float | None:
    """Estimate the local dimension by TWO-NN (Facco et al. 2017).

    Each of the k neighbours gives a ratio μ: its distance to the second nearest of the others, over
    that to the nearest. The dimension is the slope of −log(1 − F(μ)) against log μ, where F is the
    ratios' empirical distribution. Duplicates are left out, and the result is None if fewer than
    two ratios remain or all are 1.
    """
    squares = near.gram.diagonal()
    distances = squares[:, None] + squares - 2 * near.gram
    np.fill_diagonal(distances, np.inf)
    first, second = np.partition(distances, 1, axis=1)[:, :2].T.astype(np.float64)
    distinct = first > _relative_noise(near) * squares
    log_ratios = np.sort(np.log(second[distinct] / first[distinct]) / 2)
    kept = log_ratios[: int(_TWONN_KEPT_SHARE * len(log_ratios))]
    if len(kept) < 2 or kept[-1] < _ROUNDING:
        return None
    survival = 1 - np.arange(1, len(kept) + 1) / len(log_ratios)
    return float(kept @ -np.log(survival) / (kept @ kept))


def lpca(near: Neighbourhood) -> float | None:
    """Estimate the local dimension by local PCA (Fukunaga and Olsen 1971).

    It is the number of principal components of the neighbours' offsets, shape (k, d), with over 5%
    of the first one's variance. The (k, k) and (d, d) scatter matrices have the same non-zero
    eigenvalues, so the smaller is used. The result is None if the neighbours coincide.
    """
    if len(near) <= near.offsets.shape[1]:
        means = near.gram.mean(axis=0)
        scatter = near.gram - means - means[:, None] + means.mean()
    else:
        centred = near.offsets - near.offsets.mean(axis=0)
        scatter = centred.T @ centred
    variances = np.linalg.eigvalsh(scatter)
    if variances[-1] <= _relative_noise(near) * near.gram.trace():
        return None
    return float((variances > _LPCA_VARIANCE_SHARE * variances[-1]).sum())


def tle(near: Neighbourhood) -> float | None:
    """Estimate the local dimension by tight local estimation, TLE (Amsaleg et al. 2019).

    This is a maximum-likelihood estimate that uses every pair of the k neighbours, and not only
    their distances from the centre. The neighbourhood is first scaled to a radius of 1. The result
    is None if no pair gives a usable measurement below 1.
    """
    gram = near.gram / np.float64(near.gram.diagonal().max())
    radii = np.sqrt(gram.diagonal())
    radii = radii[radii >= _TLE_SHORTEST]
    pairs, logs = _tight_measurements(gram, _relative_noise(near))
    if logs > -_TLE_SHORTEST:
        return None
    return float(-2 * (pairs + len(radii)) / (logs + 2 * np.log(radii).sum()))


def knn(near: Neighbourhood) -> float | None:
    """Estimate the local dimension from the growth of a k-NN graph (Carter et al. 2010).

    Four samples of 3 to 6 neighbours are drawn, and the squared edges of each one's
    2-nearest-neighbour graph are summed. The result is the dimension, from 1 to d, whose growth
    curve fits those sums best. The neighbours' rows seed the samples, so one neighbourhood has one
    answer. It is None for fewer than six neighbours, or if the sampled ones coincide.
    """
    if len(near) < _KNN_SAMPLE_SIZES[-1]:
        return None
    random = np.random.default_rng([len(near), *near.rows[:5]])
    lengths = np.empty(len(_KNN_SAMPLE_SIZES))
    for i, size in enumerate(_KNN_SAMPLE_SIZES):
        sample = random.integers(len(near), size=size)
        gram = near.gram[sample[:, None], sample]
        lengths[i] = np.sort(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram)[:, 1:3].sum()
    if lengths.max() <= _relative_noise(near) * near.gram[-1, -1]:
        return None
    # The least squared error is that of the curve which is most nearly parallel to the lengths.
    return float(np.argmax(_growth_curves(near.offsets.shape[1]) @ lengths) + 1)


LOCAL_ESTIMATORS: dict[str, LocalEstimator] = {f.__name__: f for f in (mle, twonn, tle, lpca, knn)}
"""The estimators of this module, by the names that a request uses."""


def _relative_noise(near: Neighbourhood) -> float:
    """Return the rounding error of a squared distance between neighbours, as a share.

    It is relative to their squared distances from the centre, and depends on the precision of the
    Gram matrix.
    """
    return _ROUNDING if near.gram.dtype == np.float32 else 1e-14


@cache
def _growth_curves(dimensions: int) -> Floats:
    """Return how a k-NN graph grows with its sample, in each dimension from 1 to `dimensions`.

    In m dimensions, the graph's squared edges add up to a multiple of size^(1 − 2/m) (Carter et al.
    2010). Row m − 1 holds that curve at `_KNN_SAMPLE_SIZES`, scaled to unit length, so the shape is
    (dimensions, 4).
    """
    curves = _KNN_SAMPLE_SIZES ** (1 - 2 / np.arange(1, dimensions + 1))[:, None]
    return curves / np.linalg.norm(curves, axis=1, keepdims=True)


@njit(cache=True, nogil=True, error_model="numpy")
def _tight_measurements(gram: Floats, noise: float) -> tuple[int, float]:
    """Sum TLE's distance measurements over all pairs of neighbours (Amsaleg et al. 2019).

    From neighbour i, one ray passes through neighbour j, and another through j's reflection in the
    centre. A measurement is how far along its ray that point lies, if the ray leaves the unit ball
    at 1.

    Args:
        gram: The inner products of the neighbours' offsets, scaled into the unit ball, shape (k,
            k).
        noise: The squared distance up to which two neighbours count as the same point.

    Returns:
        The number of usable ordered pairs, and the sum of the logarithms of both their
        measurements.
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
    """Return a step's length as a share of the way to the unit sphere in its direction.

    The step goes from a point x in the unit ball to a point y. The share is the root of a
    quadratic, in the form that also holds when x is on the sphere (Amsaleg et al. 2019).

    Args:
        squared_step: ‖y − x‖².
        inward: x · (x − y), which is positive if the step leads inwards.
        room: 1 − ‖x‖².
    """
    return squared_step / (np.sqrt(inward * inward + squared_step * room) + inward)

"""scikit-dimension's estimators by name, with its default settings."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats

MOST_POINTS = 10_000
"""The most points that a global estimate takes. Of more, it takes a sample."""
TAKE_NEIGHBOURS = ("mle", "tle", "ess", "mada", "mom")
"""These estimate around each point, and then average. The others take a cloud as a whole."""
TAKE_DISTANCES = ("mle", "twonn")
"""These need only the distances between the points."""

_MOST_POINTS_IF_SLOW = {"danco": 1_000, "ess": 1_000, "ph": 500}
"""Lower limits for the slow estimators."""
_MOST_DIMENSIONS_PER_COORDINATE = 10
"""A global estimate above this many times the number of coordinates is a numerical failure."""


def local_estimate(name: str, near: Neighbourhood) -> float | None:
    """Estimate the dimension at a neighbourhood's centre with scikit-dimension's `name`.

    The value is the one that the library's `fit_transform_pw` gives for that point, or None if the
    neighbours leave it undefined.
    """
    estimator, offsets, k = _new_estimator(name), near.offsets.astype(np.float64), len(near)
    if name == "ess":
        return _dimension_or_none(lambda: estimator.fit_once(offsets).dimension_)
    if name in TAKE_NEIGHBOURS:
        cloud = np.vstack([np.zeros_like(offsets[0]), offsets])
        return _dimension_or_none(lambda: estimator.fit_transform_pw(cloud, n_neighbors=k)[0])
    return _dimension_or_none(lambda: estimator.fit(offsets).dimension_)


def most_points(name: str) -> int:
    """Return the number of points that the estimator `name` can take in a minute or so."""
    return _MOST_POINTS_IF_SLOW.get(name, MOST_POINTS)


def sample_for(name: str, points: NDArray[Any]) -> NDArray[Any]:
    """Return `points`, or a fixed sample if the estimator `name` takes fewer. "" means any."""
    return points[np.sort(np.random.default_rng(0).permutation(len(points))[: most_points(name)])]


def global_estimate(name: str, points: Floats, k: int | None, /) -> float | None:
    """Estimate one dimension for a whole cloud with scikit-dimension's estimator `name`.

    Args:
        name: The estimator's name, in lower case.
        points: Distinct points, shape (n, d). They are centred and scaled first.
        k: The number of neighbours for an estimator in `TAKE_NEIGHBOURS`, and otherwise None.

    Returns:
        The dimension, or None if it is undefined or absurdly large.
    """
    # Some estimators have thresholds in absolute units.
    centred = points - points.mean(axis=0)
    scaled = centred / (np.linalg.norm(centred, axis=1).mean() or 1)
    options = {"n_neighbors": k} if k else {}
    found = _dimension_or_none(lambda: _new_estimator(name).fit(scaled, **options).dimension_)
    # On evenly spaced points, some divide by what is left of zero after rounding.
    return found if found and found <= _MOST_DIMENSIONS_PER_COORDINATE * points.shape[1] else None


def global_estimate_by_distances(name: str, distances: Floats, k: int | None, /) -> float | None:
    """Do what `global_estimate` does from `distances` (n, n), for a name in `TAKE_DISTANCES`."""
    estimator, near = _new_estimator(name), np.argsort(distances, axis=1)[:, 1 : (k or 2) + 1]
    radii = np.take_along_axis(distances, near, axis=1) / distances.mean()
    options = {"precomputed_knn_arrays": (radii, near), "n_neighbors": k} if k else {}
    if name == "twonn":
        estimator.set_params(dist=True)
    found = _dimension_or_none(lambda: estimator.fit(radii, **options).dimension_)
    return found if found and found <= len(distances) else None


def _new_estimator(name: str) -> Any:
    """Create the scikit-dimension estimator whose lower-case name is `name`, with seed 0."""
    import skdim

    [kind] = (kind for key, kind in vars(skdim.id).items() if key.lower() == name)
    estimator = kind()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=0)
    return estimator


def _dimension_or_none(estimate: Callable[[], float]) -> float | None:
    """Call `estimate`, and return its value if that is positive and finite, or else None.

    scikit-dimension meets degenerate points with a warning and NaN, with 0, or with an error.
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            value = float(estimate())
        except (ArithmeticError, IndexError, ValueError):
            return None
    return value if 0 < value < math.inf else None

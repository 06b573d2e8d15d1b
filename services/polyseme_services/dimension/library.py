"""scikit-dimension's estimators by name, with its default settings."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats

MOST_POINTS = 10_000
TAKE_NEIGHBOURS = ("mle", "tle", "ess", "mada", "mom")
"""These estimate around each point, and then average. The others take a cloud as a whole."""

_MOST_POINTS_IF_SLOW = {"danco": 1_000, "ess": 1_000, "ph": 500}
_MOST_FOR_A_COORDINATE = 10


def local_estimate(name: str, near: Neighbourhood) -> float | None:
    """As `fit_transform_pw` gives it for the neighbourhood's centre."""
    estimator, offsets = _estimator(name), near.offsets.astype(np.float64)
    if name == "ess":
        return _defined(lambda: estimator.fit_once(offsets).dimension_)
    if name in TAKE_NEIGHBOURS:
        cloud = np.vstack([np.zeros_like(offsets[0]), offsets])
        return _defined(lambda: estimator.fit_transform_pw(cloud, n_neighbors=len(near))[0])
    return _defined(lambda: estimator.fit(offsets).dimension_)


def most_points(name: str) -> int:
    """As many as the estimator can take in a minute or so."""
    return _MOST_POINTS_IF_SLOW.get(name, MOST_POINTS)


def sample_for(name: str, points: Floats) -> Floats:
    """The points, or a fixed sample of them."""
    return points[np.sort(np.random.default_rng(0).permutation(len(points))[: most_points(name)])]


def global_estimate(name: str, points: Floats, k: int | None) -> float | None:
    """`points` are distinct. `k` is for the estimators of `TAKE_NEIGHBOURS`."""
    # Some estimators have thresholds in absolute units.
    centred = points - points.mean(axis=0)
    scaled = centred / (np.linalg.norm(centred, axis=1).mean() or 1)
    options = {"n_neighbors": k} if k else {}
    found = _defined(lambda: _estimator(name).fit(scaled, **options).dimension_)
    # On evenly spaced points, some divide by what is left of zero after rounding.
    return found if found and found <= _MOST_FOR_A_COORDINATE * points.shape[1] else None


def _estimator(name: str) -> Any:
    import skdim

    [kind] = (kind for key, kind in vars(skdim.id).items() if key.lower() == name)
    estimator = kind()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=0)
    return estimator


def _defined(estimate: Callable[[], float]) -> float | None:
    """The library meets degenerate points with a warning and NaN, with 0, or with an error."""
    with warnings.catch_warnings(action="ignore"):
        try:
            value = float(estimate())
        except (ArithmeticError, IndexError, ValueError):
            return None
    return value if 0 < value < math.inf else None

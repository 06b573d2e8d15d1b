"""Vietoris–Rips diagrams modulo 2, their distances and their images.

A diagram is an array of births and deaths, shape (bars, 2), without the one bar that never ends.
"""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from polyseme.errors import InvalidArgumentError, MissingDataError
from polyseme_services.geometry.survey import bytes_for_pairs
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.libraries import missing_library
from polyseme_services.topology.loops import Loops

_BYTES_FOR_A_SIMPLEX = 8
_RELATIVE_ERROR = 1e-4
_BARS_AT_ONCE = 100


def check_gudhi(needed_by: str) -> None:
    """Diagrams in any degree but 1, the bottleneck distance and the images all need GUDHI."""
    if message := missing_library("gudhi", needed_by):
        raise MissingDataError(message)


def diagram(distances: Floats, degree: int) -> Floats:
    """Of a square matrix of distances, longest bar first."""
    if len(distances) < 2 * degree + 2:  # The fewest points that enclose a hole: a cross-polytope.
        return np.empty((0, 2))
    if degree == 1:
        bars = Loops(distances).bars(0, len(distances))
    else:
        from gudhi.sklearn.rips_persistence import RipsPersistence

        rips = RipsPersistence(degree, input_type="full distance matrix", homology_coeff_field=2)
        [bars] = rips.fit_transform([np.asarray(distances, np.float64)])
        bars = bars[np.isfinite(bars[:, 1]) & (bars[:, 1] > bars[:, 0])]
    return bars[np.lexsort((bars[:, 0], bars[:, 0] - bars[:, 1]))]


def bytes_needed(points: int, degree: int) -> int:
    """Above degree 1, room for every simplex of the dimension that has the most."""
    pairs = bytes_for_pairs(points)
    if degree < 2 or points < 2 * degree + 2:
        return pairs
    return pairs + _BYTES_FOR_A_SIMPLEX * math.comb(points, min(degree + 2, points // 2))


def check_memory(points: int, degree: int, memory: int, remedy: str) -> None:
    if (needed := bytes_needed(points, degree)) > memory:
        fitting = next(n for n in range(points) if bytes_needed(n + 1, degree) > memory)
        raise InvalidArgumentError(
            f"The degree-{degree} complex of {points:,} points needs about "
            f"{Decimal(needed) / 10**9:.3g} GB, and a task has {memory / 1e9:.3g} GB, "
            f"enough for {fitting:,} points. {remedy}"
        )


def wasserstein(first: Floats, second: Floats, order: float) -> float:
    """Bars are as far apart as the larger of the differences in birth and in death."""
    # GUDHI's auction never ends on nearly equal diagrams, and an assignment is exact.
    n, m = len(first), len(second)
    costs = np.zeros((n + m, m + n))  # Each bar may also go to the diagonal.
    costs[:n, :m] = cdist(first, second, "chebyshev")
    costs[:n, m:], costs[n:, :m] = np.diff(first) / 2, np.diff(second).T / 2
    scale = costs.max(initial=0) or 1
    costs /= scale
    costs **= order
    return float(scale * costs[linear_sum_assignment(costs)].sum() ** (1 / order))


def bottleneck(first: Floats, second: Floats) -> float:
    from gudhi.hera import bottleneck_distance

    return float(bottleneck_distance(first, second, _RELATIVE_ERROR))


def persistence_images(
    diagrams: Sequence[Floats], resolution: int, extent: float, bandwidth: float
) -> Floats:
    """Gaussians weighted by persistence (Adams et al. 2017), one flattened image a row."""
    from gudhi.representations import PersistenceImage

    imager = PersistenceImage(bandwidth, lambda bar: bar[1], [resolution] * 2, [0, extent] * 2)
    imager.fit([])
    images = np.zeros((len(diagrams), resolution**2))
    for image, bars in zip(images, diagrams, strict=True):
        # GUDHI holds a whole image for each bar.
        for start in range(0, len(bars), _BARS_AT_ONCE):
            image += imager.transform([bars[start : start + _BARS_AT_ONCE]])[0]
    return images

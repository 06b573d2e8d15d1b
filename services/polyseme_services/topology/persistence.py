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
from polyseme_services.runtime.arrays import Floats, blocks_of
from polyseme_services.runtime.libraries import missing_library
from polyseme_services.topology.loops import Loops

_BYTES_FOR_A_SIMPLEX = 8
"""The memory allowed for each simplex of a Rips complex above degree 1."""
_BOTTLENECK_RELATIVE_ERROR = 1e-4
_BARS_AT_ONCE = 100
"""The most bars that GUDHI is given to draw in one call."""


def check_gudhi(needed_by: str) -> None:
    """Raise `MissingDataError` if the library GUDHI is not installed.

    Diagrams in any degree but 1, the bottleneck distance and persistence images all need it.
    `needed_by` names the feature that was asked for, and starts the message.
    """
    if message := missing_library("gudhi", needed_by):
        raise MissingDataError(message)


def diagram(distances: Floats, degree: int) -> Floats:
    """Compute the Vietoris–Rips persistence diagram in one degree, with coefficients modulo 2.

    Degree 1 uses the kernel in `loops.py`, and the other degrees use GUDHI.

    Args:
        distances: The distances between the points, shape (n, n).
        degree: The degree of homology: 0 for components, 1 for loops, and so on.

    Returns:
        The births and deaths of the finite bars, shape (bars, 2), longest first.
    """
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
    """Estimate the memory for the Rips diagram of so many points in `degree`.

    That is room for all the distances and, above degree 1, for every simplex of the dimension that
    has the most, among those up to `degree` + 1.
    """
    pairs = bytes_for_pairs(points)
    if degree < 2 or points < 2 * degree + 2:
        return pairs
    return pairs + _BYTES_FOR_A_SIMPLEX * math.comb(points, min(degree + 2, points // 2))


def check_memory(points: int, degree: int, memory: int, remedy: str) -> None:
    """Refuse a Rips diagram of so many points in `degree` that needs over `memory` bytes.

    The `InvalidArgumentError` says how many points would fit, and ends with the sentence `remedy`.
    """
    if (needed := bytes_needed(points, degree)) > memory:
        fitting = next(n for n in range(points) if bytes_needed(n + 1, degree) > memory)
        raise InvalidArgumentError(
            f"The degree-{degree} complex of {points:,} points needs about "
            f"{Decimal(needed) / 10**9:.3g} GB, and a task has {memory / 1e9:.3g} GB, "
            f"enough for {fitting:,} points. {remedy}"
        )


def wasserstein(first: Floats, second: Floats, order: float) -> float:
    """Compute the exact Wasserstein distance of the given `order` between two diagrams.

    `first` and `second` hold births and deaths, shapes (n, 2) and (m, 2). Two bars are as far apart
    as the larger of their differences in birth and in death. The best matching is found by SciPy's
    `linear_sum_assignment`.
    """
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
    """Compute the bottleneck distance between two diagrams, shapes (n, 2) and (m, 2).

    That is the longest move in the best matching of their bars. GUDHI finds it to within a relative
    error of `_BOTTLENECK_RELATIVE_ERROR`.
    """
    from gudhi.hera import bottleneck_distance

    return float(bottleneck_distance(first, second, _BOTTLENECK_RELATIVE_ERROR))


def persistence_images(
    diagrams: Sequence[Floats], resolution: int, extent: float, bandwidth: float
) -> Floats:
    """Draw each diagram as a persistence image (Adams et al. 2017).

    Each bar adds a Gaussian at its birth and persistence, weighted by its persistence.

    Args:
        diagrams: Births and deaths, each of shape (bars, 2).
        resolution: The number of pixels along each side.
        extent: Both axes run from 0 to this.
        bandwidth: The standard deviation of the Gaussians.

    Returns:
        One flattened image in each row, shape (len(diagrams), resolution²).
    """
    from gudhi.representations import PersistenceImage

    imager = PersistenceImage(bandwidth, lambda bar: bar[1], [resolution] * 2, [0, extent] * 2)
    imager.fit([])
    images = np.zeros((len(diagrams), resolution**2))
    for image, bars in zip(images, diagrams, strict=True):
        # GUDHI holds a whole image for each bar.
        for block in blocks_of(bars, _BARS_AT_ONCE):
            image += imager.transform([block])[0]
    return images

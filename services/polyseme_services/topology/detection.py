"""Geometric Anomaly Detection for a survey: a check of its memory, and then the work."""

from collections.abc import Iterator

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.settings import DIMENSION_SIZE
from polyseme_services.dimension.estimators import mle
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey, bytes_for_pairs
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import task_memory
from polyseme_services.topology.gad import GadResult, RadiusAnnulus, RankAnnulus
from polyseme_services.topology.persistence import bytes_needed, check_memory

_MEMORY_REMEDY = "Take a smaller annulus, or a lower `manifold_dimension`."


def detect_anomalies(
    survey: Survey, annulus: RadiusAnnulus | RankAnnulus, manifold_dimension: int
) -> list[tuple[GadResult | PolysemeError, int]]:
    """Classify each row of a survey as a boundary, manifold or singular point (Stolz et al. 2020).

    Args:
        survey: The words or points to classify.
        annulus: Which points around each one are examined.
        manifold_dimension: The dimension of the assumed manifold, or 0 to estimate it at each
            point.

    Returns:
        For each row, its result or the error that prevented one, and the dimension assumed.

    Raises:
        InvalidArgumentError: The diagram of some annulus would not fit in a task's memory. This is
            checked before any diagram is computed.
    """
    if not len(survey.rows):
        return []
    if manifold_dimension:
        dimensions = [manifold_dimension] * len(survey.rows)
    else:
        dimensions = survey.map_rows(_local_dimensions, "estimating dimensions")
    degrees = np.zeros(len(survey.space), np.int16)
    degrees[survey.rows] = np.subtract(dimensions, 1)
    memory = task_memory(survey.compute)

    def costs(space: Space, rows: Ints) -> Iterator[int]:
        """Yield the bytes that each row's diagram needs, and raise if one would not fit."""
        for size, degree in zip(annulus.sizes(space, rows), degrees[rows].tolist(), strict=True):
            check_memory(size, degree, memory, _MEMORY_REMEDY)
            yield bytes_needed(size, degree)

    if isinstance(annulus, RadiusAnnulus):
        cost = max(survey.map_rows(costs, "sizing annuli"))
    else:
        cost = max(bytes_for_pairs(annulus.last), *costs(survey.space, survey.rows))
    results = survey.map_rows(
        lambda space, rows: annulus.classify(space, rows, degrees[rows]), "measuring", cost
    )
    return list(zip(results, dimensions, strict=True))


def _local_dimensions(space: Space, rows: Ints) -> Iterator[int]:
    """Yield the maximum-likelihood dimension at each point in `rows`, as a whole number.

    It is kept between 1 and the number of coordinates or, without any, of neighbours. It is 1
    where the estimate is undefined.
    """
    for near in space.neighbourhoods(rows, DIMENSION_SIZE):
        estimate = mle(near) if len(near) > 1 else None
        yield int(np.clip(round(estimate or 1), 1, near.offsets.shape[1] or len(near)))

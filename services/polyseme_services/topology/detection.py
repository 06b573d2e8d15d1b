"""GAD for a survey's words or points: first what it will cost, and then the work."""

from collections.abc import Iterator

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.settings import DIMENSION_SIZE
from polyseme_services.dimension.estimators import mle
from polyseme_services.index.spaces.space import Space
from polyseme_services.index.spaces.survey import QUICK, Survey
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import task_memory
from polyseme_services.topology.gad import ByNeighbours, ByRadii, Verdict
from polyseme_services.topology.persistence import bytes_needed, check_memory

_BYTES_IN_A_TASK = 1 << 30  # Time goes with memory, and this much takes about a second.
_REMEDY = "Take a smaller annulus, or a lower manifold dimension."


def detect_anomalies(
    survey: Survey, annulus: ByRadii | ByNeighbours, manifold_dimension: int
) -> list[tuple[Verdict | PolysemeError, int]]:
    """Each verdict, and the dimension that it assumes. Dimension 0 stands for each point's own."""
    count = len(survey.rows)
    if not count:
        return []
    dimensions = (
        [manifold_dimension] * count
        if manifold_dimension
        else survey.each(_local_dimensions, "estimating dimensions")
    )
    sizes = (
        survey.each(annulus.sizes, "sizing annuli")
        if isinstance(annulus, ByRadii)
        else [len(annulus)] * count
    )
    degrees = np.zeros(len(survey.space), np.int16)
    degrees[survey.rows] = np.subtract(dimensions, 1)
    costliest = max(
        set(zip(sizes, degrees[survey.rows].tolist(), strict=True)),
        key=lambda complex: bytes_needed(*complex),
    )
    check_memory(*costliest, task_memory(survey.compute), _REMEDY)
    verdicts = survey.each(
        lambda space, rows: annulus.verdicts(space, rows, degrees[rows]),
        "measuring",
        items_at_once(*costliest),
    )
    return list(zip(verdicts, dimensions, strict=True))


def items_at_once(points: int, degree: int) -> int:
    """For a task, if each item needs such a diagram."""
    return int(np.clip(_BYTES_IN_A_TASK // max(bytes_needed(points, degree), 1), 1, QUICK))


def _local_dimensions(space: Space, rows: Ints) -> Iterator[int]:
    for near in space.neighbourhoods(rows, DIMENSION_SIZE):
        estimate = mle(near) if len(near) > 1 else None
        yield int(np.clip(round(estimate or 1), 1, near.offsets.shape[1]))

"""A job's measurements of many words or points, spread over the workers."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.geometry.sizes import checked_sizes
from polyseme_services.geometry.space import Space
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import Compute, run_in_subprocess, task_memory
from polyseme_services.runtime.work import Progress

T = TypeVar("T")

_MOST_AT_ONCE = 500
_BYTES_FOR_A_PAIR = 32
# Time goes roughly with memory, and this much takes about a second.
_BYTES_IN_A_TASK = 1 << 30


@dataclass(frozen=True)
class Survey:
    space: Space
    rows: Ints
    compute: Compute
    progress: Progress

    def neighbour_counts(
        self, field: str, asked: Sequence[int], default: int, least: int
    ) -> list[int]:
        """Numbers of neighbours, ascending. The default shrinks to what every point has."""
        if not asked:
            default = max(min(default, self.space.fewest_neighbours), least)
        most, why = len(self.space) - 1, self.space.size_description
        if (fitting := math.isqrt(task_memory(self.compute) // _BYTES_FOR_A_PAIR)) < most:
            most, why = fitting, "a task's memory holds the distances of no more"
        return checked_sizes(field, asked, default, least, most, why)

    def map_rows(
        self, measure: Callable[[Space, Ints], Iterable[T]], stage: str, cost: float = 0
    ) -> list[T]:
        """What `measure` gives for the rows. `cost` is the memory that one of them takes."""
        at_once = int(np.clip(_BYTES_IN_A_TASK / max(cost, 1), 1, _MOST_AT_ONCE))
        blocks = [self.rows[i : i + at_once] for i in range(0, len(self.rows), at_once)]
        task = partial(_measure_block, measure, self.space)
        if len(blocks) == 1 and cost > _BYTES_IN_A_TASK / 8:
            return self.in_own_process(partial(task, self.rows), stage)
        with closing(self.compute.tasks()) as tasks:
            return [v for block in tasks.map(task, blocks, stage, self.progress) for v in block]

    def in_own_process(self, work: Callable[[], T], stage: str) -> T:
        return run_in_subprocess(work, self.compute, stage, self.progress)

    def distinct_points(self) -> Floats:
        return np.unique(self.space.points(self.rows).astype(np.float64), axis=0)


def bytes_for_pairs(points: int) -> int:
    """For the distances between so many points, and what is derived from them."""
    return _BYTES_FOR_A_PAIR * points**2


def _measure_block(
    measure: Callable[[Space, Ints], Iterable[T]], space: Space, rows: Ints
) -> list[T]:
    with threadpool_limits(1):
        return list(measure(space, rows))

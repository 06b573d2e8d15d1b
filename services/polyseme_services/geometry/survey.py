"""A job's measurements of many words or points, spread over the workers."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.geometry.sizes import checked_sizes
from polyseme_services.geometry.space import Space
from polyseme_services.runtime.arrays import Ints, blocks_of
from polyseme_services.runtime.compute import Compute, run_in_subprocess, task_memory
from polyseme_services.runtime.work import Progress, T

BlockMeasure = Callable[[Space, Ints], Iterable[T]]

_MOST_ROWS_IN_A_TASK = 500
_BYTES_FOR_A_PAIR = 32
"""The memory allowed for the distance between two points, and for what is derived from it."""
_BYTES_IN_A_TASK = 1 << 30
"""Time grows roughly with memory, and rows that cost this much in all take about a second."""


@dataclass(frozen=True)
class Survey:
    """The `rows` of a `space` that a job measures, and the workers that it may use."""

    space: Space
    rows: Ints
    compute: Compute
    progress: Progress

    def neighbour_counts(
        self, field: str, asked: Sequence[int], default: int, least: int
    ) -> list[int]:
        """Check the numbers of neighbours in `asked`, and return them in ascending order.

        Each must be at least `least`, and must fit both the space and a task's memory. If none is
        asked for, `default` is used, lowered to the number that every point has. `field` names the
        parameter in an error message.
        """
        most, why = self.space.fewest_neighbours, self.space.size_description
        if (fitting := math.isqrt(task_memory(self.compute) // _BYTES_FOR_A_PAIR)) < most:
            most, why = fitting, f"a task has memory for the distances of only {fitting} points"
        return checked_sizes(field, asked, default, least, most, why)

    def map_rows(self, measure: BlockMeasure[T], stage: str, cost: float = 0) -> list[T]:
        """Apply `measure` to blocks of the survey's rows in worker processes.

        Args:
            measure: Takes the space and a block of rows, and gives one value for each row.
            stage: The name under which progress is reported.
            cost: The bytes that measuring one row takes. Costlier rows go in smaller blocks. A lone
                block runs in this process if it is cheap, or else in one that can be cancelled.

        Returns:
            One value for each row, in order.
        """
        at_once = int(np.clip(_BYTES_IN_A_TASK / max(cost, 1), 1, _MOST_ROWS_IN_A_TASK))
        blocks = blocks_of(self.rows, at_once)
        task = partial(_measure_block, measure, self.space)
        if len(blocks) == 1 and cost > _BYTES_IN_A_TASK / 8:
            return self.in_own_process(partial(task, self.rows), stage)
        with closing(self.compute.tasks()) as tasks:
            return [v for block in tasks.map(task, blocks, stage, self.progress) for v in block]

    def in_own_process(self, work: Callable[[], T], stage: str) -> T:
        """Run `work` in a process that can be cancelled, as `stage`, and return its result."""
        return run_in_subprocess(work, self.compute, stage, self.progress)


def bytes_for_pairs(points: int) -> int:
    """Estimate the memory for all distances between so many points, and what comes of them."""
    return _BYTES_FOR_A_PAIR * points**2


def _measure_block(measure: BlockMeasure[T], space: Space, rows: Ints) -> list[T]:
    """Run `measure` on a block of rows with one thread, so that tasks do not share cores."""
    with threadpool_limits(1):
        return list(measure(space, rows))

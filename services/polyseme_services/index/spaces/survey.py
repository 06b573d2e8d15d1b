"""A job's measurements of many words or points, spread over the workers."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.index.requests import checked_sizes
from polyseme_services.index.spaces.space import Space
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.work import Progress

T = TypeVar("T")

QUICK = 500
"""How many words or points a task takes if each costs a few milliseconds."""


@dataclass(frozen=True)
class Survey:
    space: Space
    rows: Ints
    compute: Compute
    progress: Progress

    def sizes(self, field: str, asked: Sequence[int], default: int, least: int) -> list[int]:
        """Numbers of neighbours, ascending. The default shrinks to fit."""
        return checked_sizes(field, asked, default, least, len(self.space) - 1, self.space.extent)

    def each(
        self, measure: Callable[[Space, Ints], Iterable[T]], stage: str, at_once: int = QUICK
    ) -> list[T]:
        """What `measure` gives for the rows. With one at once, each is taken to be slow."""
        blocks = [self.rows[i : i + at_once] for i in range(0, len(self.rows), at_once)]
        task = partial(_measure_block, measure, self.space)
        if at_once == len(self.rows) == 1:
            return self.apart(partial(task, self.rows), stage)
        with closing(self.compute.tasks()) as tasks:
            return [v for block in tasks.map(task, blocks, stage, self.progress) for v in block]

    def apart(self, work: Callable[[], T], stage: str) -> T:
        return apart(work, self.compute, stage, self.progress)

    def distinct_points(self) -> Floats:
        return np.unique(self.space.points(self.rows).astype(np.float64), axis=0)


def apart(work: Callable[[], T], compute: Compute, stage: str, progress: Progress) -> T:
    """In a process of its own, which can be ended where a library's call cannot."""
    progress(stage, 0)
    with closing(compute.tasks()) as tasks:
        return tasks.call(lambda _: work(), None, progress)


def _measure_block(
    measure: Callable[[Space, Ints], Iterable[T]], space: Space, rows: Ints
) -> list[T]:
    with threadpool_limits(1):
        return list(measure(space, rows))

"""The interface through which a job gets processes and machines to run on.

`ThisMachine`, `RayCluster` and `JoinedCluster` implement `Compute`.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from polyseme.errors import UnavailableError
from polyseme_services.runtime.work import Progress, R, T

Supervise = Callable[[Callable[[], R]], None]
"""A function that records a job, and calls the function it is given in a thread to run the job."""

TASKS_ON_A_GPU = 4
"""So many processes share a GPU, since each spends most of its time on preparing the text."""
POLL_SECONDS = 0.1
"""How long a wait for a task lasts before progress is reported and cancellation is checked."""


@dataclass(frozen=True)
class Machine:
    """The resources of one machine on which jobs can run."""

    cores: int
    memory: int
    """The machine's memory, in bytes."""
    gpus: int
    only_for_gpus: bool = False
    """Whether the machine is reserved for work that uses its GPUs."""
    is_running: bool = True
    """False for a machine that an autoscaler would start when work has to wait for it."""


@dataclass(frozen=True)
class Team:
    """The group of Ray Train workers that a job asks for."""

    workers: int
    cores: int
    """The number of cores for each worker."""
    on_gpus: bool


class Worker(Protocol):
    """What one worker of a distributed training run knows of, and shares with, the others."""

    rank: int
    """The worker's number, from 0 to `size` - 1."""
    size: int
    checkpoint: Path | None
    """The folder of the last checkpoint if the workers have been restarted, and otherwise None."""

    def gather(self, own: str) -> list[str]:
        """Give `own` to the other workers, and return every worker's string in order of rank.

        Every worker must call this exactly once. It needs no GPU and no process group.
        """

    def connected(self) -> AbstractContextManager[None]:
        """Join the workers' PyTorch process group for a block, which every worker must enter."""

    def save(self, write: Callable[[Path], None]) -> None:
        """Save a checkpoint. Every worker must call this at the same step.

        Only the worker of rank 0 calls `write`, with an empty folder to fill.
        """


class Tasks(ABC):
    """A pool of `size` processes that share the store, and each run one task at a time."""

    size: int

    def map(
        self, function: Callable[[T], R], items: Sequence[T], stage: str, progress: Progress
    ) -> Iterator[R]:
        """Yield `function(item)` for each item, in order, computed in the pool's processes.

        At most two tasks for each process are submitted ahead. The share of the items that is done
        is reported to `progress` as `stage`. A single item is computed in this process, since it is
        not worth the start of another.
        """
        progress(stage, 0)
        if len(items) == 1:
            yield function(items[0])
            return
        done = 0
        for result in self.stream(function, items, lambda: progress(stage, done / len(items))):
            progress(stage, (done := done + 1) / len(items))
            yield result

    def stream(
        self, function: Callable[[T], R], items: Iterable[T], waiting: Callable[[], None]
    ) -> Iterator[R]:
        """Yield `function(item)` for each item, in order, and take the items only as needed.

        `waiting` is called now and then while a result is awaited, and may raise to stop the work.
        """
        submitted = (self._submit(function, item) for item in items)
        running = deque(islice(submitted, 2 * self.size))
        while running:
            while not self._finished(running[0]):
                waiting()
            running.extend(islice(submitted, 1))
            yield self._result(running.popleft())

    def call(self, function: Callable[[T], R], item: T, progress: Progress) -> R:
        """Run `function(item)` in one of the pool's processes, and return its result.

        The task reports its own progress. Here `progress` is called only to notice cancellation.
        """
        task = self._submit(function, item)
        while not self._finished(task):
            progress("", 0)
        return self._result(task)

    @abstractmethod
    def close(self) -> None:
        """Kill the tasks that are still running."""

    @abstractmethod
    def _submit(self, function: Callable[[T], Any], item: T) -> Any:
        """Start `function(item)` in the pool, and return a handle to that task."""

    @abstractmethod
    def _finished(self, task: Any) -> bool:
        """Wait up to `POLL_SECONDS` for a task, and return whether it has finished."""

    @abstractmethod
    def _result(self, task: Any) -> Any:
        """Return a finished task's result, or raise the exception that it raised."""


class Compute(Protocol):
    """A place where jobs and their tasks run: this machine, or a Ray cluster."""

    is_cluster: bool

    def launch(
        self, supervise: Supervise[R], run: Callable[[], R], should_stop: Callable[[], bool]
    ) -> None:
        """Start a job in the background, and return once it has been recorded.

        Args:
            supervise: Records the job. It is called in a process that will outlast the job, with a
                function that has `run` called and returns its result.
            run: Does the job's work.
            should_stop: Says whether the job has been cancelled. If `run` has a process of its own
                and goes on regardless, that process is killed.
        """

    def tasks(self, prefers_gpus: bool = False) -> Tasks:
        """Create a pool with a process for each available core. The caller must close it.

        If the work `prefers_gpus`, and some are free, the pool's processes share those instead.
        """

    def machines(self) -> list[Machine]:
        """List the machines that jobs can use, with those that an autoscaler could start."""

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """Call `work` on every worker of a team, and return the result of the worker of rank 0.

        If a worker is lost, all are restarted and `work` is called again. If `progress` raises
        because the job is cancelled, they are killed. `scratch` is a folder of the store, for
        checkpoints.
        """


def task_memory(compute: Compute) -> int:
    """Return the bytes that a task may use on any machine: half of one core's share of memory.

    Raises:
        UnavailableError: No machine has cores for jobs.
    """
    if not (shares := [m.memory // m.cores for m in compute.machines() if m.cores]):
        raise UnavailableError("The cluster has no node for jobs at the moment. Try again.")
    return min(shares) // 2


def run_in_subprocess(work: Callable[[], T], compute: Compute, stage: str, progress: Progress) -> T:
    """Call `work` in a process of its own, and return its result.

    Use this for a long call into a library, which cannot be interrupted: if the job is cancelled,
    the process is killed. `stage` is reported to `progress` at the start.
    """
    progress(stage, 0)
    with closing(compute.tasks()) as tasks:
        return tasks.call(lambda _: work(), None, progress)

"""Where a job's work runs. `ThisMachine`, `RayCluster` and `JoinedCluster` are the places."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from polyseme.errors import UnavailableError
from polyseme_services.runtime.work import Progress

T = TypeVar("T")
R = TypeVar("R")

Keep = Callable[[Callable[[], R]], None]

POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Machine:
    cores: int
    memory: int
    """In bytes."""
    gpus: int
    only_for_gpus: bool = False
    """Whether it is started for work on its GPUs, and for no other."""
    is_running: bool = True
    """If it is not, an autoscaler starts it when work has to wait for it."""


@dataclass(frozen=True)
class Team:
    """The Ray Train workers that a job asks for."""

    workers: int
    cores: int
    """For each worker."""
    on_gpus: bool


class Worker(Protocol):
    """One worker's view of its team."""

    rank: int
    size: int
    checkpoint: Path | None
    """The last that was saved, if the team has been restarted."""

    def gather(self, own: str) -> list[str]:
        """Every worker calls this once, and gets what each has given. It needs no GPU."""

    def connected(self) -> AbstractContextManager[None]:
        """Every worker enters this, and within it they share a process group of PyTorch."""

    def save(self, write: Callable[[Path], None]) -> None:
        """Every worker calls this at once, and the first writes a checkpoint into a folder."""


class Tasks(ABC):
    """Processes that share the store, and take one shard at a time."""

    size: int

    def map(
        self, function: Callable[[T], R], items: Sequence[T], stage: str, progress: Progress
    ) -> Iterator[R]:
        """In order. A single item is not worth the start of a process."""
        progress(stage, 0)
        if len(items) == 1:
            yield function(items[0])
            return
        submitted = (self._submit(function, item) for item in items)
        running = deque(islice(submitted, 2 * self.size))
        for done in range(len(items)):
            while not self._finished(running[0]):
                progress(stage, done / len(items))
            running.extend(islice(submitted, 1))
            progress(stage, (done + 1) / len(items))
            yield self._result(running.popleft())

    def call(self, function: Callable[[T], R], item: T, progress: Progress) -> R:
        """One long task, which reports its own progress."""
        task = self._submit(function, item)
        while not self._finished(task):
            progress("", 0)
        return self._result(task)

    @abstractmethod
    def close(self) -> None:
        """End whatever still runs."""

    @abstractmethod
    def _submit(self, function: Callable[[T], Any], item: T) -> Any: ...

    @abstractmethod
    def _finished(self, task: Any) -> bool:
        """Waits for up to `POLL_SECONDS`."""

    @abstractmethod
    def _result(self, task: Any) -> Any: ...


class Compute(Protocol):
    is_cluster: bool

    def launch(self, keep: Keep[R], attempt: Callable[[], R], unwanted: Callable[[], bool]) -> None:
        """Call `keep` in a process that will last, with a function that has `attempt` run.

        An attempt that has a process of its own is killed if it goes on once it is `unwanted`.
        """

    def tasks(self) -> Tasks: ...

    def machines(self) -> list[Machine]: ...

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """Call `work` on every worker, and again if one is lost. Returns the first's result.

        If the job is cancelled, the workers are killed.
        """


def task_memory(compute: Compute) -> int:
    """The bytes that a task may count on, wherever it runs: half of one core's share."""
    if not (shares := [m.memory // m.cores for m in compute.machines() if m.cores]):
        raise UnavailableError("The cluster has no node for jobs at the moment. Try again.")
    return min(shares) // 2


def run_in_subprocess(work: Callable[[], T], compute: Compute, stage: str, progress: Progress) -> T:
    """In a process of its own, which can be ended where a library's call cannot."""
    progress(stage, 0)
    with closing(compute.tasks()) as tasks:
        return tasks.call(lambda _: work(), None, progress)

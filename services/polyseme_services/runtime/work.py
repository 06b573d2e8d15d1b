"""What long computations share: a way to report progress, and a way to use every core."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_RESULTS_BETWEEN_RETURNS = 100


class Progress(Protocol):
    def __call__(self, stage: str, fraction: float, /, **figures: float) -> None:
        """Report the share of a stage that is done. Raises if the job is cancelled.

        `figures` are further fields of the job, such as `loss`. An empty stage reports nothing.
        """


def silent(stage: str, fraction: float, /, **figures: float) -> None:
    """The `Progress` of work that nobody watches."""


def core_count() -> int:
    """Those that this process may use: in a container, its share."""
    from loky import cpu_count

    return cpu_count()


def return_free_memory() -> None:
    """To the system. glibc keeps what threads have freed, which can be hundreds of megabytes."""
    import ctypes

    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def returning_memory(results: Iterable[R]) -> Iterator[R]:
    """Now and then. Threads' scratch wanders over all that earlier work freed, and keeps it."""
    for done, result in enumerate(results, 1):
        if done % _RESULTS_BETWEEN_RETURNS == 0:
            return_free_memory()
        yield result


def in_threads(function: Callable[[T], R], items: Iterable[T], threads: int = 0) -> Iterator[R]:
    """`map` over threads, in order. It runs little ahead, so a cancelled job stops soon."""
    threads = threads or core_count()
    running: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def tracked(results: Iterable[R], total: int, stage: str, progress: Progress) -> Iterator[R]:
    for done, result in enumerate(results, 1):
        progress(stage, done / total)
        yield result

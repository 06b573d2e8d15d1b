"""What long computations share: a way to report progress, and a way to use every core."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_RESULTS_BETWEEN_TRIMS = 100
_ON_ONE_CORE = ContextVar("on_one_core", default=False)


class Progress(Protocol):
    """The callback through which long work reports its progress, and learns of cancellation."""

    def __call__(self, stage: str, fraction: float, /, **job_fields: Any) -> None:
        """Report that `fraction`, from 0 to 1, of a stage is done.

        `job_fields` are further fields of the job's record, such as `loss`. An empty `stage`
        reports nothing, and only checks for cancellation.

        Raises:
            JobCancelledError: The job has been cancelled.
        """


def silent(stage: str, fraction: float, /, **job_fields: Any) -> None:
    """Ignore a report of progress. This is the `Progress` of work that nobody watches."""


def core_count() -> int:
    """Count the cores that the caller may use. In a container, that is its share."""
    from loky import cpu_count

    return 1 if _ON_ONE_CORE.get() else cpu_count()


@contextmanager
def on_one_core(is_wanted: bool = True) -> Iterator[None]:
    """Keep a block's work on one core, as that of a task must be if every core has one."""
    from threadpoolctl import threadpool_limits

    token = _ON_ONE_CORE.set(is_wanted)
    try:
        with threadpool_limits(1 if is_wanted else None):
            yield
    finally:
        _ON_ONE_CORE.reset(token)


@contextmanager
def without_collector(is_wanted: bool = True) -> Iterator[None]:
    """Pause the process's garbage collector for a task, which would else scan its large caches."""
    if is_wanted:
        gc.disable()
    try:
        yield
    finally:
        if is_wanted:
            gc.enable()


def return_free_memory() -> None:
    """Collect garbage, and give the memory that is free back to the operating system.

    glibc otherwise keeps what threads have freed, which can be hundreds of megabytes.
    """
    import ctypes

    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def returning_memory(results: Iterable[R]) -> Iterator[R]:
    """Yield `results` unchanged, and give free memory back to the system every so many results.

    Otherwise threads' scratch arrays spread over all the memory that earlier work freed, and the
    process keeps all of it.
    """
    for done, result in enumerate(results, 1):
        if done % _RESULTS_BETWEEN_TRIMS == 0:
            return_free_memory()
        yield result


def in_threads(function: Callable[[T], R], items: Iterable[T], threads: int = 0) -> Iterator[R]:
    """Yield `function(item)` for each item, in order, computed in a pool of threads.

    `threads` is the pool's size, and 0 means one for each core. Only about two items for each
    thread are submitted ahead, so a cancelled job stops soon.
    """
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
    """Yield `results` unchanged, and report the share of `total` that has come as `stage`."""
    for done, result in enumerate(results, 1):
        progress(stage, done / total)
        yield result

"""Work in the caller's process and its children. Ray starts only for a team of workers."""

import multiprocessing
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing, suppress
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from polyseme_services.runtime.compute import POLL_SECONDS, Keep, Machine, R, T, Tasks, Team, Worker
from polyseme_services.runtime.work import Progress, core_count

_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


class ThisMachine:
    is_cluster = False

    def launch(self, keep: Keep[R], attempt: Callable[[], R], unwanted: Callable[[], bool]) -> None:
        keep(attempt)

    def tasks(self) -> Tasks:
        return _Processes(core_count())

    def machines(self) -> list[Machine]:
        import psutil

        memory = psutil.virtual_memory().total
        with suppress(OSError, ValueError):
            memory = min(memory, int(_CONTAINER_MEMORY.read_text()))
        return [Machine(core_count(), memory, _gpu_count())]

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """In a child, since Ray takes over the environment of the process that starts it."""
        with closing(_Processes(1)) as child:
            return child.call(partial(_train_on_own_ray, work, team), scratch, progress)


class _Processes(Tasks):
    def __init__(self, size: int) -> None:
        self.size = size

    @cached_property
    def _executor(self) -> Any:
        return _pool(self.size)

    def close(self) -> None:
        if "_executor" in vars(self):
            self._executor.shutdown(kill_workers=True)

    def _submit(self, function: Callable[[T], Any], item: T) -> Any:
        return self._executor.submit(function, item)

    def _finished(self, task: Any) -> bool:
        return bool(wait([task], POLL_SECONDS).done)

    def _result(self, task: Any) -> Any:
        return task.result()


def _pool(size: int) -> Any:
    """Unlike multiprocessing, loky neither forks a threaded process nor reruns its script."""
    from loky import ProcessPoolExecutor

    # A worker of multiprocessing.Pool may have no children, lest they outlive it. These never do.
    multiprocessing.current_process().daemon = False
    # It would take the libraries that a process imports for a leak, and restart the process.
    no_leak_check = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
    return ProcessPoolExecutor(
        size, initializer=_end_with, initargs=(os.getpid(),), env=no_leak_check
    )


def _end_with(parent: int) -> None:
    """A child leaves Ctrl-C to its parent, and does not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(POLL_SECONDS)
        os.killpg(0, signal.SIGKILL)  # Its own group: itself, and any Ray that it started.

    os.setsid()
    threading.Thread(target=watch, daemon=True).start()


def _train_on_own_ray(work: Callable[[Worker], R], team: Team, scratch: Path) -> R:
    from polyseme_services.runtime.ray.local import local_ray

    with local_ray():
        from polyseme_services.runtime.ray.train import train

        return train(work, team, scratch)


def _gpu_count() -> int:
    """PyTorch takes seconds to import, so it is asked only where there is a driver."""
    if not (shutil.which("nvidia-smi") and find_spec("torch")):
        return 0
    import torch

    return torch.cuda.device_count()

"""Running jobs in the caller's process and its children. Ray starts only for a team of workers."""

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
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from polyseme.progress import check_abandoned
from polyseme_services.runtime.compute import (
    POLL_SECONDS,
    TASKS_ON_A_GPU,
    Machine,
    Supervise,
    Tasks,
    Team,
    Worker,
)
from polyseme_services.runtime.work import Progress, R, T, core_count

_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


class ThisMachine:
    """The `Compute` that uses only this machine: a job is a thread, and its tasks are children."""

    is_cluster = False

    def launch(
        self, supervise: Supervise[R], run: Callable[[], R], should_stop: Callable[[], bool]
    ) -> None:
        """Start a job in a thread of this process, which stops by itself if it is cancelled."""
        supervise(run)

    def tasks(self, prefers_gpus: bool = False) -> Tasks:
        """Create a pool with one child process for each core, or with a few to share a GPU."""
        on_gpu = prefers_gpus and _onnx_has_gpu()
        return _ProcessTasks(min(core_count(), TASKS_ON_A_GPU) if on_gpu else core_count())

    def machines(self) -> list[Machine]:
        """Describe this machine alone. In a container, its limits on cores and memory count."""
        import psutil

        memory = psutil.virtual_memory().total
        with suppress(OSError, ValueError):
            memory = min(memory, int(_CONTAINER_MEMORY.read_text()))
        return [Machine(core_count(), memory, _gpu_count())]

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """Call `work` on a team of workers of a temporary Ray, and return rank 0's result.

        Ray starts in a child process, since it takes over the environment of the one that starts
        it.
        """
        with closing(_ProcessTasks(1)) as child:
            return child.call(partial(_train_on_own_ray, work, team), scratch, progress)


def call_in_child(work: Callable[[], R]) -> R:
    """Return `work()`, called in a child process that is killed if the caller stops waiting."""
    with closing(_ProcessTasks(1)) as child:
        return child.call(lambda _: work(), None, lambda *_, **__: check_abandoned())


class _ProcessTasks(Tasks):
    """A pool of child processes, which start when the first task is submitted."""

    def __init__(self, size: int) -> None:
        self.size = size

    @cached_property
    def _executor(self) -> Any:
        """Start the pool of child processes, and return its executor.

        Unlike multiprocessing, loky neither forks a threaded process nor reruns its script. Its
        check for memory leaks is off, since it would mistake a child's imports for one and restart
        it.

        A worker of `multiprocessing.Pool` is a daemon, which may have no children in case they
        outlive it. These children never do, so this process's daemon flag is cleared.
        """
        from loky import ProcessPoolExecutor

        multiprocessing.current_process().daemon = False
        no_leak_check = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
        return ProcessPoolExecutor(
            self.size, initializer=_exit_with_parent, initargs=(os.getpid(),), env=no_leak_check
        )

    def close(self) -> None:
        """Kill the child processes, if any were started."""
        if "_executor" in vars(self):
            self._executor.shutdown(kill_workers=True)

    def _submit(self, function: Callable[[T], Any], item: T) -> Any:
        """Start `function(item)` in a child process, and return its future."""
        return self._executor.submit(function, item)

    def _finished(self, task: Any) -> bool:
        """Wait up to `POLL_SECONDS` for a task's future, and return whether it is done."""
        return bool(wait([task], POLL_SECONDS).done)

    def _result(self, task: Any) -> Any:
        """Return the result of a finished task's future, or raise its exception."""
        return task.result()


def _exit_with_parent(parent: int) -> None:
    """Make this child process ignore the terminal's Ctrl-C, and die when process `parent` does.

    The child gets a process group of its own, all of which is killed, with any Ray that it started.
    """

    def watch() -> None:
        """Wait until the parent process has ended, and then kill this process's group."""
        while os.getppid() == parent:
            time.sleep(POLL_SECONDS)
        os.killpg(0, signal.SIGKILL)

    os.setsid()
    threading.Thread(target=watch, daemon=True).start()


def _train_on_own_ray(work: Callable[[Worker], R], team: Team, scratch: Path) -> R:
    """Start a private Ray, call `work` on a team of its workers, and return rank 0's result."""
    from polyseme_services.runtime.ray.local import local_ray

    with local_ray():
        from polyseme_services.runtime.ray.train import train

        return train(work, team, scratch)


def _onnx_has_gpu() -> bool:
    """Tell whether this machine has NVIDIA's driver, and ONNX Runtime's build for it."""
    return bool(shutil.which("nvidia-smi") and any(distributions(name="onnxruntime-gpu")))


def _gpu_count() -> int:
    """Count this machine's CUDA GPUs, or return 0 if it lacks the driver or PyTorch.

    PyTorch takes seconds to import, so it is asked only where there is a driver.
    """
    if not (shutil.which("nvidia-smi") and find_spec("torch")):
        return 0
    import torch

    return torch.cuda.device_count()

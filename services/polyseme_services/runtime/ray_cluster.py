"""Work on the Ray cluster to which this process belongs."""

import json
import os
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import ray

from polyseme_services.runtime import ray_jobs
from polyseme_services.runtime.compute import POLL_SECONDS, Keep, Machine, Member, R, T, Tasks, Team
from polyseme_services.runtime.ray_leftovers import keep_freeing_leftovers
from polyseme_services.runtime.work import Progress


class RayCluster:
    is_cluster = True

    def launch(self, keep: Keep[R], attempt: Callable[[], R], unwanted: Callable[[], bool]) -> None:
        ray_jobs.launch(keep, attempt, unwanted)

    def tasks(self) -> Tasks:
        return _RayTasks(max(sum(machine.cores for machine in _running_machines()), 1))

    def machines(self) -> list[Machine]:
        return _running_machines() + _gpu_pool()

    def train(
        self, work: Callable[[Member], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """From a task of its own, since ending that is the only way to end Ray Train's run."""
        keep_freeing_leftovers()
        with closing(self.tasks()) as tasks:
            return tasks.call(partial(_train, work, team), scratch, progress)


def _running_machines() -> list[Machine]:
    nodes = [
        node["Resources"]
        for node in ray.nodes()
        if node["Alive"] and node["Labels"].get(ray_jobs.POOL_LABEL) != ray_jobs.GPU_POOL
    ]
    return [
        Machine(int(has.get("CPU", 0)), int(has.get("memory", 0)), int(has.get("GPU", 0)))
        for has in nodes
    ]


def _gpu_pool() -> list[Machine]:
    """The nodes that an autoscaler starts on demand, of which Ray knows nothing until then."""
    pool = json.loads(os.environ.get("POLYSEME_GPU_POOL") or "null")
    return (
        [Machine(pool["cores"], pool["gib"] << 30, pool["gpus"], True)] * pool["nodes"]
        if pool
        else []
    )


def _train(work: Callable[[Member], R], team: Team, scratch: Path) -> R:
    from polyseme_services.runtime.ray_train import train

    return train(work, team, scratch)


@ray.remote(num_cpus=1, label_selector=ray_jobs.OFF_THE_GPU_POOL)
def _task(function: Any, item: Any) -> Any:
    return function(item)


class _RayTasks(Tasks):
    """A job lends its own core to these while it waits. Ray repeats one whose worker is lost."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._running: set[Any] = set()

    def close(self) -> None:
        for task in self._running:
            ray.cancel(task, force=True)

    def _submit(self, function: Callable[[T], Any], item: T) -> Any:
        task = _task.remote(function, item)
        self._running.add(task)
        return task

    def _finished(self, task: Any) -> bool:
        return bool(ray.wait([task], timeout=POLL_SECONDS)[0])

    def _result(self, task: Any) -> Any:
        self._running.remove(task)
        try:
            return ray.get(task)
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None

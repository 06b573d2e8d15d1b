"""Work on the Ray cluster to which this process belongs."""

import json
import os
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import ray

from polyseme_services.runtime.compute import POLL_SECONDS, Keep, Machine, R, T, Tasks, Team, Worker
from polyseme_services.runtime.ray import jobs as ray_jobs
from polyseme_services.runtime.ray.placement_groups import start_placement_group_cleaner
from polyseme_services.runtime.ray.private import kubernetes_quantity
from polyseme_services.runtime.work import Progress

# The keys are the values of a node's pool label.
_POOL_SETTINGS = {"jobs": "POLYSEME_JOBS_POOL", ray_jobs.GPU_POOL: "POLYSEME_GPU_POOL"}


class RayCluster:
    is_cluster = True

    def launch(self, keep: Keep[R], attempt: Callable[[], R], unwanted: Callable[[], bool]) -> None:
        ray_jobs.launch(keep, attempt, unwanted)

    def tasks(self) -> Tasks:
        cores = sum(m.cores for m in self.machines() if m.is_running and not m.only_for_gpus)
        return _RayTasks(max(cores, 1))

    def machines(self) -> list[Machine]:
        nodes = [node for node in ray.nodes() if node["Alive"]]
        running = Counter(node["Labels"].get(ray_jobs.POOL_LABEL) for node in nodes)
        machines = [_machine(node) for node in nodes]
        for pool in _POOL_SETTINGS:
            machines += _not_yet_started(pool, running[pool])
        return machines

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """From a task of its own, since ending that is the only way to end Ray Train's run."""
        start_placement_group_cleaner()
        with closing(self.tasks()) as tasks:
            return tasks.call(partial(_train, work, team), scratch, progress)


def _machine(node: dict[str, Any]) -> Machine:
    has = node["Resources"]
    return Machine(
        cores=int(has.get("CPU", 0)),
        memory=int(has.get("memory", 0)),
        gpus=int(has.get("GPU", 0)),
        only_for_gpus=node["Labels"].get(ray_jobs.POOL_LABEL) == ray_jobs.GPU_POOL,
    )


def _not_yet_started(pool: str, running: int) -> list[Machine]:
    """The further nodes that an autoscaler may start in a pool, of which Ray knows nothing.

    The pool's setting gives its largest number of `nodes`, and each node's `cores`, `gpus` and
    memory, the last as `memory` or as `gib`. A figure may be a Kubernetes quantity, such as "16Gi".
    """
    if not (setting := os.environ.get(_POOL_SETTINGS[pool])):
        return []
    size = {name: kubernetes_quantity(value) for name, value in json.loads(setting).items()}
    machine = Machine(
        cores=size["cores"],
        memory=size["gib"] << 30 if "gib" in size else size["memory"],
        gpus=size.get("gpus", 0),
        only_for_gpus=pool == ray_jobs.GPU_POOL,
        is_running=False,
    )
    return [machine] * (size["nodes"] - running)


def _train(work: Callable[[Worker], R], team: Team, scratch: Path) -> R:
    from polyseme_services.runtime.ray.train import train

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

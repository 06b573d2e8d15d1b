"""Running jobs on the Ray cluster to which this process belongs."""

import json
import os
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import ray

from polyseme_services.runtime.compute import (
    POLL_SECONDS,
    TASKS_ON_A_GPU,
    Machine,
    Supervise,
    Tasks,
    Team,
    Worker,
)
from polyseme_services.runtime.ray import jobs as ray_jobs
from polyseme_services.runtime.ray.placement_groups import start_placement_group_cleaner
from polyseme_services.runtime.ray.private import kubernetes_quantity
from polyseme_services.runtime.work import Progress, R, T

_POOL_VARIABLES = {"jobs": "POLYSEME_JOBS_POOL", ray_jobs.GPU_POOL: "POLYSEME_GPU_POOL"}
"""For each value of a node's pool label, the environment variable that describes that pool."""


class RayCluster:
    """The `Compute` of a process that is already part of a Ray cluster, such as a Serve replica."""

    is_cluster = True

    def launch(
        self, supervise: Supervise[R], run: Callable[[], R], should_stop: Callable[[], bool]
    ) -> None:
        """Hand a job to the cluster's job supervisor, which runs it as a Ray task."""
        ray_jobs.launch(supervise, run, should_stop)

    def tasks(self, prefers_gpus: bool = False) -> Tasks:
        """Create a pool with a Ray task for each core of the running nodes not kept for GPUs.

        Work that `prefers_gpus` gets those that are free now, if any. No node is started for it.
        """
        if prefers_gpus and (gpus := int(ray.available_resources().get("GPU", 0))):
            return _RayTasks(gpus * TASKS_ON_A_GPU, _run_task_on_gpu)
        cores = sum(m.cores for m in self.machines() if m.is_running and not m.only_for_gpus)
        return _RayTasks(max(cores, 1), _run_task)

    def machines(self) -> list[Machine]:
        """List the cluster's live nodes, and then those that an autoscaler could add."""
        nodes = [node for node in ray.nodes() if node["Alive"]]
        running = Counter(node["Labels"].get(ray_jobs.POOL_LABEL) for node in nodes)
        further = [m for pool in _POOL_VARIABLES for m in _unstarted_machines(pool, running[pool])]
        return [*map(_describe_node, nodes), *further]

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """Call `work` on a team of Ray Train workers, and return rank 0's result.

        The run is started from a task of its own, since killing that task is the only way to end
        it.
        """
        start_placement_group_cleaner()
        with closing(self.tasks()) as tasks:
            return tasks.call(partial(_train, work, team), scratch, progress)


def _describe_node(node: dict[str, Any]) -> Machine:
    """Convert an entry of `ray.nodes()` to a `Machine`."""
    resources = node["Resources"]
    return Machine(
        cores=int(resources.get("CPU", 0)),
        memory=int(resources.get("memory", 0)),
        gpus=int(resources.get("GPU", 0)),
        only_for_gpus=node["Labels"].get(ray_jobs.POOL_LABEL) == ray_jobs.GPU_POOL,
    )


def _unstarted_machines(pool: str, running: int) -> list[Machine]:
    """List the nodes that an autoscaler may add to a pool, beyond the `running` ones.

    Ray knows nothing of them, so they come from the pool's environment variable. That is a JSON
    object with the largest number of `nodes`, and each node's `cores`, `gpus` and memory, the last
    as `memory` or as `gib`. A value may be a Kubernetes quantity, such as "16Gi".
    """
    if not (setting := os.environ.get(_POOL_VARIABLES[pool])):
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
    """Run `work` on Ray Train's workers. Ray Train is imported only in the task that calls this."""
    from polyseme_services.runtime.ray.train import train

    return train(work, team, scratch)


@ray.remote(num_cpus=1, label_selector=ray_jobs.OFF_THE_GPU_POOL)
def _run_task(function: Any, item: Any) -> Any:
    """Call `function(item)` as a Ray task, on one core of a node outside the GPU pool."""
    return function(item)


@ray.remote(num_cpus=1, num_gpus=1 / TASKS_ON_A_GPU, max_calls=0)
def _run_task_on_gpu(function: Any, item: Any) -> Any:
    """Call `function(item)` as a Ray task with a share of a GPU, in a worker that is used again."""
    return function(item)


class _RayTasks(Tasks):
    """A pool of Ray tasks. Ray repeats a task whose worker is lost.

    A job lends its own core to these tasks while it waits for them.
    """

    def __init__(self, size: int, run: Any) -> None:
        self.size, self._run = size, run
        self._running: set[Any] = set()

    def close(self) -> None:
        """Kill the tasks whose results have not been collected."""
        for task in self._running:
            ray.cancel(task, force=True)

    def _submit(self, function: Callable[[T], Any], item: T) -> Any:
        """Start `function(item)` as a Ray task, and return the reference to its result."""
        task = self._run.remote(function, item)
        self._running.add(task)
        return task

    def _finished(self, task: Any) -> bool:
        """Wait up to `POLL_SECONDS` for a Ray task, and return whether it has finished."""
        return bool(ray.wait([task], timeout=POLL_SECONDS)[0])

    def _result(self, task: Any) -> Any:
        """Return a Ray task's result, or raise its own exception without Ray's wrapper."""
        self._running.remove(task)
        try:
            return ray.get(task)
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None

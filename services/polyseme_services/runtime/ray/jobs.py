"""Jobs on Ray. One actor on the head node keeps them all, so they outlive any replica."""

import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import ray
from ray import cloudpickle

from polyseme.errors import JobCancelledError, PolysemeError, UnavailableError
from polyseme_services.runtime.compute import Keep, R
from polyseme_services.runtime.jobs.records import CANCELLED, LOST
from polyseme_services.runtime.logs import log, start_logging
from polyseme_services.runtime.ray.placement_groups import start_placement_group_cleaner
from polyseme_services.runtime.ray.private import LOWEST_PRIORITY, ON_HEAD_NODE
from polyseme_services.runtime.ray.ticket_queue import Turns
from polyseme_services.runtime.store.files import new_id

POOL_LABEL, GPU_POOL = "polyseme-pool", "gpu"
OFF_THE_GPU_POOL = {POOL_LABEL: f"!{GPU_POOL}"}
"""Otherwise work that needs no GPU would keep such nodes running."""

_GRACE_SECONDS = 3
_KEEPER_SECONDS = 120


def launch(keep: Keep[R], attempt: Callable[[], R], unwanted: Callable[[], bool]) -> None:
    keeper: Any = (
        ray.remote(_Keeper)
        .options(
            name="jobs",
            namespace="polyseme",
            get_if_exists=True,
            lifetime="detached",
            max_restarts=-1,
            max_task_retries=10,  # Safe, since a job's record can be made only once.
            num_cpus=0,
            resources=ON_HEAD_NODE,
        )
        .remote()
    )
    try:
        # As bytes, so that the keeper need not import what the work does.
        kept = keeper.keep.remote(keep, cloudpickle.dumps(attempt), unwanted)
        ray.get(kept, timeout=_KEEPER_SECONDS)  # The caller holds a lock that all jobs need.
    except ray.exceptions.GetTimeoutError:
        raise UnavailableError(
            "The keeper of jobs does not answer. Look at `polyseme jobs` before you try again."
        ) from None
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None
    except ray.exceptions.RayActorError:
        raise UnavailableError("The keeper of jobs is restarting. Try again.") from None


class _Keeper:
    def __init__(self) -> None:
        start_logging()
        start_placement_group_cleaner()
        self._turns = Turns()
        self._handle = ray.get_runtime_context().current_actor

    def keep(self, keep: Keep[Any], attempt: bytes, unwanted: Callable[[], bool]) -> None:
        self._turns.join(ticket := new_id())
        try:
            keep(partial(self._in_turn, ticket, attempt, unwanted))
        except Exception:
            self._turns.leave(ticket)
            raise

    def begun(self, ticket: str) -> None:
        self._turns.leave(ticket)

    def _in_turn(self, ticket: str, attempt: bytes, unwanted: Callable[[], bool]) -> Any:
        """Ray runs waiting tasks in any order, so it gets a job only once the last has begun."""
        try:
            while not self._turns.wait(ticket, _GRACE_SECONDS):
                if unwanted():
                    raise JobCancelledError(CANCELLED)
            return _outcome(_attempt.remote(attempt, self._handle, ticket), unwanted)
        finally:
            self._turns.leave(ticket)


def _outcome(task: Any, unwanted: Callable[[], bool]) -> Any:
    """Wait for a job's task, and kill it if it goes on for long after it is cancelled."""
    warned = False
    while not ray.wait([task], timeout=_GRACE_SECONDS)[0]:
        if (now := unwanted()) and warned:
            ray.cancel(task, force=True)
            raise JobCancelledError(CANCELLED)
        warned = now
    try:
        return ray.get(task)
    except ray.exceptions.OutOfMemoryError:
        raise MemoryError from None
    except ray.exceptions.RayTaskError:
        raise
    except ray.exceptions.RayError as error:
        log.warning("A job's worker was lost: %s", error)
        raise PolysemeError(LOST) from None


# A worker ends with its job, which frees the job's memory. A job never runs twice unasked.
@ray.remote(
    num_cpus=1,
    max_calls=1,
    max_retries=0,
    runtime_env=LOWEST_PRIORITY,
    label_selector=OFF_THE_GPU_POOL,
)
def _attempt(attempt: bytes, keeper: Any, ticket: str) -> Any:
    start_logging()
    work = pickle.loads(attempt)  # This imports the job's libraries, which can take seconds.
    keeper.begun.remote(ticket)
    return work()

"""Running jobs as Ray tasks.

One actor on the head node supervises them all, so that they outlive the replica that started them.
"""

import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import ray
from ray import cloudpickle

from polyseme.errors import JobCancelledError, PolysemeError, UnavailableError
from polyseme_services.runtime.compute import Supervise
from polyseme_services.runtime.jobs.records import CANCELLED, LOST
from polyseme_services.runtime.logs import log, start_logging
from polyseme_services.runtime.ray.placement_groups import start_placement_group_cleaner
from polyseme_services.runtime.ray.private import LOWEST_PRIORITY, ON_HEAD_NODE
from polyseme_services.runtime.ray.ticket_queue import TicketQueue
from polyseme_services.runtime.store.files import new_id
from polyseme_services.runtime.work import R

POOL_LABEL = "polyseme-pool"
GPU_POOL = "gpu"
OFF_THE_GPU_POOL = {POOL_LABEL: f"!{GPU_POOL}"}
"""The label selector for work that needs no GPU, which would otherwise keep GPU nodes running."""

_GRACE_SECONDS = 3
"""The time between checks for cancellation. A cancelled job gets one such span to stop."""
_ANSWER_SECONDS = 120
"""How long to wait for the supervisor. Meanwhile the caller holds a lock that all jobs need."""


def launch(supervise: Supervise[R], run: Callable[[], R], should_stop: Callable[[], bool]) -> None:
    """Hand a job to the supervisor actor, creating that if need be; see `Compute.launch`.

    `run` is sent as bytes, so that the supervisor need not import the libraries of the job's work.

    Raises:
        UnavailableError: The supervisor is restarting, or does not answer.
    """
    actor_class: Any = ray.remote(_JobSupervisor).options(
        name="jobs",
        namespace="polyseme",
        get_if_exists=True,
        lifetime="detached",
        max_restarts=-1,
        max_task_retries=10,  # This is safe, since a job's record can be created only once.
        num_cpus=0,
        resources=ON_HEAD_NODE,
    )
    supervisor = actor_class.remote()
    try:
        recorded = supervisor.submit.remote(supervise, cloudpickle.dumps(run), should_stop)
        ray.get(recorded, timeout=_ANSWER_SECONDS)
    except ray.exceptions.GetTimeoutError:
        raise UnavailableError(
            "The job supervisor does not answer. Look at `polyseme jobs` before you try again."
        ) from None
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None
    except ray.exceptions.RayActorError:
        raise UnavailableError("The job supervisor is restarting. Try again.") from None


class _JobSupervisor:
    """The Ray actor that holds every job's lock, and starts the jobs in the order they came."""

    def __init__(self) -> None:
        """Set up the Ray actor that supervises all jobs, and starts them in order of arrival."""
        start_logging()
        start_placement_group_cleaner()
        self._queue = TicketQueue()
        self._handle = ray.get_runtime_context().current_actor

    def submit(self, supervise: Supervise[R], run: bytes, should_stop: Callable[[], bool]) -> None:
        """Queue a job, and have `supervise` record it and run it in a thread of this actor.

        `run` is the pickled function that does the work, and `should_stop` tells of cancellation.
        """
        self._queue.join(ticket := new_id())
        try:
            supervise(partial(self._run_in_turn, ticket, run, should_stop))
        except Exception:
            self._queue.leave(ticket)
            raise

    def mark_started(self, ticket: str) -> None:
        """Take the job with this ticket out of the queue, so that the next one can be submitted."""
        self._queue.leave(ticket)

    def _run_in_turn(self, ticket: str, run: bytes, should_stop: Callable[[], bool]) -> Any:
        """Wait until a job is first in the queue, run it as a Ray task, and return its outcome.

        Ray runs waiting tasks in any order, so it is given a job only once the one before has
        started. A job that is cancelled while it waits raises `JobCancelledError`.
        """
        try:
            while not (self._queue.wait(ticket, _GRACE_SECONDS) or should_stop()):
                pass
            if should_stop():
                raise JobCancelledError(CANCELLED)
            return _wait_for_job(_run_job.remote(run, self._handle, ticket), should_stop)
        finally:
            self._queue.leave(ticket)


def _wait_for_job(task: Any, should_stop: Callable[[], bool]) -> Any:
    """Wait for a job's Ray task, and return its result.

    Raises:
        JobCancelledError: The task went on for long after it was cancelled, and has been killed.
        MemoryError: Ray killed the task for lack of memory.
        PolysemeError: The task's worker or node was lost.
    """
    was_cancelled = False
    while not ray.wait([task], timeout=_GRACE_SECONDS)[0]:
        if (is_cancelled := should_stop()) and was_cancelled:
            ray.cancel(task, force=True)
            raise JobCancelledError(CANCELLED)
        was_cancelled = is_cancelled
    try:
        return ray.get(task)
    except ray.exceptions.OutOfMemoryError:
        raise MemoryError from None
    except ray.exceptions.RayTaskError:
        raise
    except ray.exceptions.RayError as error:
        log.warning("A job's worker was lost: %s", error)
        raise PolysemeError(LOST) from None


@ray.remote(
    num_cpus=1,
    max_calls=1,
    max_retries=0,
    runtime_env=LOWEST_PRIORITY,
    label_selector=OFF_THE_GPU_POOL,
)
def _run_job(run: bytes, supervisor: Any, ticket: str) -> Any:
    """Unpickle a job's function, tell the supervisor that the job has started, and call it.

    The worker process ends with the job, which frees the job's memory. Ray never repeats this task,
    so a job does not run twice unasked.
    """
    start_logging()
    work = pickle.loads(run)  # This imports the job's libraries, which can take seconds.
    supervisor.mark_started.remote(ticket)
    return work()

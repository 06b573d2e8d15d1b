"""Running jobs in the caller's own process, with their tasks and workers on a Ray cluster."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from polyseme.errors import UnavailableError, quoted
from polyseme_services.runtime.compute import Compute, Machine, Supervise, Tasks, Team, Worker
from polyseme_services.runtime.work import Progress, R

_joining = threading.Lock()


class JoinedCluster:
    """The `Compute` of a process outside Ray that sends its tasks to the cluster at an address.

    It joins the cluster when a job first needs to, so that other calls do not import Ray.
    """

    is_cluster = True

    def __init__(self, address: str) -> None:
        self._address = address

    def launch(
        self, supervise: Supervise[R], run: Callable[[], R], should_stop: Callable[[], bool]
    ) -> None:
        """Start a job in a thread of this process, which stops by itself if it is cancelled."""
        supervise(run)

    def tasks(self, prefers_gpus: bool = False) -> Tasks:
        """Join the cluster if need be, and create a pool of Ray tasks on it."""
        return self._cluster().tasks(prefers_gpus)

    def machines(self) -> list[Machine]:
        """Join the cluster if need be, and list its nodes."""
        return self._cluster().machines()

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        """Join the cluster if need be, run `work` on a team there, and return rank 0's result."""
        return self._cluster().train(work, team, scratch, progress)

    def _cluster(self) -> Compute:
        """Connect this process to the Ray cluster, unless it is connected, and return the cluster.

        Raises:
            UnavailableError: The address is "local", or no cluster can be joined there.
        """
        import ray

        from polyseme_services.runtime.ray.cluster import RayCluster

        if self._address == "local":  # Ray would start a cluster, and without Polyseme's switches.
            raise UnavailableError("POLYSEME_RAY_ADDRESS must be a cluster's host:port, or auto.")
        with _joining:
            try:
                if not ray.is_initialized():
                    ray.init(self._address, log_to_driver=False, logging_level=logging.WARNING)
            except (ConnectionError, ValueError) as error:
                raise UnavailableError(
                    f"Cannot join a Ray cluster at {quoted(self._address)}. Check "
                    "POLYSEME_RAY_ADDRESS, and run Polyseme on one of the cluster's nodes."
                ) from error
        return RayCluster()

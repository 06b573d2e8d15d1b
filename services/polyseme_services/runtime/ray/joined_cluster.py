"""Jobs of the caller's own process, with their tasks and workers on a Ray cluster."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from polyseme.errors import UnavailableError, quoted
from polyseme_services.runtime.compute import Compute, Keep, Machine, R, Tasks, Team, Worker
from polyseme_services.runtime.work import Progress

_joining = threading.Lock()


class JoinedCluster:
    """It joins when a job first needs to, so that other calls do not import Ray."""

    is_cluster = True

    def __init__(self, address: str) -> None:
        self._address = address

    def launch(self, keep: Keep[R], attempt: Callable[[], R], unwanted: Callable[[], bool]) -> None:
        keep(attempt)

    def tasks(self) -> Tasks:
        return self._cluster().tasks()

    def machines(self) -> list[Machine]:
        return self._cluster().machines()

    def train(
        self, work: Callable[[Worker], R], team: Team, scratch: Path, progress: Progress
    ) -> R:
        return self._cluster().train(work, team, scratch, progress)

    def _cluster(self) -> Compute:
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

"""Calling the services in the caller's own process, with no gateway."""

import os
import threading
from functools import cache, partial
from pathlib import Path

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme_services.registry import load_service
from polyseme_services.runtime.ray.joined_cluster import JoinedCluster
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.this_machine import ThisMachine

_IMPORTING_PID = os.getpid()


class InProcess:
    """The SDK's transport that calls the services directly, importing each when first needed.

    `home` is the store's folder. Jobs run on this machine, unless POLYSEME_RAY_ADDRESS names a
    cluster.
    """

    def __init__(self, home: Path | None = None) -> None:
        self._home = home or default_home()
        cluster = os.environ.get("POLYSEME_RAY_ADDRESS", "").strip()
        compute = JoinedCluster(cluster) if cluster else ThisMachine()
        load = partial(load_service, home=self._home, compute=compute, is_local=True)
        self._service = cache(load)

    def call(self, method: Method, request: Message) -> Message:
        """Run the handler for `method` on a request, in this thread, and return its response."""
        if os.getpid() != _IMPORTING_PID:
            _limit_openmp_after_fork(os.getpid(), threading.get_ident())
        return self._service(method.service).handle(method, request)

    def close(self) -> None:
        """Forget the services that have been created. A later call creates them again."""
        self._service.cache_clear()

    def __reduce__(self) -> tuple[type["InProcess"], tuple[Path]]:
        """Pickle only the store's folder, so that another process creates its own services."""
        return InProcess, (self._home,)


@cache
def _limit_openmp_after_fork(_process: int, _thread: int) -> None:
    """Limit OpenMP to one thread, in a process that was forked after this module was imported.

    OpenMP would otherwise wait for ever for threads that only the parent has. The arguments are
    only the cache's key, so that this runs once in each thread of each process.
    """
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, user_api="openmp")

"""The services in the caller's own process."""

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

_IMPORTED_BY = os.getpid()


class InProcess:
    """A transport of the SDK. It imports each service when that is first called."""

    def __init__(self, home: Path | None = None) -> None:
        self._home = home or default_home()
        cluster = os.environ.get("POLYSEME_RAY_ADDRESS", "").strip()
        compute = JoinedCluster(cluster) if cluster else ThisMachine()
        self._service = cache(
            partial(load_service, home=self._home, compute=compute, is_local=True)
        )

    def call(self, method: Method, request: Message) -> Message:
        if os.getpid() != _IMPORTED_BY:
            _forget_parents_threads(os.getpid(), threading.get_ident())
        return self._service(method.service).handle(method, request)

    def close(self) -> None:
        self._service.cache_clear()

    def __reduce__(self) -> tuple[type["InProcess"], tuple[Path]]:
        return InProcess, (self._home,)


@cache
def _forget_parents_threads(_process: int, _thread: int) -> None:
    """After a fork, OpenMP would wait for ever for threads that only the parent has."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, user_api="openmp")

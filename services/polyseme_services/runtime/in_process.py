"""The services in the caller's own process."""

import os
from functools import cache, partial

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme_services.runtime.base import load_service
from polyseme_services.runtime.joined_cluster import JoinedCluster
from polyseme_services.runtime.store import default_home
from polyseme_services.runtime.this_machine import ThisMachine


class InProcess:
    """A transport of the SDK. It imports each service when that is first called."""

    def __init__(self) -> None:
        cluster = os.environ.get("POLYSEME_RAY_ADDRESS", "").strip()
        compute = JoinedCluster(cluster) if cluster else ThisMachine()
        self._service = cache(
            partial(load_service, home=default_home(), compute=compute, is_local=True)
        )

    def call(self, method: Method, request: Message) -> Message:
        return self._service(method.service).handle(method, request)

    def close(self) -> None:
        self._service.cache_clear()

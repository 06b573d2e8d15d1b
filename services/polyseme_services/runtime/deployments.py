"""The services as Ray Serve deployments."""

import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context

from google.protobuf.message import DecodeError

from polyseme.api import METHOD_AT_PATH, Method
from polyseme.errors import InvalidArgumentError, OverloadedError, PolysemeError
from polyseme.progress import ABANDONED
from polyseme_services.runtime.base import load_service
from polyseme_services.runtime.calls import CALL, Call
from polyseme_services.runtime.kept import ENCODERS, MODELS, idle_seconds
from polyseme_services.runtime.local_ray import keep_replica_on_loopback
from polyseme_services.runtime.logs import start_logging
from polyseme_services.runtime.ray_cluster import RayCluster
from polyseme_services.runtime.store import default_home
from polyseme_services.runtime.work import core_count, return_free_memory

_MOST_THREADS = 8
# Of those threads: below the gateway, which must have the time to refuse calls, and above jobs.
_NICENESS = 8
_LONGEST_WAIT_FOR_A_THREAD = 30


class ServiceHost:
    """One service. Messages come and go as bytes, which the gateway passes on unread."""

    def __init__(self, name: str) -> None:
        keep_replica_on_loopback()
        start_logging()
        self.service = load_service(name, default_home(), RayCluster())
        self.service.warm_up()
        self._threads = ThreadPoolExecutor(
            min(max(core_count(), 4), _MOST_THREADS), initializer=os.nice, initargs=(_NICENESS,)
        )
        threading.Thread(target=_keep_unloading, args=(idle_seconds(),), daemon=True).start()

    async def call(self, grpc_path: str, payload: bytes, request_id: str) -> bytes | PolysemeError:
        """An error is returned, since Ray would wrap a raised one in its traceback."""
        abandoned, context = threading.Event(), Context()
        context.run(ABANDONED.set, abandoned)
        context.run(CALL.set, Call(request_id))
        method, arrival = METHOD_AT_PATH[grpc_path], time.monotonic()
        try:
            return await asyncio.wrap_future(
                self._threads.submit(context.run, self._answer, method, payload, arrival)
            )
        finally:
            abandoned.set()

    async def loaded_models(self) -> int:
        return len(MODELS)

    def _answer(self, method: Method, payload: bytes, arrival: float) -> bytes | PolysemeError:
        if time.monotonic() > arrival + _LONGEST_WAIT_FOR_A_THREAD:
            return OverloadedError(f"The {method.service} service is busy. Try again later.")
        try:
            request = method.request.FromString(payload)
            return self.service.handle(method, request).SerializeToString()
        except DecodeError:
            return InvalidArgumentError(f"The request is not a {method.request.DESCRIPTOR.name}.")
        except PolysemeError as error:
            return error


def _keep_unloading(seconds: float) -> None:
    while True:
        time.sleep(seconds / 10)
        if MODELS.drop_idle(seconds) | ENCODERS.drop_idle(seconds):
            return_free_memory()

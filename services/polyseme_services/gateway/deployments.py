"""The services as Ray Serve deployments."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from functools import cache, partial
from threading import Event, Thread

from polyseme.api import SERVICES, Method
from polyseme.errors import OverloadedError, PolysemeError
from polyseme.progress import ABANDONED
from polyseme_services.gateway.idle_caches import idle_seconds, keep_dropping_idle_entries
from polyseme_services.gateway.wire import METHOD_AT_PATH, decode_request, encode_response
from polyseme_services.registry import load_service
from polyseme_services.runtime.cache import PROCESS_CACHES
from polyseme_services.runtime.calls import CALL, Call
from polyseme_services.runtime.logs import start_logging
from polyseme_services.runtime.ray.cluster import RayCluster
from polyseme_services.runtime.ray.private import keep_replica_on_loopback
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.work import core_count

_MOST_THREADS = 8
_LONGEST_WAIT_FOR_A_THREAD = 30


def prepare_replica() -> None:
    """Call this first in the constructor of every deployment."""
    keep_replica_on_loopback()
    start_logging()


class ServiceHost:
    """A replica that answers calls. It decodes and encodes them too, so the gateway need not."""

    def __init__(self, lanes: dict[str, int]) -> None:
        """`lanes` names each pool of threads, with its niceness; see `gateway.lanes`."""
        prepare_replica()
        self._service = cache(partial(load_service, home=default_home(), compute=RayCluster()))
        for service in SERVICES.keys() & lanes.keys():
            self._service(service).warm_up()
        size = min(max(core_count(), 4), _MOST_THREADS)
        self._threads = {
            lane: ThreadPoolExecutor(size, initializer=os.nice, initargs=(niceness,))
            for lane, niceness in lanes.items()
        }
        Thread(target=partial(keep_dropping_idle_entries, idle_seconds()), daemon=True).start()

    async def call(
        self,
        lane: str,
        grpc_path: str,
        payload: bytes,
        as_json: bool,
        request_id: str,
        may_write: bool,
    ) -> bytes | PolysemeError:
        """An error is returned, since Ray would wrap a raised one in its traceback."""
        abandoned, context = Event(), Context()
        context.run(ABANDONED.set, abandoned)
        context.run(CALL.set, Call(request_id, may_write=may_write))
        answer = partial(
            self._answer, METHOD_AT_PATH[grpc_path], payload, as_json, time.monotonic()
        )
        try:
            return await asyncio.wrap_future(self._threads[lane].submit(context.run, answer))
        finally:
            abandoned.set()

    async def loaded_models(self) -> int:
        return len(PROCESS_CACHES.get("models", ()))

    def _answer(
        self, method: Method, payload: bytes, as_json: bool, arrival: float
    ) -> bytes | PolysemeError:
        if time.monotonic() > arrival + _LONGEST_WAIT_FOR_A_THREAD:
            return OverloadedError(f"The {method.service} service is busy. Try again later.")
        try:
            request = decode_request(method, payload, as_json)
            return encode_response(self._service(method.service).handle(method, request), as_json)
        except PolysemeError as error:
            return error

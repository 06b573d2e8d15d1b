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
from polyseme.v1.polysemy_pb2 import DisambiguateTextRequest
from polyseme_services.gateway.idle_caches import idle_seconds, keep_dropping_idle_entries
from polyseme_services.gateway.lanes import ENCODERS
from polyseme_services.gateway.wire import METHOD_AT_PATH, decode_request, encode_response
from polyseme_services.registry import load_service
from polyseme_services.runtime.cache import PROCESS_CACHES
from polyseme_services.runtime.calls import CALL, Call
from polyseme_services.runtime.logs import log, start_logging
from polyseme_services.runtime.ray.cluster import RayCluster
from polyseme_services.runtime.ray.private import keep_replica_on_loopback
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.work import core_count

_MAX_THREADS_PER_LANE = 8
_THREADS_FOR_SENTENCES = 32
"""Most of these only wait for a pass of the encoder, which their calls will then share."""
_MAX_QUEUED_SECONDS = 30
"""A call that has waited this long for a thread is refused, and not started."""


def prepare_replica() -> None:
    """Keep this replica's port private and start its log. Each deployment calls this first."""
    keep_replica_on_loopback()
    start_logging()


class ServiceHost:
    """A replica that answers calls. It decodes and encodes them too, so the gateway need not."""

    def __init__(self, lanes: dict[str, int]) -> None:
        """Load the services of this deployment, and create a pool of threads for each lane.

        `lanes` gives each lane's name, with the niceness of its threads; see `gateway.lanes`.
        """
        prepare_replica()
        self._service = cache(partial(load_service, home=default_home(), compute=RayCluster()))
        for service in SERVICES.keys() & lanes.keys():
            self._service(service).warm_up()
        if ENCODERS in lanes:
            self._warm_up_encoder()
        size = min(max(core_count(), 4), _MAX_THREADS_PER_LANE)
        self._threads = {
            lane: ThreadPoolExecutor(
                _THREADS_FOR_SENTENCES if lane == ENCODERS else size,
                initializer=os.nice,
                initargs=(niceness,),
            )
            for lane, niceness in lanes.items()
        }
        Thread(target=partial(keep_dropping_idle_entries, idle_seconds()), daemon=True).start()

    async def call(
        self, lane: str, grpc_path: str, payload: bytes, as_json: bool, caller: Call
    ) -> bytes | PolysemeError:
        """Answer a call in a thread of `lane`, and return the encoded response or the error.

        The error is returned, since Ray would wrap a raised one in its traceback. If this coroutine
        is cancelled, the thread is told that its work is abandoned.

        Args:
            lane: The pool of threads to use.
            grpc_path: Names the RPC, even if the call came over HTTP.
            payload: The encoded request.
            as_json: Whether the request and the response are JSON, and not protobuf's bytes.
            caller: The request's id, and whether its key may write.
        """
        abandoned, context = Event(), Context()
        context.run(ABANDONED.set, abandoned)
        context.run(CALL.set, caller)
        method = METHOD_AT_PATH[grpc_path]
        answer = partial(self._answer, method, payload, as_json, time.monotonic())
        try:
            return await asyncio.wrap_future(self._threads[lane].submit(context.run, answer))
        finally:
            abandoned.set()

    async def loaded_models(self) -> int:
        """Count the models that this replica has in memory."""
        return len(PROCESS_CACHES.get("models", ()))

    def _warm_up_encoder(self) -> None:
        """Load the default encoder, and all else that the first sentence would wait for.

        A failure is only logged, since look-ups would stop too if this replica could not start.
        """
        from polyseme_services.encoders.loading import DEFAULT, load_transformer

        method = METHOD_AT_PATH["/polyseme.v1.PolysemyService/DisambiguateText"]
        request = DisambiguateTextRequest(text="She sat on the bank of the river.")
        try:
            load_transformer(DEFAULT, may_download=False)
            self._service(method.service).handle(method, request)
        except PolysemeError as error:
            log.error("The default encoder does not work: %s", error)

    def _answer(
        self, method: Method, payload: bytes, as_json: bool, arrival: float
    ) -> bytes | PolysemeError:
        """Decode a request, run its handler, and return the encoded response or the error.

        `arrival` is the `time.monotonic()` at which the call was queued. One that waited too long
        is refused.
        """
        if time.monotonic() > arrival + _MAX_QUEUED_SECONDS:
            return OverloadedError(f"The {method.service} service is busy. Try again later.")
        try:
            request = decode_request(method, payload, as_json)
            return encode_response(self._service(method.service).handle(method, request), as_json)
        except PolysemeError as error:
            return error

"""gRPC's standard services, which need no key: health checks and reflection."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from polyseme.errors import InvalidArgumentError, NotFoundError, OverloadedError, quoted
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.grpc_calls import aborting_on_error, read_request
from polyseme_services.gateway.limits import MAX_HEADER_SECONDS, MAX_OPEN_STREAMS
from polyseme_services.gateway.waiting import WaitingRoom

_MAX_UNSENT_REQUESTS = 100
_POLL_SECONDS = 1


def add_standard_services(
    server: grpc.aio.Server, names: list[str], dispatcher: Dispatcher
) -> None:
    """Add health checks and reflection to a gRPC server, for the services with these full names."""
    streams, room = _StreamLimit(), WaitingRoom(_MAX_UNSENT_REQUESTS, MAX_HEADER_SECONDS)
    checks = _Health(names, dispatcher, streams, room)
    handlers: dict[str, Any] = {
        name: grpc.stream_stream_rpc_method_handler(
            handle, HealthCheckRequest.FromString, HealthCheckResponse.SerializeToString
        )
        for name, handle in (("Check", checks.check), ("Watch", checks.watch))
    }
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(health.SERVICE_NAME, handlers)]
    )
    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(
        _Reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], streams, room), server
    )


class _StreamLimit:
    """A limit on open streams, which could otherwise leave the server no room for calls."""

    def __init__(self) -> None:
        self._open = 0

    @asynccontextmanager
    async def open_stream(self) -> AsyncIterator[None]:
        """Count a stream as open during the block, or raise `OverloadedError` at the limit."""
        if self._open >= MAX_OPEN_STREAMS:
            raise OverloadedError(
                f"{MAX_OPEN_STREAMS} streams are open, which is the limit. Try again later."
            )
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1


class _Health:
    """gRPC's health service. It reports SERVING only once every service has started.

    A cluster that fails to start thus gets no calls. The empty name stands for the whole server.
    """

    def __init__(
        self, names: list[str], dispatcher: Dispatcher, streams: _StreamLimit, room: WaitingRoom
    ) -> None:
        self._names, self._dispatcher = {"", *names}, dispatcher
        self._streams, self._room = streams, room

    async def check(self, _: Any, context: Any) -> None:
        """Answer a health check with the status of the service that it names."""
        async with aborting_on_error(context):
            name = (await read_request(context, self._room)).service
            if name not in self._names:
                raise NotFoundError(f"There is no service {quoted(name)}.")
            async with self._room.waiting():  # A caller can also leave the answer unread.
                await context.write(HealthCheckResponse(status=await self._status(name)))

    async def watch(self, _: Any, context: Any) -> None:
        """Stream a service's status, and each change of it, until the caller hangs up."""
        async with aborting_on_error(context):
            name, last = (await read_request(context, self._room)).service, None
            async with self._streams.open_stream():
                while last in (None, HealthCheckResponse.NOT_SERVING):
                    if (status := await self._status(name)) != last:
                        await context.write(HealthCheckResponse(status=(last := status)))
                    await asyncio.sleep(_POLL_SECONDS)
                await asyncio.Event().wait()  # Any other status is final. Wait for the caller.

    async def _status(self, name: str) -> Any:
        """Return the health status for a service's name: unknown, serving or not serving."""
        if name not in self._names:
            return HealthCheckResponse.SERVICE_UNKNOWN
        is_ready = await self._dispatcher.is_ready()
        return HealthCheckResponse.SERVING if is_ready else HealthCheckResponse.NOT_SERVING


class _Reflection(reflection.aio.ReflectionServicer):
    """gRPC's reflection service, with limits on open streams and on the wait for a request."""

    def __init__(self, names: list[str], streams: _StreamLimit, room: WaitingRoom) -> None:
        super().__init__(names)
        self._streams, self._room = streams, room

    async def ServerReflectionInfo(self, _: Any, context: Any) -> None:
        """Answer each reflection request of one stream, which counts against the limit."""
        async with aborting_on_error(context), self._streams.open_stream():
            async for reply in super().ServerReflectionInfo(self._requests(context), context):
                await context.write(reply)

    async def _requests(self, context: Any) -> AsyncIterator[Any]:
        """Yield a stream's requests as they arrive, until the caller ends the stream."""
        with suppress(InvalidArgumentError):  # The caller has no more to ask.
            while True:
                yield await read_request(context, self._room)

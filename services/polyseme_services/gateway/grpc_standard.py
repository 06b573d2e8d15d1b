"""gRPC's standard services, which need no key: health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from polyseme.settings import MAX_OPEN_STREAMS
from polyseme_services.gateway.dispatch import Dispatcher


async def add_standard_services(
    server: grpc.aio.Server, names: list[str], dispatcher: Dispatcher
) -> None:
    streams = _Streams()
    checks = _Health(dispatcher, streams)
    for name in ["", *names]:
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(
        _Reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], streams), server
    )


class _Streams:
    """These stay open as long as their clients like, and so could leave no room for calls."""

    def __init__(self) -> None:
        self._open = 0

    @asynccontextmanager
    async def place(self, context: Any) -> AsyncIterator[None]:
        if self._open >= MAX_OPEN_STREAMS:
            await context.abort(
                grpc.StatusCode.RESOURCE_EXHAUSTED,
                f"{MAX_OPEN_STREAMS} streams are open, which is the limit. Try again later.",
            )
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1


class _Health(health.aio.HealthServicer):
    def __init__(self, dispatcher: Dispatcher, streams: _Streams) -> None:
        super().__init__()
        self._dispatcher, self._streams = dispatcher, streams

    async def Check(self, request: Any, context: Any) -> Any:
        """Or a new cluster whose services fail to start would be sent calls."""
        if await self._dispatcher.is_ready():
            return await super().Check(request, context)
        return health_pb2.HealthCheckResponse(status=health_pb2.HealthCheckResponse.NOT_SERVING)

    async def Watch(self, request: Any, context: Any) -> None:
        async with self._streams.place(context):
            await super().Watch(request, context)


class _Reflection(reflection.aio.ReflectionServicer):
    def __init__(self, names: list[str], streams: _Streams) -> None:
        super().__init__(names)
        self._streams = streams

    async def ServerReflectionInfo(self, requests: Any, context: Any) -> None:
        async with self._streams.place(context):
            async for reply in super().ServerReflectionInfo(requests, context):
                await context.write(reply)

"""The gateway's gRPC server, with reflection and standard health checks."""

from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from polyseme.api import METHODS, REASON_TRAILER, SERVICES, Method
from polyseme.errors import PolysemeError
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme_services.gateway.access import Access

_MOST_CALLS_AT_ONCE = 1_000  # Further ones get RESOURCE_EXHAUSTED.

Forward = Callable[[Method, bytes], Awaitable[bytes]]


async def start_grpc(address: str, forward: Forward, access: Access) -> grpc.aio.Server:
    server = grpc.aio.server(
        options=[("grpc.max_receive_message_length", MAX_REQUEST_BYTES)],
        maximum_concurrent_rpcs=_MOST_CALLS_AT_ONCE,
    )
    for name, service in SERVICES.items():
        handlers = {
            method.descriptor.name: _handler(method, forward, access)
            for method in METHODS
            if method.service == name
        }
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, handlers)]
        )
    names = [service.full_name for service in SERVICES.values()]
    checks = health.aio.HealthServicer()
    for name in ["", *names]:
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection(
        [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    server.add_insecure_port(address)
    await server.start()
    return server


def _handler(method: Method, forward: Forward, access: Access) -> Any:
    async def handle(payload: bytes, context: Any) -> bytes:
        try:
            access.check_key(dict(context.invocation_metadata()).get("authorization", ""))
            return await forward(method, payload)
        except PolysemeError as error:
            status = grpc.StatusCode[error.codes.grpc_status]
            await context.abort(status, str(error), ((REASON_TRAILER, error.codes.reason),))
            raise

    return grpc.unary_unary_rpc_method_handler(handle)

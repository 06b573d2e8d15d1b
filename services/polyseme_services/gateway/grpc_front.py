"""The gateway's gRPC server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from polyseme.api import METHODS, REASON_TRAILER, REQUEST_ID_HEADER, SERVICES, Method
from polyseme.errors import PolysemeError
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.grpc_standard import add_standard_services
from polyseme_services.gateway.metrics import Metrics, request_id

_MOST_CALLS_AT_ONCE = 1_000  # Further ones get RESOURCE_EXHAUSTED before they are read.
_DRAIN_SECONDS = 5
_OPTIONS = [
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    # Clients then connect anew, and so spread over gateways that have started since.
    ("grpc.max_connection_age_ms", 600_000),
]


@dataclass(frozen=True)
class GrpcPort:
    host: str
    port: int
    tls: tuple[Path, Path] | None = None
    """The files of a certificate and its key."""

    @property
    def address(self) -> str:
        return authority(self.host, self.port)


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@asynccontextmanager
async def serving_grpc(
    port: GrpcPort, dispatcher: Dispatcher, access: Access, metrics: Metrics
) -> AsyncIterator[None]:
    server = grpc.aio.server(options=_OPTIONS, maximum_concurrent_rpcs=_MOST_CALLS_AT_ONCE)
    for name, service in SERVICES.items():
        handlers = {
            method.descriptor.name: _handler(method, dispatcher, access, metrics)
            for method in METHODS
            if method.service == name
        }
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, handlers)]
        )
    await add_standard_services(server, [one.full_name for one in SERVICES.values()], dispatcher)
    if port.tls:
        chain, key = (path.read_bytes() for path in port.tls)
        server.add_secure_port(port.address, grpc.ssl_server_credentials([(key, chain)]))
    else:
        server.add_insecure_port(port.address)
    await server.start()
    yield
    await server.stop(_DRAIN_SECONDS)


def _handler(method: Method, dispatcher: Dispatcher, access: Access, metrics: Metrics) -> Any:
    async def handle(payload: bytes, context: Any) -> bytes:
        headers = dict(context.invocation_metadata())
        request = request_id(headers.get(REQUEST_ID_HEADER, ""))
        trailers = [(REQUEST_ID_HEADER, request)]
        try:
            with metrics.observing(method, "grpc", request):
                access.check_key(headers.get("authorization", ""), method.only_reads)
                reply = await dispatcher.forward(method, payload)
        except PolysemeError as error:
            status = grpc.StatusCode[error.codes.grpc_status]
            await context.abort(
                status, str(error), (*trailers, (REASON_TRAILER, error.codes.reason))
            )
            raise
        context.set_trailing_metadata(trailers)
        return reply

    return grpc.unary_unary_rpc_method_handler(handle)

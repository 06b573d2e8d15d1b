"""The gateway's gRPC server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import grpc

from polyseme.api import METHODS, SERVICES, Method
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme_services.gateway.access import Access, Right
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.grpc_calls import aborting_on_error, read_request
from polyseme_services.gateway.grpc_standard import add_standard_services
from polyseme_services.gateway.limits import (
    MAX_CONNECTION_SECONDS,
    MAX_HEADER_SECONDS,
    MAX_SENDING_SECONDS,
)
from polyseme_services.gateway.local_users import Address
from polyseme_services.gateway.metrics import Metrics, request_id
from polyseme_services.gateway.waiting import WaitingRoom
from polyseme_services.gateway.wire import REQUEST_ID_HEADER

_MAX_OPEN_CALLS = 1_000
"""gRPC refuses further calls with RESOURCE_EXHAUSTED, before they are read."""
_MAX_UNSENT_REQUESTS = 200
_DRAIN_SECONDS = 5
_OPTIONS = [
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.server_handshake_timeout_ms", 1000 * MAX_HEADER_SECONDS),
    # Clients then connect anew, and so spread over gateways that have started since.
    ("grpc.max_connection_age_ms", 1000 * MAX_CONNECTION_SECONDS),
]


@dataclass(frozen=True)
class GrpcPort:
    """Where the gateway's gRPC server listens, and with which certificate."""

    host: str
    port: int
    tls: tuple[Path, Path] | None = None
    """The files of a certificate and its key, or None to serve without TLS."""

    @property
    def address(self) -> str:
        return authority(self.host, self.port)

    def connection(self, peer: str) -> tuple[Address, Address]:
        """Return the client's and the server's address for a peer such as "ipv4:127.0.0.1:40312".

        A server on "localhost" listens on both 127.0.0.1 and ::1, and the client's address says
        which of them it called.
        """
        host, _, port = unquote(peer).partition(":")[2].rpartition(":")
        host = host.strip("[]")
        return (host, int(port)), (host if self.host == "localhost" else self.host, self.port)


def authority(host: str, port: int) -> str:
    """Join a host and a port as a URL does, with an IPv6 address in brackets."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@asynccontextmanager
async def serving_grpc(
    port: GrpcPort, dispatcher: Dispatcher, access: Access, metrics: Metrics
) -> AsyncIterator[None]:
    """Serve every RPC, health checks and reflection on `port` for the length of the block.

    When the block ends, the calls under way get a few seconds to finish.
    """
    server = grpc.aio.server(options=_OPTIONS, maximum_concurrent_rpcs=_MAX_OPEN_CALLS)
    room = WaitingRoom(_MAX_UNSENT_REQUESTS, MAX_SENDING_SECONDS)

    async def handle(method: Method, _: Any, context: Any) -> bytes:
        """Answer one gRPC call: check its caller, read its request, and forward that."""
        headers, needed = dict(context.invocation_metadata()), Right.needed_for(method)
        request = request_id(headers.get(REQUEST_ID_HEADER, ""))
        trailers = [(REQUEST_ID_HEADER, request)]
        async with aborting_on_error(context, trailers):
            with metrics.observing(method, "grpc", request):
                access.check_user(*port.connection(context.peer()), needed)
                right = access.check_key(headers.get("authorization", ""), needed)
                payload = await read_request(context, room)
                reply = await dispatcher.forward(method, payload, right, as_json=False)
        context.set_trailing_metadata(trailers)
        return reply

    for name, service in SERVICES.items():
        handlers: dict[str, Any] = {
            method.descriptor.name: grpc.stream_unary_rpc_method_handler(partial(handle, method))
            for method in METHODS
            if method.service == name
        }
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, handlers)]
        )
    add_standard_services(server, [one.full_name for one in SERVICES.values()], dispatcher)
    if port.tls:
        chain, key = (path.read_bytes() for path in port.tls)
        server.add_secure_port(port.address, grpc.ssl_server_credentials([(key, chain)]))
    else:
        server.add_insecure_port(port.address)
    await server.start()
    yield
    await server.stop(_DRAIN_SECONDS)

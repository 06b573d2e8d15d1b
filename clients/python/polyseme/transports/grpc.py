"""Calling a gateway over gRPC."""

from typing import Any
from urllib.parse import urlsplit

import grpc
from google.protobuf.message import Message

from polyseme.api import METHODS, REASON_TRAILER, Method
from polyseme.errors import PolysemeError, error_from
from polyseme.settings import MAX_RESPONSE_BYTES
from polyseme.transports.remote import Remote

_OPTIONS = [
    ("grpc.max_receive_message_length", MAX_RESPONSE_BYTES),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # A machine that is switched off closes no connection.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]


class GrpcWire:
    """A gRPC channel to a gateway, which sends each request once."""

    def __init__(self, remote: Remote) -> None:
        self.has_answered = False
        self._remote, self._metadata = remote, tuple(remote.headers.items())
        self._channel = _channel(remote)
        self._calls: dict[str, grpc.UnaryUnaryMultiCallable[bytes, bytes]] = {
            method.grpc_path: self._channel.unary_unary(method.grpc_path) for method in METHODS
        }

    def send(self, method: Method, request: Message, timeout: float) -> Message:
        """Send a request, and return its response within `timeout` seconds or raise its error."""
        try:
            reply = self._calls[method.grpc_path](
                request.SerializeToString(), timeout=timeout, metadata=self._metadata
            )
        except grpc.RpcError as error:
            raise self._failure(error) from None
        self.has_answered = True
        return method.response.FromString(reply)

    def close(self) -> None:
        self._channel.close()

    def _failure(self, error: Any) -> PolysemeError:
        """Convert a failed call to our error, by the gateway's reason or else gRPC's status."""
        code, details = error.code(), error.details() or ""
        if reason := dict(error.trailing_metadata() or ()).get(REASON_TRAILER):
            self.has_answered = True
            return error_from(reason, details)
        if code == grpc.StatusCode.DEADLINE_EXCEEDED:
            return self._remote.timeout_error()
        if code == grpc.StatusCode.RESOURCE_EXHAUSTED and "Concurrent RPC" in details:
            return self._remote.overload_error()
        return self._remote.unreachable_error("gRPC", code.name, details)


def _channel(remote: Remote) -> grpc.Channel:
    """Open a gRPC channel to a gateway, with TLS if its URL starts with grpcs."""
    url = urlsplit(remote.url)
    if url.scheme == "grpc":
        return grpc.insecure_channel(url.netloc, _OPTIONS)
    remote.tls_context()  # gRPC itself would not say what is wrong with the file.
    roots = remote.ca_file.read_bytes() if remote.ca_file else None
    return grpc.secure_channel(url.netloc, grpc.ssl_channel_credentials(roots), _OPTIONS)

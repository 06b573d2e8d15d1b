"""The three ways in which a client reaches the services: in-process, gRPC and HTTP."""

from typing import Protocol

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme.errors import UnavailableError
from polyseme.transports.remote import Remote
from polyseme.transports.retrying import Retrying


class Transport(Protocol):
    """What a client sends its requests through."""

    def call(self, method: Method, request: Message) -> Message:
        """Send a request to the RPC `method`, and return its response or raise `PolysemeError`."""

    def close(self) -> None:
        """Release the connection or the services."""


def in_process() -> Transport:
    """Create a transport that runs the services in this process, if they are installed."""
    try:
        from polyseme_services.in_process import InProcess
    except ModuleNotFoundError as error:
        raise services_missing("Set POLYSEME_URL to a gateway") from error
    return InProcess()


def connect(remote: Remote) -> Transport:
    """Create a transport to a gateway, over gRPC or HTTP as its URL says, which retries calls."""
    if remote.url.lower().startswith("grpc"):
        from polyseme.transports.grpc import GrpcWire

        return Retrying(GrpcWire, remote)
    from polyseme.transports.http import HttpWire

    return Retrying(HttpWire, remote)


def services_missing(remedy: str) -> UnavailableError:
    """Build the error for an installation without the services, which suggests `remedy` first."""
    return UnavailableError(
        f"polyseme-client has no services of its own. {remedy}, or install polyseme in its place."
    )

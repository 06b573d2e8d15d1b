"""The three ways in: in-process, gRPC and HTTP."""

from typing import Protocol

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme.errors import UnavailableError
from polyseme.transports.remote import Remote
from polyseme.transports.retrying import Retrying


class Transport(Protocol):
    def call(self, method: Method, request: Message) -> Message:
        """The method's response. Raises only `PolysemeError`."""

    def close(self) -> None: ...


def in_process() -> Transport:
    try:
        from polyseme_services.in_process import InProcess
    except ModuleNotFoundError as error:
        raise services_missing("Set POLYSEME_URL to a gateway") from error
    return InProcess()


def connect(remote: Remote) -> Transport:
    if remote.url.lower().startswith("grpc"):
        from polyseme.transports.grpc import GrpcWire

        return Retrying(GrpcWire, remote)
    from polyseme.transports.http import HttpWire

    return Retrying(HttpWire, remote)


def services_missing(remedy: str) -> UnavailableError:
    return UnavailableError(
        f"polyseme-client has no services of its own. {remedy}, or install polyseme in its place."
    )

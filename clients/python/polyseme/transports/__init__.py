"""The three ways in: in-process, gRPC and HTTP."""

from typing import Protocol
from urllib.parse import urlsplit

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme.errors import InvalidArgumentError, UnavailableError, quoted


class Transport(Protocol):
    def call(self, method: Method, request: Message) -> Message:
        """The method's response. Raises only `PolysemeError`."""

    def close(self) -> None: ...


def connect(url: str, api_key: str, timeout: float) -> Transport:
    """The transport for a gateway's URL, or the in-process one if it is empty."""
    if not url:
        try:
            from polyseme_services.runtime.in_process import InProcess
        except ModuleNotFoundError as error:
            raise services_missing("Set POLYSEME_URL to a gateway") from error
        return InProcess()
    if not (api_key.isascii() and api_key.isprintable()):
        raise InvalidArgumentError("The API key must be printable ASCII.")
    headers = {"authorization": f"Bearer {api_key}"} if api_key else {}
    scheme, address = _scheme_and_address(url)
    if scheme == "grpc":
        from polyseme.transports.grpc import GrpcTransport

        return GrpcTransport(address, headers, timeout)
    from polyseme.transports.http import HttpTransport

    return HttpTransport(url, headers, timeout)


def services_missing(remedy: str) -> UnavailableError:
    return UnavailableError(
        f"polyseme-client has no services of its own. {remedy}, or install polyseme in its place."
    )


def _scheme_and_address(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("grpc", "http", "https") and parts.hostname and parts.port != 0:
            return parts.scheme, parts.netloc
    except ValueError:
        pass
    raise InvalidArgumentError(
        f"url must be like grpc://127.0.0.1:9000 or http://127.0.0.1:8000; got {quoted(url)}."
    )

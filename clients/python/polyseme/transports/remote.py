"""How to reach a gateway, and the errors for one that does not answer."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from polyseme.errors import (
    BadFileError,
    DeadlineExceededError,
    InvalidArgumentError,
    OverloadedError,
    UnavailableError,
    quoted,
)

if TYPE_CHECKING:
    from ssl import SSLContext

_SCHEMES = ("grpc", "grpcs", "http", "https")


@dataclass(frozen=True)
class Remote:
    """A gateway's address, and the client's settings for calling it over gRPC or HTTP.

    Attributes:
        url: The address, such as grpc://127.0.0.1:9000.
        api_key: The key to send, or "" for none.
        ca_file: The certificates to trust in place of the usual ones, if any.
        timeout: How many seconds a call may take, with its retries.
        retry_seconds: For how many seconds a call that fails in passing is sent again.
    """

    url: str
    api_key: str = field(repr=False)
    ca_file: Path | None
    timeout: float
    retry_seconds: float

    def __post_init__(self) -> None:
        if not (self.api_key.isascii() and self.api_key.isprintable()):
            raise InvalidArgumentError("The API key must be printable ASCII.")
        with suppress(ValueError):
            parts = urlsplit(self.url)
            if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0:
                return
        raise InvalidArgumentError(
            "`url` must be like grpc://127.0.0.1:9000 or http://127.0.0.1:8000, or for TLS start "
            f"with grpcs or https; got {quoted(self.url)}."
        )

    @property
    def headers(self) -> dict[str, str]:
        """The header that carries the key, or none if there is no key."""
        return {"authorization": f"Bearer {self.api_key}"} if self.api_key else {}

    def tls_context(self) -> "SSLContext":
        """Create a TLS context that trusts `ca_file` if there is one, or else the usual issuers."""
        import ssl

        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError:
            raise BadFileError(
                f"{self.ca_file} is no readable file of PEM certificates. Check POLYSEME_CA_FILE."
            ) from None

    def timeout_error(self) -> DeadlineExceededError:
        """Build the error for a call that got no answer within the timeout."""
        return DeadlineExceededError(
            f"The gateway at {self.url} gave no answer in {self.timeout:g} seconds. "
            "Ask for less at once, or raise `timeout`."
        )

    def overload_error(self) -> OverloadedError:
        """Build the error for a call that was refused because the gateway has too many."""
        return OverloadedError(f"The gateway at {self.url} has too many calls. Try again later.")

    def unreachable_error(self, protocol: str, cause: str, details: str) -> UnavailableError:
        """Build the error for a gateway that could not be reached over `protocol`.

        `cause` is shown to the user. `details` is the library's own text, and is only searched for
        signs that the gateway's certificate was rejected.
        """
        if "CERTIFICATE_VERIFY_FAILED" in details or "verification" in details.lower():
            return UnavailableError(
                f"The certificate of {self.url} is not trusted, or is for another host. "
                "Name the certificate of its issuer in POLYSEME_CA_FILE."
            )
        is_plain = urlsplit(self.url).scheme in ("grpc", "http")
        return UnavailableError(
            f"No answer from a gateway at {self.url} ({cause}). Is that the {protocol} port of a "
            "running `polyseme serve`?" + " One with TLS needs grpcs:// or https://." * is_plain
        )

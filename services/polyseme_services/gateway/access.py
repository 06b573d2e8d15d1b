"""Who may call the gateway."""

import hmac
import ipaddress
import os
from dataclasses import dataclass, field

from polyseme.errors import (
    InvalidArgumentError,
    PermissionDeniedError,
    UnauthenticatedError,
    quoted,
)


@dataclass(frozen=True)
class Access:
    write_keys: list[str] = field(repr=False)
    read_keys: list[str] = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Access":
        return cls(
            _keys("POLYSEME_API_KEY", "POLYSEME_WRITE_KEYS"),
            _keys("POLYSEME_METRICS_KEY", "POLYSEME_READ_KEYS"),
        )

    @property
    def is_open(self) -> bool:
        return not (self.write_keys or self.read_keys)

    def check_key(self, authorization: str, only_reads: bool) -> None:
        scheme, _, key = authorization.partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else ""
        if self.is_open or _is_among(key, self.write_keys):
            return
        if not _is_among(key, self.read_keys):
            raise UnauthenticatedError(
                f"The key is {'wrong' if key else 'missing'}. Send Authorization: Bearer <key>. "
                "The SDK sends the one in POLYSEME_API_KEY."
            )
        if not only_reads:
            raise PermissionDeniedError(
                "The key is read-only. Uploads, jobs and deletions need a read-write key."
            )

    def check_host(self, host: str) -> None:
        """Without a key, refuse to listen on, or answer to, anything but loopback.

        The latter stops a web page that points its own domain name at 127.0.0.1.
        """
        if self.is_open and not _is_loopback(host):
            raise InvalidArgumentError(
                f"host must be loopback unless the gateway has a key; got {quoted(host)}. "
                "Start it with POLYSEME_API_KEY set."
            )

    def check_site(self, fetch_site: str) -> None:
        """A browser says in Sec-Fetch-Site whose page makes the call. Programs send none."""
        if self.is_open and fetch_site not in ("", "none", "same-origin"):
            raise PermissionDeniedError(
                "A page of another site may not call a gateway that has no key. "
                "Type the address yourself, or start the gateway with POLYSEME_API_KEY set."
            )


def _keys(single: str, several: str) -> list[str]:
    given = [os.environ.get(single, ""), *os.environ.get(several, "").split(",")]
    return [key.strip() for key in given if key.strip()]


def _is_among(key: str, keys: list[str]) -> bool:
    given = key.encode(errors="replace")
    return any(hmac.compare_digest(given, known.encode()) for known in keys)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

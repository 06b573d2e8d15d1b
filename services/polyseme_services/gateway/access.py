"""Who may call the gateway."""

import hmac
import ipaddress
import os
from dataclasses import dataclass, field

from polyseme.errors import InvalidArgumentError, UnauthenticatedError, quoted


@dataclass(frozen=True)
class Access:
    api_key: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Access":
        return cls(os.environ.get("POLYSEME_API_KEY", "").strip())

    def check_key(self, authorization: str) -> None:
        scheme, _, key = authorization.partition(" ")
        right = scheme.lower() == "bearer" and hmac.compare_digest(
            key.encode(), self.api_key.encode()
        )
        if self.api_key and not right:
            raise UnauthenticatedError(
                f"The key is {'wrong' if key else 'missing'}. Send Authorization: Bearer <key>. "
                "The SDK sends the one in POLYSEME_API_KEY."
            )

    def check_host(self, host: str) -> None:
        """Without a key, refuse to listen on, or answer to, anything but loopback.

        The latter stops a web page that points its own domain name at 127.0.0.1.
        """
        if not self.api_key and not _is_loopback(host):
            raise InvalidArgumentError(
                f"host must be loopback unless the gateway has a key; got {quoted(host)}. "
                "Start it with POLYSEME_API_KEY set."
            )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

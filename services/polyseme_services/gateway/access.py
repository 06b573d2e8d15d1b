"""Who may call the gateway."""

import hmac
import ipaddress
import os
from dataclasses import dataclass, field
from enum import IntEnum

from polyseme.api import Method
from polyseme.errors import (
    InvalidArgumentError,
    PermissionDeniedError,
    UnauthenticatedError,
    quoted,
)
from polyseme_services.gateway.local_users import Address, calling_user, can_tell_users_apart

_ROOT_USER = 0


class Right(IntEnum):
    """What a key may do. Each right includes those before it."""

    METRICS = 1
    READ = 2
    WRITE = 3

    @classmethod
    def needed_for(cls, method: Method) -> "Right":
        """Return the right that a call needs: READ if it changes nothing, and otherwise WRITE."""
        return cls.READ if method.only_reads else cls.WRITE


_VARIABLES = {
    Right.METRICS: ("POLYSEME_METRICS_KEY", ""),
    Right.READ: ("", "POLYSEME_READ_KEYS"),
    Right.WRITE: ("POLYSEME_API_KEY", "POLYSEME_WRITE_KEYS"),
}
"""For each right, the variable that holds one key, and the variable that holds several."""
_REFUSALS = {
    Right.METRICS: "The key may only read /metrics. Calls need a read-only or a read-write key.",
    Right.READ: (
        "The key is read-only. This call uploads, downloads, edits, deletes, or starts or cancels "
        "a job, which needs a read-write key."
    ),
}
"""For each right, what a caller who has only that is told when it is not enough."""


@dataclass(frozen=True)
class Access:
    """The gateway's keys for each right, and the checks of who may call it."""

    keys: dict[Right, list[str]] = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Access":
        """Read the keys for each right from their POLYSEME_ environment variables."""
        return cls({right: _read_keys(*names) for right, names in _VARIABLES.items()})

    @property
    def is_keyless(self) -> bool:
        """Whether the gateway has no key at all, and so serves only its own user on loopback."""
        return not any(self.keys.values())

    def check_key(self, authorization: str, needed: Right) -> Right:
        """Return the highest right of the key in an Authorization header, if that is enough.

        A gateway without keys grants every right.

        Raises:
            UnauthenticatedError: The key is missing or wrong.
            PermissionDeniedError: The key's right is less than `needed`.
        """
        if self.is_keyless:
            return Right.WRITE
        scheme, _, key = authorization.partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else ""
        if not (rights := [right for right, keys in self.keys.items() if _is_among(key, keys)]):
            raise UnauthenticatedError(
                f"The key is {'wrong' if key else 'missing'}. Send Authorization: Bearer <key>. "
                "The SDK sends the one in POLYSEME_API_KEY."
            )
        if (right := max(rights)) < needed:
            raise PermissionDeniedError(_REFUSALS[right])
        return right

    def check_user(self, client: Address | None, server: Address, needed: Right) -> None:
        """On a gateway without a key, refuse all users but its own and root, except for metrics.

        Any user of the machine can connect to loopback, and could otherwise read through the
        gateway what the store's file permissions keep from them.
        """
        if not self.is_keyless or needed == Right.METRICS:
            return
        user = calling_user(client, server) if client else None
        if user not in (os.geteuid(), _ROOT_USER):
            caller = "a user whom it could not identify" if user is None else f"user {user}"
            raise PermissionDeniedError(
                "A gateway without a key answers only the user who started it, and this call is "
                f"from {caller}. To share it, start it with POLYSEME_API_KEY set, "
                "and send that key."
            )

    def check_can_serve(self, host: str) -> None:
        """Refuse to start without a key, unless on loopback and able to identify the caller."""
        self.check_host(host)
        if self.is_keyless and not can_tell_users_apart():
            raise InvalidArgumentError(
                "This system does not tell the gateway which user is calling, so it needs a key. "
                "Start it with POLYSEME_API_KEY set."
            )

    def check_host(self, host: str) -> None:
        """Without a key, refuse to listen on, or answer to, anything but loopback.

        The latter stops a web page that points its own domain name at 127.0.0.1.
        """
        if self.is_keyless and not _is_loopback(host):
            raise InvalidArgumentError(
                f"The host must be loopback unless the gateway has a key; got {quoted(host)}. "
                "Start it with POLYSEME_API_KEY set."
            )

    def check_site(self, fetch_site: str) -> None:
        """On a gateway without a key, refuse a call that a page of another site makes.

        `fetch_site` is the header Sec-Fetch-Site, in which a browser says whose page makes the
        call. Programs send none.
        """
        if self.is_keyless and fetch_site not in ("", "none", "same-origin"):
            raise PermissionDeniedError(
                "A page of another site may not call a gateway that has no key. "
                "Type the address yourself, or start the gateway with POLYSEME_API_KEY set."
            )


def _read_keys(single: str, several: str) -> list[str]:
    """List the key in the variable `single`, and the comma-separated keys in `several`."""
    given = [os.environ.get(single, ""), *os.environ.get(several, "").split(",")]
    return [key.strip() for key in given if key.strip()]


def _is_among(key: str, keys: list[str]) -> bool:
    """Return whether `key` is one of `keys`, comparing in constant time so as to leak none."""
    given = key.encode(errors="replace")
    return any(hmac.compare_digest(given, known.encode()) for known in keys)


def _is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback address or "localhost". No name is looked up."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

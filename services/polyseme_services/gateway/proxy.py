"""How Serve's proxy treats HTTP connections. This runs in the proxy's process.

Neither Serve nor its server, uvicorn, limits how long a request may take to arrive, so the
connections whose requests stay unfinished are closed here.
"""

import asyncio
import os
import time

import uvicorn.config
from starlette.middleware import Middleware
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from polyseme_services.gateway.limits import (
    MAX_CONNECTION_SECONDS,
    MAX_HEADER_SECONDS,
    MAX_SENDING_SECONDS,
)
from polyseme_services.gateway.unknown_keys import UnknownKeysTakeTurns
from polyseme_services.gateway.waiting import WaitingRoom

_UNKNOWN_CALLERS = WaitingRoom(2_000, MAX_HEADER_SECONDS)
"""The connections whose headers have not come, and those that were refused and go on sending."""
_SENDERS = WaitingRoom(500, MAX_SENDING_SECONDS)
"""The connections whose body has not come. Each holds one of the gateway's 1,000 places."""


def prepare_proxy() -> list[Middleware]:
    """Make Serve's proxy close stalled connections, and pace requests with an unknown key.

    The proxy calls this before it starts uvicorn, and installs the middleware that it returns.
    `runtime.ray.private.SWITCHES` names it to Serve.
    """
    uvicorn.config.HTTP_PROTOCOLS["auto"] = f"{__name__}:{TimeLimitedProtocol.__name__}"
    # Ignore X-Forwarded-For, in which a local caller could name another user's connection.
    os.environ["FORWARDED_ALLOW_IPS"] = ""
    return [Middleware(UnknownKeysTakeTurns)]


class TimeLimitedProtocol(HttpToolsProtocol):
    """uvicorn's HTTP connection, which is closed if a request takes too long to arrive.

    While a request is incomplete, the connection is in a `WaitingRoom`, which may hang up on it.
    """

    _room: WaitingRoom | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Start the time limit for a new connection's first headers."""
        super().connection_made(transport)
        self._keep_alive_until = time.monotonic() + MAX_CONNECTION_SECONDS
        self._wait_in(_UNKNOWN_CALLERS)

    def data_received(self, data: bytes) -> None:
        """Start the time limit for headers when an idle connection begins another request.

        Any byte stops uvicorn's own timer for a connection that is idle between two requests.
        """
        if not self._room and self.cycle.response_complete:
            self._wait_in(_UNKNOWN_CALLERS)
        super().data_received(data)

    def on_headers_complete(self) -> None:
        """Start the time limit for the body, and make this an old connection's last request.

        The client then connects anew, perhaps to a gateway that has started since.
        """
        self._wait_in(_SENDERS)
        super().on_headers_complete()
        if self.cycle and time.monotonic() > self._keep_alive_until:
            self.cycle.keep_alive = False
            self.headers.append((b"connection", b"close"))  # Or an older uvicorn would not say so.

    def on_message_complete(self) -> None:
        """Stop the time limit now that the request has come, unless it was refused already.

        After an early refusal, the rest of the body has stopped uvicorn's idle timer, so ours goes
        on.
        """
        was_answered = not self.cycle or self.cycle.response_complete
        self._wait_in(_UNKNOWN_CALLERS if was_answered else None)
        super().on_message_complete()

    def on_response_complete(self) -> None:
        """Move a caller who was answered, but is still sending, to the shorter time limit."""
        if self._room:
            self._wait_in(_UNKNOWN_CALLERS)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        """Take a connection that has closed out of its waiting room."""
        self._wait_in(None)
        super().connection_lost(exc)

    def _wait_in(self, room: WaitingRoom | None) -> None:
        """Move this connection into a waiting room, which restarts its timer, or with None out."""
        if self._room:
            self._room.leave(self._hang_up)
        self._room = room
        if room:
            room.enter(self._hang_up)

    def _hang_up(self) -> None:
        """Close the connection at once, without a response."""
        self.transport.abort()

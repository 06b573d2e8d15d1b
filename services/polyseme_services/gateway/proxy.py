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
"""Those whose headers have not come, and those who were refused and go on sending."""
_SENDERS = WaitingRoom(500, MAX_SENDING_SECONDS)
"""Those whose body has not come. Each holds one of the gateway's 1,000 places for requests."""


def prepare_proxy() -> list[Middleware]:
    """Make Serve's proxy close stalled connections, and pace requests with an unknown key.

    The proxy calls this before it starts uvicorn, and installs the middleware that it returns.
    `runtime.local_ray.SWITCHES` names it to Serve.
    """
    uvicorn.config.HTTP_PROTOCOLS["auto"] = f"{__name__}:{ImpatientProtocol.__name__}"
    # Ignore X-Forwarded-For, in which a local caller could name another user's connection.
    os.environ["FORWARDED_ALLOW_IPS"] = ""
    return [Middleware(UnknownKeysTakeTurns)]


class ImpatientProtocol(HttpToolsProtocol):
    _room: WaitingRoom | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._last_moment = time.monotonic() + MAX_CONNECTION_SECONDS
        self._wait_in(_UNKNOWN_CALLERS)

    def data_received(self, data: bytes) -> None:
        # Any byte stops uvicorn's timer for a connection that is idle between two requests.
        if not self._room and self.cycle.response_complete:
            self._wait_in(_UNKNOWN_CALLERS)
        super().data_received(data)

    def on_headers_complete(self) -> None:
        self._wait_in(_SENDERS)
        super().on_headers_complete()
        if self.cycle and time.monotonic() > self._last_moment:
            self.cycle.keep_alive = False  # The client connects anew, perhaps to a newer gateway.
            self.headers.append((b"connection", b"close"))  # Or an older uvicorn would not say so.

    def on_message_complete(self) -> None:
        # After an early refusal, uvicorn's timer has been stopped by the rest of the body.
        was_answered = not self.cycle or self.cycle.response_complete
        self._wait_in(_UNKNOWN_CALLERS if was_answered else None)
        super().on_message_complete()

    def on_response_complete(self) -> None:
        if self._room:
            self._wait_in(_UNKNOWN_CALLERS)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._wait_in(None)
        super().connection_lost(exc)

    def _wait_in(self, room: WaitingRoom | None) -> None:
        if self._room:
            self._room.leave(self._hang_up)
        self._room = room
        if room:
            room.enter(self._hang_up)

    def _hang_up(self) -> None:
        self.transport.abort()

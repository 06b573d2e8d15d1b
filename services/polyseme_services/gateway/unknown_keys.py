"""Pacing the HTTP requests of callers who may have no key. This runs in Serve's proxy.

Serve spends milliseconds of the gateway's one thread on a request before the key can be checked,
so a burst of refused requests would delay every call. The proxy may be on a node that does not
hold the keys, so it learns from the gateway's answers which ones are accepted.
"""

import asyncio
from contextlib import ExitStack

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polyseme.errors import OverloadedError
from polyseme_services.gateway.http_errors import error_response
from polyseme_services.gateway.limits import MAX_CALLS_AT_ONCE, MAX_SENDING_SECONDS
from polyseme_services.gateway.waiting import WaitingRoom

_PROXYS_OWN_PATHS = ("/-/healthz", "/-/routes")
"""Serve's proxy answers these paths itself. KubeRay probes them, so they never wait."""
_PATHS_THAT_CHECK_THE_KEY = ("/v1/", "/metrics")
_SHORTEST_TURN_SECONDS = 0.01
"""Roughly the gateway's time to refuse a request, which it spends even if the caller hangs up."""
_LONGEST_TURN_SECONDS = 0.1
"""After this time the next request gets its turn, while the slow one keeps running."""
_MAX_ACCEPTED_KEYS = 1_000


class UnknownKeysTakeTurns:
    """Middleware that passes on requests one at a time, unless their key has been accepted.

    It grants nothing, since the gateway checks every request's key again.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._accepted: set[str] = set()
        self._turn = asyncio.Lock()
        self._room = WaitingRoom(MAX_CALLS_AT_ONCE, MAX_SENDING_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on at once if its key is known, or else in its turn, or refuse it."""
        authorization = Headers(scope=scope).get("authorization", "")
        if authorization in self._accepted or scope["path"] in _PROXYS_OWN_PATHS:
            await self._app(scope, receive, send)
        elif await self._wait_for_turn():
            await self._take_turn(authorization, scope, receive, send)
        else:
            refusal = "Too many requests wait for their key to be checked. Try again."
            await error_response(OverloadedError(refusal))(scope, receive, send)

    async def _wait_for_turn(self) -> bool:
        """Wait for this request's turn. Return False if it waits too long, or too many wait."""
        try:
            async with self._room.waiting():
                return await self._turn.acquire()
        except OverloadedError:
            return False

    async def _take_turn(
        self, authorization: str, scope: Scope, receive: Receive, send: Send
    ) -> None:
        """Pass on the request that holds the turn, and remember its key if the gateway accepts it.

        The turn is released when the request ends, but within the shortest and the longest time for
        a turn. A request whose key was accepted while it waited releases it at once.
        """

        async def send_and_learn(message: Message) -> None:
            """Send a part of the response, and remember the key if its status shows it accepted."""
            if message.get("status") == 200 and scope["path"].startswith(_PATHS_THAT_CHECK_THE_KEY):
                if len(self._accepted) >= _MAX_ACCEPTED_KEYS:
                    self._accepted.clear()
                self._accepted.add(authorization)
            await send(message)

        loop, turn = asyncio.get_running_loop(), ExitStack()  # Closing it again does nothing.
        turn.callback(self._turn.release)
        earliest_end = loop.time() + _SHORTEST_TURN_SECONDS
        loop.call_later(0 if authorization in self._accepted else _LONGEST_TURN_SECONDS, turn.close)
        try:
            await self._app(scope, receive, send_and_learn)
        finally:
            loop.call_at(earliest_end, turn.close)

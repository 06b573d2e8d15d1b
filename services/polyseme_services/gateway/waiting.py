"""A limit on callers who have begun a request and do not finish it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from polyseme.errors import OverloadedError

Dismiss = Callable[[], object]
"""A function that sends one caller away. It also identifies that caller in a room."""


class WaitingRoom:
    """Dismisses a caller after `seconds`, or sooner if `places` later ones are waiting.

    A real request arrives within moments. So it is the caller who has waited longest that makes
    room, and no number of idle callers can keep a new one out.
    """

    def __init__(self, places: int, seconds: float) -> None:
        self._places, self._seconds = places, seconds
        self._timers: dict[Dismiss, asyncio.TimerHandle] = {}

    def enter(self, dismiss: Dismiss) -> None:
        """Start the wait of the caller whom `dismiss` sends away."""
        if len(self._timers) >= self._places:
            self._dismiss(next(iter(self._timers)))
        loop = asyncio.get_running_loop()
        self._timers[dismiss] = loop.call_later(self._seconds, self._dismiss, dismiss)

    def leave(self, dismiss: Dismiss) -> None:
        """End the wait of the caller whom `dismiss` identifies, without sending it away."""
        if timer := self._timers.pop(dismiss, None):
            timer.cancel()

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Run the block as a waiting caller. If that is dismissed, raise `OverloadedError`."""
        try:
            async with asyncio.timeout(None) as timeout:
                self.enter(dismiss := lambda: timeout.reschedule(0))
                try:
                    yield
                finally:
                    self.leave(dismiss)
        except TimeoutError:
            raise OverloadedError(
                "The request took too long to arrive, and nothing of it was done. Send it again."
            ) from None

    def _dismiss(self, dismiss: Dismiss) -> None:
        """Take a caller out of the room, and call its function that sends it away."""
        self.leave(dismiss)
        dismiss()

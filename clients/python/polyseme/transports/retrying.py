"""Sending a failed call again, where that cannot do anything twice."""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme.errors import DeadlineExceededError, OverloadedError, UnavailableError
from polyseme.per_process import PerProcess
from polyseme.progress import check_abandoned
from polyseme.transports.remote import Remote

_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2.0


class Wire(Protocol):
    """A connection to a gateway that sends each request once, and never retries."""

    has_answered: bool
    """Whether a gateway has ever answered, if only with an error."""

    def send(self, method: Method, request: Message, timeout: float) -> Message:
        """Send a request, and return its response within `timeout` seconds or raise its error."""

    def close(self) -> None:
        """Close the connection."""


class Retrying:
    """A transport to a gateway that retries calls which fail in passing, with growing pauses."""

    def __init__(self, new_wire: Callable[[Remote], Wire], remote: Remote) -> None:
        self._remote = remote
        self._wire = PerProcess(partial(new_wire, remote))

    def call(self, method: Method, request: Message) -> Message:
        """Send a request, and retry it while that is safe and `retry_seconds` have not passed."""
        start, timeout = time.monotonic(), self._remote.timeout
        patience, longest = min(self._remote.retry_seconds, timeout), _FIRST_PAUSE_SECONDS
        while True:
            try:
                return self._wire.get().send(method, request, start + timeout - time.monotonic())
            except UnavailableError as error:
                # At random, so that clients which were refused together do not return together.
                pause = random.uniform(longest / 2, longest)
                if not self._is_safe(method, error) or time.monotonic() + pause > start + patience:
                    raise
            check_abandoned()
            time.sleep(pause)
            longest = min(2 * longest, _LONGEST_PAUSE_SECONDS)

    def close(self) -> None:
        self._wire.get().close()

    def _is_safe(self, method: Method, error: UnavailableError) -> bool:
        """Tell whether a call that failed with `error` may be sent again.

        One that was refused for overload always may, and one that timed out never. Any other must
        be repeatable, and the gateway must have answered before: an address that never has is most
        likely mistyped, and so fails at once.
        """
        if isinstance(error, DeadlineExceededError):
            return False
        return isinstance(error, OverloadedError) or (
            method.is_repeatable and self._wire.get().has_answered
        )

"""Sending a call again, where that cannot do anything twice."""

import os
import random
import time
from collections.abc import Callable
from typing import Any, Protocol

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme.errors import DeadlineExceededError, OverloadedError, UnavailableError
from polyseme.progress import check_abandoned
from polyseme.transports.remote import Remote

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0


class Wire(Protocol):
    has_answered: bool
    """Whether a gateway has ever answered, if only with an error."""

    def send(self, method: Method, request: Message, timeout: float) -> Message: ...

    def close(self) -> None: ...


class Retrying:
    def __init__(self, new_wire: Callable[[Remote], Wire], remote: Remote) -> None:
        self._new_wire, self._remote = new_wire, remote
        self._wires = {os.getpid(): new_wire(remote)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Retrying, (self._new_wire, self._remote)

    @property
    def _wire(self) -> Wire:
        """This process's own. On its parent's, a forked child could get the parent's answers."""
        if (process := os.getpid()) not in self._wires:
            self._wires[process] = self._new_wire(self._remote)
        return self._wires[process]

    def call(self, method: Method, request: Message) -> Message:
        start, timeout = time.monotonic(), self._remote.timeout
        patience, longest = min(self._remote.retry_seconds, timeout), _FIRST_PAUSE
        while True:
            try:
                return self._wire.send(method, request, start + timeout - time.monotonic())
            except UnavailableError as error:
                # At random, so that clients which were refused together do not return together.
                pause = random.uniform(longest / 2, longest)
                if not self._is_safe(method, error) or time.monotonic() + pause > start + patience:
                    raise
            check_abandoned()
            time.sleep(pause)
            longest = min(2 * longest, _LONGEST_PAUSE)

    def close(self) -> None:
        self._wire.close()

    def _is_safe(self, method: Method, error: UnavailableError) -> bool:
        """An address that has never answered is most likely mistyped, and so fails at once."""
        if isinstance(error, DeadlineExceededError):
            return False
        return isinstance(error, OverloadedError) or (
            method.is_repeatable and self._wire.has_answered
        )

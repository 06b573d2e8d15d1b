"""What a process has loaded, for as long as it is of use."""

import os
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from polyseme.errors import InvalidArgumentError, quoted

T = TypeVar("T")


@dataclass
class _Entry:
    used: float = 0
    loading: threading.Lock = field(default_factory=threading.Lock)
    value: Any = None


class Cache:
    """Like `lru_cache`, but callers who come together load once, and idle things can be let go."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._entries: dict[Hashable, _Entry] = {}
        self._process = os.getpid()

    def __len__(self) -> int:
        return sum(entry.value is not None for entry in list(self._entries.values()))

    def __call__(self, load: Callable[..., T], *arguments: Hashable) -> T:
        """`load(*arguments)`, or what that gave before."""
        if self._process != os.getpid():
            self._after_fork()
        key = load, arguments
        with self._lock:
            entry = self._entries[key] = self._entries.pop(key, _Entry())
            entry.used = time.monotonic()
            if len(self._entries) > self._most:
                del self._entries[next(iter(self._entries))]
        with entry.loading:
            if entry.value is None:
                entry.value = load(*arguments)
            return entry.value

    def drop_idle(self, seconds: float) -> bool:
        """Returns whether there was any."""
        with self._lock:
            before, since = len(self._entries), time.monotonic() - seconds
            self._entries = {key: one for key, one in self._entries.items() if one.used > since}
            return len(self._entries) < before

    def _after_fork(self) -> None:
        """Take new locks, since a thread that only the parent has may hold the old ones."""
        entries = {key: _Entry(one.used, value=one.value) for key, one in self._entries.items()}
        self._lock, self._entries, self._process = threading.Lock(), entries, os.getpid()


def idle_seconds() -> int:
    """After which a gateway's services let a model go."""
    given = os.environ.get("POLYSEME_IDLE_SECONDS", "").strip() or "900"
    if not (given.isdecimal() and int(given)):
        raise InvalidArgumentError(
            f"POLYSEME_IDLE_SECONDS must be a whole number above 0; got {quoted(given)}."
        )
    return int(given)


PROCESS_CACHES: dict[str, Cache] = {}
"""The caches that last as long as the process, by name. A gateway drops their idle entries."""


def process_cache(name: str, capacity: int) -> Cache:
    """Return the cache of that name in `PROCESS_CACHES`, creating it on first use."""
    return PROCESS_CACHES.setdefault(name, Cache(capacity))

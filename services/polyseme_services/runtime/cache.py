"""Caches of what a process has loaded from disk or computed."""

import os
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from polyseme_services.runtime.work import T


@dataclass
class _Entry:
    """One cached value, which is None until it has been loaded under the lock `loading`."""

    last_used: float = 0
    loading: threading.Lock = field(default_factory=threading.Lock)
    value: Any = None


class Cache:
    """A least-recently-used cache of the results of functions, which is safe across threads.

    Unlike `functools.lru_cache`, it loads a value once when several threads ask for it together,
    and it can drop the entries that have been idle. It holds at most `capacity` entries.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity, self._lock = capacity, threading.Lock()
        self._entries: dict[Hashable, _Entry] = {}
        self._pid = os.getpid()

    def __len__(self) -> int:
        """Count the entries that have finished loading."""
        return sum(entry.value is not None for entry in list(self._entries.values()))

    def __call__(self, load: Callable[..., T], *arguments: Hashable) -> T:
        """Return the cached result of `load(*arguments)`, calling it first if there is none.

        The entry becomes the most recently used. A result of None is not cached.
        """
        if self._pid != os.getpid():
            self._after_fork()
        key = load, arguments
        with self._lock:
            entry = self._entries[key] = self._entries.pop(key, _Entry())
            entry.last_used = time.monotonic()
            if len(self._entries) > self._capacity:
                del self._entries[next(iter(self._entries))]
        with entry.loading:
            if entry.value is None:
                entry.value = load(*arguments)
            return entry.value

    def drop_idle(self, seconds: float) -> bool:
        """Drop the entries not used in the last `seconds`, and return whether there were any."""
        with self._lock:
            before, since = len(self._entries), time.monotonic() - seconds
            self._entries = {key: e for key, e in self._entries.items() if e.last_used > since}
            return len(self._entries) < before

    def _after_fork(self) -> None:
        """Give a forked child the same values under new locks.

        A thread that exists only in the parent may hold the old locks, and would never free them.
        """
        entries = {key: _Entry(e.last_used, value=e.value) for key, e in self._entries.items()}
        self._lock, self._entries, self._pid = threading.Lock(), entries, os.getpid()


PROCESS_CACHES: dict[str, Cache] = {}
"""The caches that last as long as the process, by name. A gateway drops their idle entries."""


def process_cache(name: str, capacity: int) -> Cache:
    """Return the cache of that name in `PROCESS_CACHES`, creating it on first use."""
    return PROCESS_CACHES.setdefault(name, Cache(capacity))

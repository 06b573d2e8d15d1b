"""Freeing the memory of what a replica has loaded and no call has used for a while."""

import os
import time

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.runtime.cache import PROCESS_CACHES
from polyseme_services.runtime.work import return_free_memory


def idle_seconds() -> int:
    """Read POLYSEME_IDLE_SECONDS, the time after which an unused model or encoder is unloaded."""
    given = os.environ.get("POLYSEME_IDLE_SECONDS", "").strip() or "900"
    if not (given.isdecimal() and int(given)):
        raise InvalidArgumentError(
            f"POLYSEME_IDLE_SECONDS must be a whole number above 0; got {quoted(given)}."
        )
    return int(given)


def keep_dropping_idle_entries(seconds: float) -> None:
    """Drop the entries of this process's caches that go unused for `seconds`. It never returns."""
    while True:
        time.sleep(seconds / 10)
        if sum(cache.drop_idle(seconds) for cache in list(PROCESS_CACHES.values())):
            return_free_memory()

"""Pausing Python's collector of cycles while a reader makes an object for each row of a file."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """Pause the collector in a `with` block or a decorated function that makes no cycles.

    It would walk through all the rows again and again as they grow, which nearly doubles the time
    for a large file. Memory that is in no cycle is freed as usual.
    """
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()

"""Letting callers in several threads share a pass through a network."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field

from polyseme_services.encoders.interface import Span
from polyseme_services.runtime.arrays import Floats

_MOST_SHARED_CHARACTERS = 2000
"""A call with more text than this fills passes by itself, and would delay any that joined it."""


@dataclass
class _Batch:
    """The uses of the calls that share a pass, and their vectors once it has succeeded."""

    spans: list[Span] = field(default_factory=list)
    vectors: Floats | None = None
    ended: threading.Event = field(default_factory=threading.Event)


class Batcher:
    """Joins the short calls of `encode` that arrive while `passes` others are under way.

    It has no thread and no timer. The first caller of a batch runs it, as soon as there is room.
    """

    def __init__(self, encode: Callable[[Sequence[Span]], Floats], passes: int) -> None:
        self._encode, self._room = encode, threading.Semaphore(passes)
        self._open, self._lock = _Batch(), threading.Lock()

    def __call__(self, spans: Sequence[Span]) -> Floats:
        """Return `encode(spans)`, which is computed together with others' calls if that is due."""
        if not 0 < sum(map(len, {text for text, _, _ in spans})) <= _MOST_SHARED_CHARACTERS:
            return self._encode(spans)
        with self._lock:
            batch, first = self._open, len(self._open.spans)
            batch.spans += spans
        if first == 0:
            self._run(batch)
        batch.ended.wait()
        if batch.vectors is None:  # Each caller tries alone, so only one at fault gets an error.
            return self._encode(spans)
        return batch.vectors[first : first + len(spans)]

    def _run(self, batch: _Batch) -> None:
        """Wait for room, then encode a batch. However that ends, its callers are woken."""
        try:
            with self._room, suppress(Exception):
                self._close(batch)
                # In a fresh context, the work goes on if this thread's own caller has left.
                batch.vectors = Context().run(self._encode, batch.spans)
        finally:
            self._close(batch)
            batch.ended.set()

    def _close(self, batch: _Batch) -> None:
        """Make further callers join a new batch, if they would still join this one."""
        with self._lock:
            if self._open is batch:
                self._open = _Batch()

"""The progress bar of uploads and jobs, and the way to interrupt them from another thread."""

import threading
from contextvars import ContextVar
from typing import Any, Self

from polyseme.errors import JobCancelledError

ABANDONED: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)
"""Set by the async client when its caller is cancelled: what Ctrl-C is to the blocking one."""

_LAYOUT = "{desc:<24}{percentage:3.0f}% {bar} {elapsed}<{remaining}"


class ProgressBar:
    """One bar for each stage, on standard error if that is a terminal or a notebook."""

    def __init__(self, visible: bool) -> None:
        self._visible = visible
        self._stage = ""
        self._bar: Any = None

    def show(self, stage: str, fraction: float) -> None:
        if (abandoned := ABANDONED.get()) and abandoned.is_set():
            raise JobCancelledError("The caller was cancelled.")
        if self._visible and stage != self._stage:
            from tqdm.auto import tqdm

            self.__exit__()
            self._stage = stage
            self._bar = tqdm(desc=stage, total=1.0, bar_format=_LAYOUT, leave=False, disable=None)
        if self._bar is not None:
            self._bar.n = min(fraction, 1.0)
            self._bar.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

"""The progress bar of uploads and jobs, and the way to interrupt them from another thread."""

import sys
import threading
from contextvars import ContextVar
from typing import Any, Self

from polyseme.errors import JobCancelledError

ABANDONED: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)
"""Set once nobody waits for a thread's work: by the async client, and by a service's host."""

_LAYOUT = "{desc:<24}{percentage:3.0f}% {bar} {elapsed}<{remaining}{postfix}"


def check_abandoned() -> None:
    """Raise `JobCancelledError` if the caller has stopped waiting for this thread's work."""
    if (abandoned := ABANDONED.get()) and abandoned.is_set():
        raise JobCancelledError("The caller was cancelled.")


class ProgressBar:
    """A progress bar for each stage of some work, on standard error in a terminal or a notebook.

    Elsewhere, as in a log, training prints a line for each tenth of its way.
    """

    def __init__(self, visible: bool) -> None:
        self._visible = visible
        self._stage = ""
        self._bar: Any = None
        self._tenths = -1

    def show(self, stage: str, fraction: float, /, **figures: float | None) -> None:
        """Show that `fraction` of `stage` is done, on a new bar if the stage has changed.

        While training, `figures` holds the `loss` and the `words_per_second` to show beside the
        bar. Even a hidden bar raises `JobCancelledError` if nobody waits for the work any more.
        """
        check_abandoned()
        if self._visible and stage != self._stage:
            from tqdm.auto import tqdm

            self.__exit__()
            self._stage = stage
            self._bar = tqdm(desc=stage, total=1.0, bar_format=_LAYOUT, leave=False, disable=None)
        if self._bar is None:
            return
        self._bar.n = min(fraction, 1.0)
        if figures.get("loss") is None:
            self._bar.refresh()
            return
        line = "loss {loss:.3f}, {words_per_second:,.0f} words/s".format_map(figures)
        if not self._bar.disable:
            self._bar.set_postfix_str(line)
        elif int(10 * fraction) > self._tenths:
            self._tenths = int(10 * fraction)
            print(f"{stage} {fraction:4.0%}: {line}", file=sys.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

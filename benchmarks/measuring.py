"""Timing, and the line that reports a figure."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import TypeVar
from unittest.mock import patch

import psutil

from polyseme import Client

R = TypeVar("R")


def timed(work: Callable[[], R]) -> tuple[float, R]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def median_seconds(rounds: int, *contenders: Callable[[], object]) -> list[float]:
    """The contenders take turns, so that a change in the machine's load meets them all."""
    times = [[timed(work)[0] for work in contenders] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def memory_of_tree(pid: int) -> int:
    """In bytes, of a process and its descendants. A shared page, such as a file's, counts once."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in [parent := psutil.Process(pid), *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
    return total


def client_in(home: Path) -> Client:
    """Return a client of services in this process, with a store in that folder."""
    with patch.dict(os.environ, POLYSEME_HOME=str(home)):
        return Client("", progress=False)


def report(what: str, figure: str) -> None:
    print(f"{what:<45} {figure}", flush=True)

"""Predictions through a real gateway, and from a cold start."""

import subprocess
import sys
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.gateway_process import running_gateway
from benchmarks.measuring import median_seconds, report
from polyseme import Client

BATCH = 1000


def compare_calls(words: list[str], home: Path) -> None:
    with running_gateway(home) as gateway:
        for route, url in (("gRPC", gateway.grpc), ("HTTP", gateway.http)):
            with Client(url) as client:
                _compare_on_route(route, client, words)


def _compare_on_route(route: str, client: Client, words: list[str]) -> None:
    """An empty call is a batch of no words: through the gateway to the same deployment."""
    next_word = cycle(words).__next__
    calls = (
        lambda: client.predict_polysemy_batch([]),
        lambda: client.predict_polysemy(next_word()),
        lambda: client.predict_polysemy_batch([next_word()]),
    )
    median_seconds(50, *calls)  # Warms up.
    empty, single, batch_of_one = median_seconds(1000, *calls)
    [batch] = median_seconds(
        30, lambda: client.predict_polysemy_batch([next_word() for _ in range(BATCH)])
    )
    report(f"{route}, an empty call", f"{1000 * empty:.2f} ms")
    for what, seconds in (("one prediction", single), ("a batch of one", batch_of_one)):
        report(
            f"{route}, {what}",
            f"{1000 * seconds:.2f} ms; {seconds / empty:.2f} times an empty call",
        )
    report(
        f"{route}, a batch of {BATCH:,}",
        f"{1000 * batch:.0f} ms; {BATCH * single / batch:.0f} times the single-call rate",
    )


def compare_cold_start() -> None:
    programs = (
        "from polyseme import predict_polysemy; predict_polysemy('solution')",
        "import numpy",
    )
    ours, bare = median_seconds(
        5, *(partial(subprocess.run, [sys.executable, "-c", p], check=True) for p in programs)
    )
    report(
        "From starting Python to a prediction", f"{ours:.2f} s; importing NumPy alone {bare:.2f} s"
    )

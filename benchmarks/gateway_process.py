"""A real `polyseme serve` on free loopback ports, for the tests and the benchmarks."""

import os
import random
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

_START_SECONDS = 240
_PORTS = cycle(random.SystemRandom().sample(range(20_000, 30_000), 10_000))


@dataclass(frozen=True)
class Gateway:
    http: str
    grpc: str
    pid: int
    log: Path

    def http_socket(self, timeout: float | None = None) -> socket.socket:
        """A new connection to the HTTP port, for sending bytes that an HTTP client would not."""
        address = urlsplit(self.http)
        return socket.create_connection((address.hostname, address.port), timeout)


def free_ports(count: int) -> list[int]:
    """Below those that the system hands out, which Ray could take before these are bound."""
    found: list[int] = []
    while len(found) < count:
        port = next(_PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            found.append(port)
    return found


@contextmanager
def running_gateway(
    home: Path, *options: str, under: Sequence[str] = (), **variables: str
) -> Iterator[Gateway]:
    """`under` is a command to run it under, such as strace."""
    http, grpc = free_ports(2)
    log = home / "serve.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [
                *under,
                sys.executable,
                "-m",
                "polyseme",
                "serve",
                f"--http-port={http}",
                f"--grpc-port={grpc}",
                *options,
            ],
            env={**os.environ, "POLYSEME_HOME": str(home), "POLYSEME_API_KEY": "", **variables},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not (found := re.search(r"Serving (\S+) and (\S+)\n", log.read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The gateway did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield Gateway(*found.groups(), process.pid, log)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)  # As Ctrl-C does in a terminal.
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise

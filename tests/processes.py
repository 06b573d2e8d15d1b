"""Starting processes for a test, and looking at them."""

import ipaddress
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest


def descendants(pid, title=""):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [child] * (title in " ".join(child.cmdline()))
    return found


def listening_addresses(pid):
    found = []
    for child in descendants(pid):
        with suppress(psutil.NoSuchProcess):
            found += [c.laddr.ip for c in child.net_connections() if c.status == psutil.CONN_LISTEN]
    return found


def is_loopback(address):
    return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed; .ci/run installs it")


@contextmanager
def running(command, log, **options):
    """A process, which is killed with all that it started when the block ends."""
    with log.open("a") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        kill_tree(process)


def kill_tree(process):
    if process.poll() is None:
        for member in [psutil.Process(process.pid), *descendants(process.pid)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def eventually(attempt, seconds=120, despite=()):
    """The first true value of `attempt()`."""
    give_up = time.monotonic() + seconds
    while True:
        with suppress(*despite):
            if value := attempt():
                return value
        assert time.monotonic() < give_up, f"not within {seconds} seconds"
        time.sleep(0.1)

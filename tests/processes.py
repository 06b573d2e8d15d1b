"""Looking at the processes that a test started."""

import ipaddress
from contextlib import suppress

import psutil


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

"""The rules of the unit tier: no gateway, Ray, PyTorch, pool of processes or network."""

import shutil
import socket
import sys

import pytest
from huggingface_hub import constants

from polyseme_services.encoders import loading
from polyseme_services.runtime.cache import Cache
from tests.conftest import uses_gateway
from tests.processes import is_loopback

HEAVY_LIBRARIES = {"ray", "torch"}


@pytest.fixture(autouse=True)
def _without_heavy_libraries(request, inline_tasks, monkeypatch):
    """Fail if Ray or PyTorch has been imported, unless a test of another tier may have done it."""
    assert not uses_gateway(request.node), "A test that needs a gateway belongs in another tier."
    # Where NVIDIA's driver is installed, the services ask PyTorch for the number of GPUs.
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, **kw: None if name == "nvidia-smi" else which(name, **kw)
    )
    before = HEAVY_LIBRARIES & sys.modules.keys()
    yield
    imported = HEAVY_LIBRARIES & sys.modules.keys()
    if not all(item.nodeid.startswith("tests/unit/") for item in request.session.items):
        imported -= before
    assert not imported, "A test that needs Ray or PyTorch belongs in tests/system."


@pytest.fixture(autouse=True)
def _without_network(monkeypatch):
    """Fail before Python looks up, or connects to, any host but this one."""
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def check(host):
        if host not in (None, "localhost") and not (host[0].isdigit() and is_loopback(host)):
            pytest.fail(f"A unit test may reach only 127.0.0.1, and this one tried {host}.")

    def checked_connect(connection, address):
        if connection.family != socket.AF_UNIX:
            check(address[0])
        return connect(connection, address)

    def checked_look_up(host, *arguments, **options):
        check(host)
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket.socket, "connect", checked_connect)
    monkeypatch.setattr(socket, "getaddrinfo", checked_look_up)


@pytest.fixture(autouse=True)
def _without_weights(home, monkeypatch):
    """Be an offline machine that lacks the default encoder's weights, so that `static` answers."""
    monkeypatch.delenv("POLYSEME_WEIGHTS", raising=False)
    for name, value in {"HF_HUB_CACHE": str(home / "no-weights"), "HF_HUB_OFFLINE": True}.items():
        monkeypatch.setenv(name, str(value))
        monkeypatch.setattr(constants, name, value)
    # A process tries one download, and a test of another tier may still need that one.
    monkeypatch.setattr(loading, "_once", Cache(capacity=4))

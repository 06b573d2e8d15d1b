"""A gateway without a key is as private as its store: other users of the machine get nothing."""

import os
import socket
import subprocess
import sys
from contextlib import nullcontext

import httpx
import pytest

from polyseme.cli.main import main
from polyseme.errors import PermissionDeniedError
from polyseme_services.gateway import access, local_users
from polyseme_services.gateway.access import Access, Right
from polyseme_services.gateway.grpc_front import GrpcPort
from polyseme_services.gateway.local_users import calling_user
from tests.processes import program

OTHER_USER = 54_321
LIST_MODELS = """
import os, sys, grpc
call = grpc.insecure_channel(sys.argv[1]).unary_unary("/polyseme.v1.StoreService/ListModels")
os.setuid(int(sys.argv[2]))  # The imports needed this user's files. The call makes the connection.
try:
    print(call(b""))
except grpc.RpcError as error:
    print(error.code().name, dict(error.trailing_metadata())["polyseme-reason"])
"""


@pytest.fixture
def other_user():
    if os.geteuid():
        pytest.skip("only root can act as another user")
    return OTHER_USER


@pytest.fixture(params=["127.0.0.1", "127.0.0.2", "::1"])
def server(request):
    family = socket.AF_INET6 if ":" in request.param else socket.AF_INET
    try:
        listening = socket.create_server((request.param, 0), family=family)
    except OSError:
        pytest.skip(f"this machine has no address {request.param}")
    with listening:
        yield listening


def curl(user, url, *options):
    """The headers and the body of the answer."""
    command = [program("curl"), "--silent", "--include", *options, url]
    return subprocess.run(command, user=user, cwd="/", capture_output=True).stdout


def test_the_user_is_that_of_the_program_that_connected(server, other_user):
    url = f"http://{GrpcPort(*server.getsockname()[:2]).address}"
    with subprocess.Popen([program("curl"), "--silent", url], user=other_user, cwd="/"):
        accepted, client = server.accept()
        with accepted:
            assert calling_user(client, server.getsockname()) == other_user


def test_a_caller_who_has_hung_up_is_nobody(server):
    """Linux reports such a socket as root's, who may do everything."""
    with socket.create_connection(server.getsockname()[:2]) as client:
        ends = client.getsockname(), server.getsockname()
        assert calling_user(*ends) == os.geteuid()
    assert calling_user(*ends) is None


def test_a_listener_on_the_callers_port_is_not_the_caller(server):
    assert calling_user(server.getsockname(), (server.getsockname()[0], 9)) is None


@pytest.mark.parametrize(
    ("host", "peer", "client", "called"),
    [
        ("127.0.0.2", "ipv4:127.0.0.1:40312", "127.0.0.1", "127.0.0.2"),
        ("localhost", "ipv4:127.0.0.1:40312", "127.0.0.1", "127.0.0.1"),
        ("localhost", "ipv6:%5B::1%5D:40312", "::1", "::1"),
    ],
)
def test_the_ends_of_a_grpc_connection(host, peer, client, called):
    assert GrpcPort(host, 9000).connection(peer) == ((client, 40312), (called, 9000))


@pytest.mark.parametrize(
    ("caller", "refusal"),
    [(1000, None), (0, None), (1001, "from user 1001"), (None, "could not identify")],
)
def test_the_owner_and_root_alone_are_answered(monkeypatch, caller, refusal):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(access, "calling_user", lambda *_: caller)
    with pytest.raises(PermissionDeniedError, match=refusal) if refusal else nullcontext():
        Access({}).check_user(("127.0.0.1", 40312), ("127.0.0.1", 8000), Right.READ)


def test_another_user_gets_no_sentence_over_http(gateway, jargon, other_user):
    url = f"{gateway.http}/v1/examples?word=crane&model={jargon[0]}"
    with httpx.Client(timeout=120) as owner:
        reply = owner.get(url)
        assert "crane" in reply.json()["examples"][0]["text"]
        owners = "{}:{}".format(*reply.extensions["network_stream"].get_extra_info("client_addr"))
        for options in ([], ["--header", f"X-Forwarded-For: {owners}"]):
            answer = curl(other_user, url, *options)
            assert answer.startswith(b"HTTP/1.1 403")
            assert b"POLYSEME_API_KEY" in answer


def test_another_user_is_refused_over_grpc(gateway, other_user):
    """The caller is not curl, which loses an answer that comes before it has sent its body."""

    def models_for(user):
        address = gateway.grpc.removeprefix("grpc://")
        return subprocess.check_output([sys.executable, "-c", LIST_MODELS, address, str(user)])

    assert b"starter" in models_for(os.geteuid())
    assert models_for(other_user).split() == [b"PERMISSION_DENIED", b"PERMISSION_DENIED"]


@pytest.mark.parametrize("path", ["/healthz", "/metrics"])
def test_another_user_can_monitor_the_gateway(gateway, other_user, path):
    assert curl(other_user, gateway.http + path).startswith(b"HTTP/1.1 200")


def test_a_system_that_does_not_tell_the_user_needs_a_key(monkeypatch, capsys):
    monkeypatch.setattr(local_users, "_NETLINK_SOCK_DIAG", 99)  # No kernel has this protocol.
    assert main(["serve"]) == 2
    assert "needs a key. Start it with POLYSEME_API_KEY" in capsys.readouterr().err

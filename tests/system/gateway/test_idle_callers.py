"""Callers who begin a request and never finish it, and the health of a starting gateway."""

import asyncio
import socket
import time
from contextlib import ExitStack, asynccontextmanager
from types import SimpleNamespace

import grpc
import httpx
import pytest
import uvicorn
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from starlette.responses import Response

from benchmarks.gateway_process import free_ports
from polyseme import Client
from polyseme_services.gateway import grpc_front, grpc_standard, proxy
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.limits import MAX_HEADER_SECONDS
from polyseme_services.gateway.metrics import Metrics
from tests.processes import eventually

PREDICT = "/polyseme.v1.PolysemyService/PredictPolysemy"
KEYLESS = [
    "/grpc.health.v1.Health/Check",
    "/grpc.health.v1.Health/Watch",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
]
KEY = [("authorization", "Bearer secret")]
MORE_THAN_THE_PORT_TAKES = 1_100


@pytest.fixture
def front(monkeypatch):
    """The real gRPC front, with a key, before a service that echoes each request."""
    monkeypatch.setenv("POLYSEME_API_KEY", "secret")

    @asynccontextmanager
    async def running(is_ready=True):
        async def forward(method, payload, *_, **__):
            return payload

        async def readiness():
            return dispatcher.ready

        dispatcher = SimpleNamespace(forward=forward, is_ready=readiness, ready=is_ready)
        port, metrics = grpc_front.GrpcPort("127.0.0.1", *free_ports(1)), Metrics(dispatcher, None)
        async with (
            grpc_front.serving_grpc(port, dispatcher, Access.from_environment(), metrics),
            grpc.aio.insecure_channel(port.address) as channel,
        ):
            yield channel, dispatcher

    return running


async def idle_calls(channel, path, count, metadata=None):
    """Open them no faster than they are dismissed, or gRPC itself would drop some unseen."""
    calls = []
    for _ in range(count):
        calls.append(channel.stream_stream(path)(metadata=metadata))
        await codes(calls[-301:-300])
    return calls


async def codes(calls):
    return {(await asyncio.wait_for(call.code(), 30)).name for call in calls}


def test_a_call_without_a_key_is_refused_on_its_headers(front):
    async def check():
        async with front() as (channel, _):
            calls = await idle_calls(channel, PREDICT, MORE_THAN_THE_PORT_TAKES)
            assert await codes(calls) == {"UNAUTHENTICATED"}

    asyncio.run(check())


@pytest.mark.parametrize("path", [PREDICT, *KEYLESS])
def test_idle_calls_make_room_for_others_and_time_out(front, monkeypatch, path):
    monkeypatch.setattr(grpc_front, "MAX_SENDING_SECONDS", 3)
    monkeypatch.setattr(grpc_standard, "MAX_HEADER_SECONDS", 3)

    async def check():
        async with front() as (channel, _):
            calls = await idle_calls(channel, path, MORE_THAN_THE_PORT_TAKES, KEY)
            assert await channel.unary_unary(PREDICT)(b"word", metadata=KEY) == b"word"
            health = await HealthStub(channel).Check(HealthCheckRequest())
            assert health.status == HealthCheckResponse.SERVING
            assert await codes(calls) == {"RESOURCE_EXHAUSTED"}

    asyncio.run(check())


def test_watch_says_what_check_says(front):
    async def check():
        async with front(is_ready=False) as (channel, dispatcher):
            health, request = HealthStub(channel), HealthCheckRequest()
            watch = health.Watch(request)
            for status in (HealthCheckResponse.NOT_SERVING, HealthCheckResponse.SERVING):
                assert (await watch.read()).status == (await health.Check(request)).status == status
                dispatcher.ready = True
            unknown = HealthCheckRequest(service="none")
            assert (
                await health.Watch(unknown).read()
            ).status == HealthCheckResponse.SERVICE_UNKNOWN
            assert await health.Check(unknown).code() == grpc.StatusCode.NOT_FOUND

    asyncio.run(check())


HEALTH = b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
HALF_A_BODY = (
    b"POST /v1/polysemy HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: %b\r\n"
    b"Content-Length: 99\r\n\r\n{"
)


def sending(stack, gateway, data):
    connection = stack.enter_context(gateway.http_socket())
    connection.sendall(data)
    return connection


def is_closed(connection):
    try:
        return connection.recv(1 << 16, socket.MSG_DONTWAIT) == b""
    except BlockingIOError:
        return False
    except ConnectionResetError:
        return True


def test_an_http_request_that_stops_halfway_is_closed_and_a_finished_one_is_not(gateway):
    with ExitStack() as stack:
        finished, resumed = (sending(stack, gateway, HEALTH) for _ in range(2))
        assert b"200 OK" in resumed.recv(1 << 16)
        resumed.sendall(b"\r\n")
        starts = [b"", HEALTH[:20], HALF_A_BODY % b"text/plain"]
        stopped = [resumed, *(sending(stack, gateway, start) for start in starts)]
        eventually(lambda: all(map(is_closed, stopped)), 4 * MAX_HEADER_SECONDS)
        assert not any(is_closed(finished) for _ in range(3))


def stays_unchanged(file, seconds):
    size = file.stat().st_size
    time.sleep(seconds)
    return file.stat().st_size == size


def internal_errors(web):
    return [line for line in web.get("/metrics").text.splitlines() if 'reason="INTERNAL"' in line]


def test_half_sent_bodies_make_room_for_others_and_are_no_failures_of_ours(gateway, web):
    before = internal_errors(web)
    with ExitStack() as stack:
        half = HALF_A_BODY % b"application/json"
        for number in range(MORE_THAN_THE_PORT_TAKES):
            sending(stack, gateway, half)
            if number % 100 == 0:
                web.get("/healthz").raise_for_status()
        assert Client(gateway.http, retry_seconds=0).predict_polysemy("bank").word == "bank"
    # The log grows until the gateway has dealt with every caller who hung up.
    eventually(lambda: stays_unchanged(gateway.log, seconds=2))
    assert internal_errors(web) == before


@pytest.mark.parametrize(("seconds", "header"), [(600, None), (0, "close")])
def test_an_old_http_connection_ends_with_its_next_answer(monkeypatch, seconds, header):
    """So that a busy client leaves a cluster that is being replaced, and its withdrawn keys."""
    monkeypatch.setattr(proxy, "MAX_CONNECTION_SECONDS", seconds)
    [port] = free_ports(1)

    async def ask():
        config = uvicorn.Config(
            Response(),
            port=port,
            http=proxy.TimeLimitedProtocol,
            lifespan="off",
            interface="asgi3",
            log_config=None,
        )
        serving = asyncio.create_task((server := uvicorn.Server(config)).serve())
        while not (server.started or serving.done()):
            await asyncio.sleep(0.01)
        async with httpx.AsyncClient() as client:
            reply = await client.get(f"http://127.0.0.1:{port}")
        server.should_exit = True
        await serving
        return reply.headers.get("connection")

    assert asyncio.run(ask()) == header

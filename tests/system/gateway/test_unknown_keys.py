"""A burst of HTTP requests without a valid key reaches the gateway one at a time."""

import asyncio
from contextlib import ExitStack

import httpx
import pytest
from starlette.responses import Response

from polyseme_services.gateway import unknown_keys
from polyseme_services.gateway.limits import MAX_CALLS_AT_ONCE
from polyseme_services.gateway.unknown_keys import UnknownKeysTakeTurns


class CountingGateway:
    """It accepts the key "right", and notes the most requests that it has had at once."""

    def __init__(self):
        self.under_way = self.most_at_once = 0
        self.released = asyncio.Event()

    async def __call__(self, scope, receive, send):
        self.under_way += 1
        self.most_at_once = max(self.most_at_once, self.under_way)
        await (self.released.wait() if scope["path"] == "/v1/slow" else asyncio.sleep(0.002))
        self.under_way -= 1
        is_open = not scope["path"].startswith("/v1/")
        status = 200 if is_open or (b"authorization", b"right") in scope["headers"] else 401
        await Response(status_code=status)(scope, receive, send)


def client_of(gateway, key):
    transport = httpx.ASGITransport(UnknownKeysTakeTurns(gateway))
    return httpx.AsyncClient(
        transport=transport, base_url="http://gateway", headers={"authorization": key}
    )


@pytest.mark.parametrize(
    ("key", "path", "at_once"),
    [
        ("wrong", "/v1/models", 1),
        ("wrong", "/healthz", 1),  # An answer on an open path says nothing about the key.
        ("wrong", "/-/healthz", 20),
        ("wrong", "/-/other", 1),
        ("right", "/v1/models", 20),
    ],
)
def test_only_an_accepted_key_lets_requests_through_together(monkeypatch, key, path, at_once):
    monkeypatch.setattr(unknown_keys, "_LONGEST_TURN_SECONDS", 60)

    async def most_at_once():
        async with client_of(gateway := CountingGateway(), key) as client:
            await client.get(path)
            await asyncio.gather(*(client.get(path) for _ in range(20)))
        return gateway.most_at_once

    assert asyncio.run(most_at_once()) == at_once


def test_a_turn_does_not_end_early_with_its_request(monkeypatch):
    """A turn has a shortest length, so that callers who hang up at once are paced too."""
    monkeypatch.setattr(unknown_keys, "_SHORTEST_TURN_SECONDS", 60)
    monkeypatch.setattr(unknown_keys, "_LONGEST_TURN_SECONDS", 60)

    async def ask_twice():
        async with client_of(CountingGateway(), "wrong") as client:
            await client.get("/v1/models")
            await asyncio.wait_for(client.get("/v1/models"), 0.2)

    with pytest.raises(TimeoutError):
        asyncio.run(ask_twice())


def test_a_slow_first_request_holds_up_no_other():
    async def statuses():
        async with client_of(gateway := CountingGateway(), "right") as client:
            slow = asyncio.create_task(client.get("/v1/slow"))
            while not gateway.under_way:
                await asyncio.sleep(0)
            quick = await asyncio.wait_for(client.get("/v1/models"), 30)
            gateway.released.set()
            return quick.status_code, (await slow).status_code

    assert asyncio.run(statuses()) == (200, 200)


def test_the_proxy_sheds_a_burst_of_unknown_keys_and_answers_the_latest(gateway):
    request = b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer guess\r\n\r\n"
    with ExitStack() as stack:
        connections = [
            stack.enter_context(gateway.http_socket(timeout=120))
            for _ in range(4 * MAX_CALLS_AT_ONCE)
        ]
        for connection in connections:
            connection.sendall(request)
        statuses = [int(connection.recv(4096).split()[1]) for connection in connections]
    assert set(statuses) == {200, 429}
    assert statuses[-MAX_CALLS_AT_ONCE:].count(200) > MAX_CALLS_AT_ONCE / 2

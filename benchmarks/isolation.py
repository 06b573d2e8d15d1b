"""One client's predictions, beside another caller who makes the gateway's life hard."""

import asyncio
import multiprocessing
import random
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import grpc
import httpx
import numpy as np
from google.protobuf.message import Message

from benchmarks.gateway_process import Gateway, running_gateway
from benchmarks.load import calling, predicting, spread
from benchmarks.measuring import report
from polyseme import Client, MissingDataError
from polyseme.api import METHOD_OF_REQUEST
from polyseme.v1 import polysemy_pb2 as pb

KEY = "key-of-the-benchmark"
_SECONDS = 30
_IDLE_CALLS = 1_100
_LABEL_LINES = 1_000_000

Nuisance = Callable[[Gateway], None]
"""One round of the other caller's, which is repeated without a pause."""


def compare(words: Sequence[str], home: Path) -> None:
    """Each case follows an idle measurement of its own, since the machine's speed drifts."""
    labels = home / "labels.csv"
    labels.write_text("".join(f"word{number},2\n" for number in range(_LABEL_LINES)))
    prose = " ".join(random.Random(0).choices(words[:20_000], k=55_000))[:500_000]
    sentences = [f"The bank {prose[start : start + 80]}" for start in range(0, 400_000, 80)]
    marks = "bank a" + "\u0301\u0323" * 75_000
    cases: dict[str, Nuisance] = {
        "1,100 idle calls": partial(_idle_calls, _path(pb.PredictPolysemyRequest())),
        "1,100 idle health checks": partial(_idle_calls, "/grpc.health.v1.Health/Check"),
        "1,100 idle HTTP calls": _idle_http_calls,
        "150,000 combining marks": partial(_send, pb.DisambiguateTextRequest(text=marks)),
        "maps of changing sizes": _map,
        "maps over HTTP": _map_over_http,
        "label tables": partial(_fit, labels),
        "55,000 words of text": partial(_send, pb.DisambiguateTextRequest(text=prose)),
        "5,000 sentences": partial(_send, pb.InduceSensesRequest(word="bank", sentences=sentences)),
        "1,000 words": partial(_send, pb.BatchPredictPolysemyRequest(words=words[:1000])),
    }
    with running_gateway(home, POLYSEME_API_KEY=KEY) as gateway:
        delays = partial(calling, gateway, predicting(words), pause=0.005, key=KEY)
        delays(3)
        for name, nuisance in cases.items():
            idle = delays(_SECONDS)
            busy = _beside(nuisance, gateway, partial(delays, _SECONDS))
            ratio = np.nanpercentile(busy, 99) / np.percentile(idle, 99)
            report("Predictions, idle", _figures(idle))
            report(f"Predictions, beside {name}", f"{_figures(busy)}; p99 {ratio:.2f} times idle")


def _figures(times: np.ndarray) -> str:
    """With the slowest call, since one long stall is a single call and escapes the p99."""
    return f"{spread(times)}; slowest {1000 * np.nanmax(times):.0f} ms"


def _beside(nuisance: Nuisance, gateway: Gateway, measure: Callable[[], np.ndarray]) -> np.ndarray:
    """The other caller has a process of its own, and its first round is measured too."""
    context = multiprocessing.get_context("spawn")
    has_started = context.Event()
    other = context.Process(target=_repeat, args=(nuisance, gateway, has_started.set))
    other.start()
    has_started.wait()
    times = measure()
    if not other.is_alive():
        raise RuntimeError("The other caller stopped too soon.")
    other.kill()
    other.join()
    with Client(gateway.grpc, api_key=KEY, progress=False) as client:
        for job in client.jobs():
            client.follow(client.cancel(job))
    time.sleep(3)  # For the last of its calls to end.
    return times


def _repeat(nuisance: Nuisance, gateway: Gateway, announce: Callable[[], None]) -> None:
    announce()
    while True:
        nuisance(gateway)


def _idle_calls(path: str, gateway: Gateway) -> None:
    """Calls without a key that never send their request, opened anew every ten seconds."""

    async def hold() -> None:
        async with grpc.aio.insecure_channel(gateway.grpc.removeprefix("grpc://")) as channel:
            calls = [channel.stream_stream(path)() for _ in range(_IDLE_CALLS)]
            await asyncio.sleep(10)
            del calls

    asyncio.run(hold())


def _idle_http_calls(gateway: Gateway) -> None:
    """Hold HTTP requests open for ten seconds, with no key and with their bodies unsent."""
    headers = b"POST /v1/polysemy HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99\r\n\r\n"
    with ExitStack() as connections:
        for _ in range(_IDLE_CALLS):
            connections.enter_context(gateway.http_socket()).sendall(headers)
        time.sleep(10)


def _path(request: Message) -> str:
    return METHOD_OF_REQUEST[type(request)].grpc_path


def _send(request: Message, gateway: Gateway) -> None:
    """The answer is left unread, since reading it would take the gateway's cores."""
    address, any_size = (
        gateway.grpc.removeprefix("grpc://"),
        [("grpc.max_receive_message_length", -1)],
    )
    with grpc.insecure_channel(address, any_size) as channel:
        key = (("authorization", f"Bearer {KEY}"),)
        channel.unary_unary(_path(request))(request.SerializeToString(), metadata=key)


def _map(gateway: Gateway) -> None:
    _send(pb.MapVocabularyRequest(top=random.randrange(40_000, 66_000)), gateway)


def _map_over_http(gateway: Gateway) -> None:
    query, key = {"top": random.randrange(40_000, 66_000)}, {"authorization": f"Bearer {KEY}"}
    httpx.get(f"{gateway.http}/v1/atlas", params=query, headers=key, timeout=300).raise_for_status()


def _fit(labels: Path, gateway: Gateway) -> None:
    """The table is read, and then refused, since the model has none of its words."""
    with Client(gateway.grpc, api_key=KEY, progress=False) as client, suppress(MissingDataError):
        client.fit("starter", labels=labels, preset="thesis")

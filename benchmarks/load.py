"""A gateway under many clients, beside jobs, and past its capacity."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import numpy as np

from benchmarks.gateway_process import Gateway, running_gateway
from benchmarks.measuring import memory_of_tree, report
from polyseme import Client, PolysemeError
from polyseme.api import METHOD_OF_REQUEST
from polyseme.v1.topology_pb2 import MeasureTpsRequest

CLIENTS, SECONDS = 32, 900
_BESIDE_SECONDS = 30
_FLOOD, _FLOOD_SECONDS, _WORDS_IN_A_CALL = 10, 30, 10

Call = Callable[[Client], object]


def hold_load(words: Sequence[str], home: Path) -> None:
    """Each client sends a call as soon as it has an answer, and never retries."""
    with running_gateway(home) as gateway, ThreadPoolExecutor(CLIENTS) as clients:
        calling(gateway, predicting(words), 3)
        runs = [
            clients.submit(calling, gateway, predicting(words), SECONDS) for _ in range(CLIENTS)
        ]
        memory = []
        for _ in range(SECONDS // 30 - 1):
            time.sleep(30)
            memory.append(memory_of_tree(gateway.pid) / 1e6)
        times = np.concatenate([run.result() for run in runs])
    report(
        f"{CLIENTS} clients for {SECONDS} s",
        f"{len(times) / SECONDS:.0f} calls a second; {spread(times)}",
    )
    report("Memory, every 30 s", " ".join(f"{one:.0f}" for one in memory) + " MB")


def compare_beside_jobs(words: Sequence[str], text: Path, home: Path) -> None:
    with running_gateway(home) as gateway, Client(gateway.grpc, progress=False) as client:

        def delays() -> np.ndarray:
            return calling(gateway, predicting(words), _BESIDE_SECONDS, pause=0.005)

        def train() -> None:
            client.train(text, "busy", epochs=1000)

        def detect() -> None:
            client.gad_batch(words[:20_000])

        calling(gateway, predicting(words), 3)
        for name, work, stage in (("training", train, "training"), ("GAD", detect, "")):
            report("Predictions, idle", spread(idle := delays()))
            with ThreadPoolExecutor(1) as waiter:
                waiter.submit(work)
                while not any(
                    j.progress and not j.done and stage in j.stage for j in client.jobs()
                ):
                    time.sleep(1)
                busy, [job, *_] = delays(), client.jobs()
                if job.done:
                    raise RuntimeError(f"The job ended too soon: {job}")
                client.cancel(job)
            ratio = np.percentile(busy, 99) / np.percentile(idle, 99)
            report(f"Predictions, beside {name}", f"{spread(busy)}; p99 {ratio:.2f} times idle")


def overload(words: Sequence[str], home: Path) -> None:
    """With calls for TPS, since clients on the same cores cannot send ten times the predictions."""

    def tps(client: Client) -> object:
        return client.tps_batch(random.sample(words, _WORDS_IN_A_CALL))

    with running_gateway(home) as gateway:
        calling(gateway, tps, 5)
        report("TPS of 10 words, idle", spread(calling(gateway, tps, 10)))
        with ThreadPoolExecutor(9) as clients:
            served = clients.map(lambda _: len(calling(gateway, tps, 10)), range(8))
            report("Capacity", f"{(capacity := sum(served) / 10):.0f} calls a second")
            others = clients.submit(calling, gateway, predicting(words), _FLOOD_SECONDS, 0.05)
            asyncio.run(_flood(gateway, words, _FLOOD * capacity))
        report("Predictions meanwhile", spread(others.result()))
        report("TPS of 10 words, straight after", spread(calling(gateway, tps, 10)))


async def _flood(gateway: Gateway, words: Sequence[str], rate: float) -> None:
    """Calls leave on time, whatever becomes of the earlier ones."""
    async with grpc.aio.insecure_channel(gateway.grpc.removeprefix("grpc://")) as channel:
        send = channel.unary_unary(METHOD_OF_REQUEST[MeasureTpsRequest].grpc_path)

        async def outcome() -> tuple[str, float]:
            request = MeasureTpsRequest(words=random.sample(words, _WORDS_IN_A_CALL))
            sent, call = time.perf_counter(), send(request.SerializeToString(), timeout=60)
            return (await call.code()).name, time.perf_counter() - sent

        start, calls = time.perf_counter(), []
        for number in range(int(rate * _FLOOD_SECONDS)):
            await asyncio.sleep(start + number / rate - time.perf_counter())
            calls.append(asyncio.create_task(outcome()))
        sending = time.perf_counter() - start
        outcomes = await asyncio.gather(*calls)
    report("Offered", f"{len(calls) / sending:.0f} calls a second, for {sending:.0f} s")
    for code, count in Counter(code for code, _ in outcomes).items():
        times = np.array([seconds for one, seconds in outcomes if one == code])
        report(code, f"{count / sending:.0f} a second; {_percentiles(times)}")
    report("The last answer came after", f"{time.perf_counter() - start - sending:.1f} s")


def predicting(words: Sequence[str]) -> Call:
    return lambda client: client.predict_polysemy(random.choice(words))


def calling(
    gateway: Gateway, call: Call, seconds: float, pause: float = 0, key: str = ""
) -> np.ndarray:
    """The time of each call of one client; NaN for one that failed."""
    times, end = [], time.perf_counter() + seconds
    with Client(gateway.grpc, api_key=key, retry_seconds=0) as client:
        while (start := time.perf_counter()) < end:
            try:
                call(client)
                times.append(time.perf_counter() - start)
            except PolysemeError:
                times.append(np.nan)
            time.sleep(pause)
    return np.array(times)


def spread(times: np.ndarray) -> str:
    return f"{np.isnan(times).sum()} errors in {len(times):,}; {_percentiles(times)}"


def _percentiles(times: np.ndarray) -> str:
    median, high = 1000 * np.nanpercentile(times, [50, 99])
    return f"p50 {median:.1f} ms, p99 {high:.1f} ms ({high / median:.1f} times)"

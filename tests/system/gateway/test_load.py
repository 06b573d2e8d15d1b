"""Too many calls, and calls that nobody waits for."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import httpx
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from polyseme import Client, DeadlineExceededError, OverloadedError
from polyseme.v1.polysemy_pb2 import MapVocabularyRequest
from polyseme.v1.topology_pb2 import MeasureTpsRequest
from polyseme_services.gateway.limits import MAX_CALLS_AT_ONCE, MAX_OPEN_STREAMS
from tests.processes import descendants, eventually

PATH = "/polyseme.v1.TopologyService/MeasureTps"


def is_idle(gateway):
    [replica] = descendants(gateway.pid, "ServeReplica:polyseme:topology")
    return replica.cpu_percent(1) < 15


def test_a_flood_of_one_service_is_refused_and_spares_the_others(gateway, starter):
    slow = MeasureTpsRequest(words=starter.words[:1000], n=2000).SerializeToString()
    with grpc.insecure_channel(gateway.grpc.removeprefix("grpc://")) as channel:
        calls = [channel.unary_unary(PATH).future(slow) for _ in range(MAX_CALLS_AT_ONCE + 10)]
        eventually(lambda: sum(call.done() for call in calls) >= 10)
        assert Counter(call.code().name for call in calls if call.done()) == {
            "RESOURCE_EXHAUSTED": 10
        }
        reply = httpx.post(f"{gateway.http}/v1/tps", json={"words": ["bank"]}, timeout=60)
        assert (reply.status_code, reply.headers["retry-after"]) == (429, "1")
        with pytest.raises(OverloadedError):
            Client(gateway.http, retry_seconds=0).tps("bank")
        assert Client(gateway.grpc).predict_polysemy("bank").word == "bank"

        with ThreadPoolExecutor() as thread:
            patient = thread.submit(Client(gateway.grpc).tps, "bank")
            time.sleep(0.5)
            assert not patient.done()
            for call in calls:
                call.cancel()
            assert patient.result().word == "bank"
    eventually(lambda: is_idle(gateway), 30)


def test_a_flood_of_maps_spares_predictions_and_stops_when_its_caller_leaves(gateway):
    [heavy] = descendants(gateway.pid, "ServeReplica:polyseme:heavy")
    with grpc.insecure_channel(gateway.grpc.removeprefix("grpc://")) as channel:
        send = channel.unary_unary("/polyseme.v1.PolysemyService/MapVocabulary").future
        tops = range(60_000, 60_000 + MAX_CALLS_AT_ONCE + 1)
        calls = [send(MapVocabularyRequest(top=top).SerializeToString()) for top in tops]
        eventually(lambda: any(call.done() for call in calls))
        eventually(lambda: descendants(heavy.pid, "LokyProcess"))
        client = Client(gateway.grpc, retry_seconds=0)
        assert client.predict_polysemy("bank").word == "bank"
        assert len(client.predict_polysemy_batch(["bank"] * 1000)) == 1000
        assert client.models()
        for child in descendants(heavy.pid, "LokyProcess"):
            child.suspend()  # So the layout cannot end by finishing.
    eventually(lambda: not descendants(heavy.pid, "LokyProcess"), 30)


def test_open_streams_leave_room_for_calls(gateway):
    def is_let_in(stream):
        with suppress(grpc.RpcError):
            return bool(next(stream))
        assert stream.code().name == "RESOURCE_EXHAUSTED"
        return False

    def reflect():
        asked = iter([ServerReflectionRequest(list_services="")])
        return is_let_in(ServerReflectionStub(channel).ServerReflectionInfo(asked))

    with grpc.insecure_channel(gateway.grpc.removeprefix("grpc://")) as channel:
        watches = []
        for _ in range(1100):  # More than the port takes.
            if is_let_in(watch := HealthStub(channel).Watch(HealthCheckRequest())):
                watches.append(watch)
        assert 0 < len(watches) <= MAX_OPEN_STREAMS
        assert not reflect()
        assert Client(gateway.grpc, retry_seconds=0).predict_polysemy("bank").word == "bank"
        for watch in watches:
            watch.cancel()
        eventually(reflect, 30)


@pytest.mark.parametrize("front", ["grpc", "http"])
def test_a_deadline_stops_the_work(gateway, starter, front):
    """The work would go on for minutes."""

    def ask(_):
        with pytest.raises(DeadlineExceededError):
            Client(getattr(gateway, front), timeout=2).tps_batch(starter.words[:1000], 2000)

    with ThreadPoolExecutor(4) as threads:
        asking = threads.map(ask, range(4))
        eventually(lambda: not is_idle(gateway))
        list(asking)
    eventually(lambda: is_idle(gateway), 20)

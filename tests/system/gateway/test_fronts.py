import json
import shutil
import subprocess
from dataclasses import asdict

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from openapi_spec_validator import validate

from polyseme import predict_polysemy
from polyseme.api import METHODS


def output_of(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return json.loads(subprocess.run([program, *arguments], capture_output=True, check=True).stdout)


@pytest.fixture
def channel(gateway):
    with grpc.insecure_channel(gateway.grpc.removeprefix("grpc://")) as opened:
        yield opened


def prediction_as_json():
    """Protobuf's JSON has lists for tuples, and no key for an absent value."""
    present = asdict(
        predict_polysemy("solution"),
        dict_factory=lambda fields: {key: value for key, value in fields if value is not None},
    )
    return json.loads(json.dumps(present))


def test_curl_gives_the_sdks_answer(gateway):
    answer = output_of("curl", "-sS", f"{gateway.http}/v1/polysemy?word=solution")
    assert answer == prediction_as_json()


def test_grpcurl_gives_the_sdks_answer(gateway):
    answer = output_of(
        *("grpcurl", "-plaintext", "-emit-defaults", "-d", '{"word": "solution"}'),
        *(gateway.grpc.removeprefix("grpc://"), "polyseme.v1.PolysemyService/PredictPolysemy"),
    )
    assert answer == {**prediction_as_json(), "error": None}


def test_health_is_reported_on_both_fronts(web, channel):
    assert web.get("/healthz").status_code == 200
    for service in ("", "polyseme.v1.PolysemyService"):
        reply = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service=service)
        )
        assert reply.status == reply.SERVING


def test_reflection_lists_the_services(channel):
    listed = ProtoReflectionDescriptorDatabase(channel).get_services()
    assert {"polyseme.v1.PolysemyService", "polyseme.v1.IndexService"} <= set(listed)


def test_openapi_is_valid_and_describes_every_call(web):
    document = web.get("/openapi.json").json()
    validate(document)
    for method in METHODS:
        assert document["paths"][method.http_path][method.http_verb.lower()]["description"]


@pytest.mark.parametrize(
    ("path", "status", "reason"),
    [
        ("/v1/polysemy?word=soluton", 404, "UNKNOWN_WORD"),
        ("/v1/polysemy", 400, "INVALID_ARGUMENT"),
        ("/v1/polysemy?wrod=bank", 400, "INVALID_ARGUMENT"),
        ("/v1/polysemy?word=bank&word=bass", 400, "INVALID_ARGUMENT"),
        ("/v1/analogy?a=man&b=king&c=woman&k=many", 400, "INVALID_ARGUMENT"),
        ("/v1/nothing", 404, "NOT_FOUND"),
    ],
)
def test_http_errors_have_a_status_and_a_reason(web, path, status, reason):
    reply = web.get(path)
    assert (reply.status_code, reply.json()["error"]["reason"]) == (status, reason)


@pytest.mark.parametrize(
    ("verb", "path", "allowed"),
    [
        ("GET", "/v1/models:delete", "POST"),
        ("DELETE", "/v1/polysemy", "GET, POST"),
        ("POST", "/healthz", "GET"),
    ],
)
def test_a_wrong_verb_is_told_the_right_ones(web, verb, path, allowed):
    reply = web.request(verb, path)
    assert (reply.status_code, reply.headers["allow"]) == (405, allowed)
    assert reply.json()["error"]["reason"] == "INVALID_ARGUMENT"


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[1]",
        b"null",
        b"\xff",
        b'{"words": 1}',
        b"[" * 10**5,
        json.dumps({"words": ["a"] * 1001}).encode(),
        b" " * (5 << 20),
    ],
    ids=lambda body: repr(body[:12]),
)
def test_a_bad_body_is_refused(web, body):
    reply = web.post("/v1/polysemy", content=body, headers={"content-type": "application/json"})
    assert (reply.status_code, reply.json()["error"]["reason"]) == (400, "INVALID_ARGUMENT")


@pytest.mark.parametrize(
    ("payload", "status"), [(b"\n\x07soluton", "NOT_FOUND"), (b"\xff\xff", "INVALID_ARGUMENT")]
)
def test_grpc_errors_have_canonical_codes(channel, payload, status):
    with pytest.raises(grpc.RpcError) as raised:
        channel.unary_unary("/polyseme.v1.PolysemyService/PredictPolysemy")(payload)
    assert raised.value.code().name == status
    assert "Traceback" not in raised.value.details()

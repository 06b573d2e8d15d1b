"""Each kind of error reaches the caller as the same exception, on each transport."""

import grpc
import httpx
import pytest

import polyseme
from polyseme import Client
from polyseme.errors import CODES
from polyseme.v1.index_pb2 import MeasureSimilarityRequest
from polyseme_services.index.service import IndexService
from tests.conftest import TRANSPORTS

# The reason, gRPC status, HTTP status and exit code that callers were promised for each error.
PROMISED = {
    "InvalidArgumentError": ("INVALID_ARGUMENT", "INVALID_ARGUMENT", 400, 2),
    "BadFileError": ("BAD_FILE", "INVALID_ARGUMENT", 400, 1),
    "UnknownWordError": ("UNKNOWN_WORD", "NOT_FOUND", 404, 1),
    "NotFoundError": ("NOT_FOUND", "NOT_FOUND", 404, 1),
    "AlreadyExistsError": ("ALREADY_EXISTS", "ALREADY_EXISTS", 409, 1),
    "MissingDataError": ("MISSING_DATA", "FAILED_PRECONDITION", 400, 1),
    "UnauthenticatedError": ("UNAUTHENTICATED", "UNAUTHENTICATED", 401, 3),
    "PermissionDeniedError": ("PERMISSION_DENIED", "PERMISSION_DENIED", 403, 3),
    "UnavailableError": ("UNAVAILABLE", "UNAVAILABLE", 503, 3),
    "OverloadedError": ("OVERLOADED", "RESOURCE_EXHAUSTED", 429, 3),
    "DeadlineExceededError": ("DEADLINE_EXCEEDED", "DEADLINE_EXCEEDED", 504, 3),
    "StoreFullError": ("STORE_FULL", "RESOURCE_EXHAUSTED", 507, 4),
    "JobCancelledError": ("CANCELLED", "CANCELLED", 499, 130),
    "PolysemeError": ("INTERNAL", "INTERNAL", 500, 4),
}
MESSAGE = 'Ask for "größer", at 100%.'


def test_every_kind_of_error_is_tested_and_keeps_its_codes():
    assert {kind.__name__: tuple(codes) for kind, codes in CODES.items()} == PROMISED


@pytest.fixture
def _raising(monkeypatch):
    """Make `MeasureSimilarity` raise the error that its first word names.

    Some errors, such as a full disk, could not be had from a whole gateway on demand.
    """

    def fail(_, request):
        raise getattr(polyseme, request.a)(MESSAGE)

    monkeypatch.setattr(IndexService, "measure_similarity", fail)


@pytest.mark.usefixtures("_raising")
@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("kind", PROMISED)
def test_the_sdk_raises_what_the_service_raised(fronts, transport, kind):
    with (
        Client(fronts[transport], retry_seconds=0) as client,
        pytest.raises(polyseme.PolysemeError) as raised,
    ):
        client.similarity(kind, "b")
    assert (type(raised.value).__name__, str(raised.value)) == (kind, MESSAGE)


@pytest.mark.usefixtures("_raising")
@pytest.mark.parametrize("kind", PROMISED)
def test_a_caller_without_the_sdk_gets_the_status_and_the_reason(fronts, kind):
    reason, grpc_status, http_status, _ = PROMISED[kind]
    reply = httpx.get(f"{fronts['http']}/v1/similarity", params={"a": kind}, timeout=60)
    assert reply.status_code == http_status
    assert reply.json() == {"error": {"reason": reason, "message": MESSAGE}}
    with grpc.insecure_channel(fronts["grpc"].removeprefix("grpc://")) as channel:
        send = channel.unary_unary("/polyseme.v1.IndexService/MeasureSimilarity")
        call = send.future(MeasureSimilarityRequest(a=kind).SerializeToString())
        assert (call.code().name, call.details()) == (grpc_status, MESSAGE)
        assert dict(call.trailing_metadata())["polyseme-reason"] == reason


# The errors that an ordinary mistake causes, here through a whole gateway.
MISTAKES = {
    "InvalidArgumentError": (lambda client: client.tps("bank", 1), "between 2 and"),
    "BadFileError": (
        lambda client: client.create_corpus("absent", "absent", from_data=True),
        '"absent"',
    ),
    "UnknownWordError": (lambda client: client.predict_polysemy("soluton"), "solution"),
    "NotFoundError": (lambda client: client.predict_polysemy("bank", model="none"), '"none"'),
    "AlreadyExistsError": (lambda client: client.import_vectors(__file__, "german"), "replace"),
    "MissingDataError": (lambda client: client.collocations("bank"), "no text"),
}


@pytest.mark.usefixtures("german")
@pytest.mark.parametrize("kind", MISTAKES)
def test_a_mistake_is_refused_with_its_kind_of_error(client, home, kind):
    (home / "data").mkdir(exist_ok=True)
    make_mistake, message = MISTAKES[kind]
    with pytest.raises(polyseme.PolysemeError, match=message) as raised:
        make_mistake(client)
    assert type(raised.value).__name__ == kind
    assert not list(home.glob("files/*"))

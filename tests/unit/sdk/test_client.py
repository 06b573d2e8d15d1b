from dataclasses import fields, is_dataclass

import pytest
from google.protobuf import descriptor_pool

import polyseme
from benchmarks.gateway_process import free_ports
from polyseme import AsyncClient, Client, InvalidArgumentError, UnavailableError
from polyseme.api import METHODS
from polyseme.results.base import Result
from polyseme_services.registry import load_service


def test_the_async_client_has_every_method():
    def public(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert public(AsyncClient) == public(Client)


def test_every_call_of_the_protos_has_a_handler(home):
    for method in METHODS:
        assert callable(getattr(load_service(method.service, home, compute=None), method.handler))


@pytest.mark.parametrize("kind", sorted(set(Result.__subclasses__()) - {polyseme.Failure}, key=str))
def test_every_result_is_public(kind):
    assert getattr(polyseme, kind.__name__) is kind


@pytest.mark.parametrize(
    "kind",
    [
        kind
        for kind in vars(polyseme).values()
        if is_dataclass(kind) and kind not in (polyseme.Failure, polyseme.TextSettings)
    ],
)
def test_dataclasses_have_the_fields_of_their_messages(kind):
    message = descriptor_pool.Default().FindMessageTypeByName(f"polyseme.v1.{kind.__name__}")
    assert {field.name for field in fields(kind)} - {"error"} == set(message.fields_by_name) - {
        "error"
    }


@pytest.mark.parametrize("scheme", ["grpc", "http"])
def test_an_absent_gateway_is_named(scheme):
    url = f"{scheme}://127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(UnavailableError, match=url):
        Client(url).predict_polysemy("bank")


@pytest.mark.parametrize(
    "url", ["127.0.0.1:9000", "ftp://127.0.0.1", "http://", "grpc://127.0.0.1:port"]
)
def test_a_malformed_url_shows_the_right_form(url):
    with pytest.raises(InvalidArgumentError, match="grpc://"):
        Client(url)

"""A test here that takes `client` or `url` runs once on each transport."""

import threading
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
import uvicorn

from benchmarks.gateway_process import free_ports
from polyseme import MissingDataError
from polyseme.api import METHODS
from polyseme_services.encoders.tuned.pretrained import ENGLISH
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.grpc_front import GrpcPort, serving_grpc
from polyseme_services.gateway.http_front import http_app
from polyseme_services.gateway.metrics import Metrics
from polyseme_services.gateway.wire import decode_request, encode_response
from polyseme_services.in_process import InProcess
from tests.conftest import TRANSPORTS, url_of
from tests.processes import eventually

JOB_RPCS = {
    method.descriptor.name for method in METHODS if method.response.DESCRIPTOR.name == "Job"
}
HTTP_WITHOUT_RAY = "http-without-ray"


def pytest_generate_tests(metafunc):
    """Choose a test's three transports.

    A job on Ray takes seconds to start, and is the same job whichever front was called. So an RPC
    that starts one goes over gRPC to the whole gateway, and over HTTP to its front alone.
    """
    if "url" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("rpc")
        http = HTTP_WITHOUT_RAY if mark and JOB_RPCS & set(mark.args) else "http"
        metafunc.parametrize("url", ["in-process", "grpc", http], indirect=True)


@pytest.fixture(scope="session", autouse=True)
def _with_the_same_encoder():
    """Fetch the weights first, since a gateway does not, and must answer as this process does."""
    with suppress(MissingDataError):  # Offline, both use `static`.
        ENGLISH.download()


@pytest.fixture
def url(request):
    if request.param == HTTP_WITHOUT_RAY:
        return request.getfixturevalue("fronts")["http"]
    return url_of(request.param, request)


@pytest.fixture(scope="module")
def fronts():
    """The URL of each transport, for the gateway's real fronts before services in this process."""

    async def forward(method, payload, _, as_json):
        request = decode_request(method, payload, as_json)
        return encode_response(services.call(method, request), as_json)

    @asynccontextmanager
    async def with_grpc(_):
        async with serving_grpc(GrpcPort("127.0.0.1", grpc_port), dispatcher, access, metrics):
            yield

    services, dispatcher = InProcess(), SimpleNamespace(forward=forward)
    access, metrics = Access.from_environment(), Metrics(dispatcher, None)
    http_port, grpc_port = free_ports(2)
    app = http_app(dispatcher, access, metrics, with_grpc)
    server = uvicorn.Server(uvicorn.Config(app, port=http_port, log_config=None))
    (thread := threading.Thread(target=server.run)).start()
    try:
        eventually(lambda: server.started)
        urls = "", f"grpc://127.0.0.1:{grpc_port}", f"http://127.0.0.1:{http_port}"
        yield dict(zip(TRANSPORTS, urls, strict=True))
    finally:
        server.should_exit = True
        thread.join()

"""The gateway's HTTP routes: each call of the protos, as JSON."""

import json
from functools import partial
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from ray.exceptions import TaskCancelledError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Lifespan

from polyseme.api import METHODS, Method
from polyseme.errors import (
    InvalidArgumentError,
    JobCancelledError,
    NotFoundError,
    PolysemeError,
    UnavailableError,
    quoted,
)
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme_services.gateway.access import Access, Right
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.http_errors import error_response
from polyseme_services.gateway.metrics import Metrics, request_id
from polyseme_services.gateway.openapi import openapi_document
from polyseme_services.gateway.page_files import page_routes
from polyseme_services.gateway.wire import REQUEST_ID_HEADER


def http_app(
    dispatcher: Dispatcher, access: Access, metrics: Metrics, lifespan: Lifespan[Starlette]
) -> Starlette:
    """Build the HTTP application: a route for each RPC, the page, health, metrics and OpenAPI.

    `lifespan` is entered when the application starts, and left when it stops.
    """

    def check_access(request: Request, needed: Right) -> Right:
        """Check a request's host, site, user and key, and return the key's right."""
        access.check_host(request.url.hostname or "")
        access.check_site(request.headers.get("sec-fetch-site", ""))
        access.check_user(request.scope["client"], request.scope["server"], needed)
        return access.check_key(request.headers.get("authorization", ""), needed)

    async def answer(method: Method, request: Request) -> Response:
        """Answer one HTTP call: check its caller, read its request, and forward that as JSON.

        Serve's proxy has given the request an id, and returns that with the response.
        """
        given = request.headers.get(REQUEST_ID_HEADER, "")
        with metrics.observing(method, "http", request_id(given)):
            right = check_access(request, Right.needed_for(method))
            payload = await _read_payload(method, request)
            reply = await dispatcher.forward(method, payload, right, as_json=True)
            return Response(reply, media_type=JSONResponse.media_type)

    async def health(_: Request) -> Response:
        """Answer /healthz: 200 once every service has started, and 503 until then."""
        if await dispatcher.is_ready():
            return JSONResponse({"status": "serving"})
        raise UnavailableError("The services are starting.")

    async def scrape(request: Request) -> Response:
        """Answer /metrics in Prometheus's text format, for a caller who may read them."""
        check_access(request, Right.METRICS)
        return Response(await metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return Starlette(
        routes=[
            *(Route(m.http_path, partial(answer, m), methods=[m.http_verb]) for m in METHODS),
            *page_routes(),
            Route("/healthz", health),
            Route("/metrics", scrape),
            Route("/openapi.json", JSONResponse(openapi_document()), methods=["GET"]),
        ],
        lifespan=lifespan,
        exception_handlers={PolysemeError: _on_error, 404: _on_unknown_path, 405: _on_wrong_verb},
    )


async def _read_payload(method: Method, request: Request) -> bytes:
    """Return a call's request as JSON: the body of a POST, or else the query's parameters.

    It is not parsed here, but by the replica that answers the call.
    """
    if method.http_verb == "POST":
        return await _read_body(request) or b"{}"
    return json.dumps(_query_fields(method, request)).encode()


def _query_fields(method: Method, request: Request) -> dict[str, Any]:
    """Convert a URL's query to the fields of the method's request, refusing a repeated name.

    Values stay strings, which protobuf's JSON accepts for numbers. Only flags become booleans.
    """
    values: dict[str, Any] = {}
    for name, value in request.query_params.multi_items():
        if name in values:
            raise InvalidArgumentError(f"{quoted(name)} is given twice. Batches go in a POST.")
        field = method.descriptor.input_type.fields_by_name.get(name)
        is_flag = field and field.type == field.TYPE_BOOL
        values[name] = {"true": True, "false": False}.get(value, value) if is_flag else value
    return values


async def _read_body(request: Request) -> bytes:
    """Read a request's body, which must be declared as JSON and within the size limit.

    The type is required because a page of another site can send a form here unasked, but not JSON.

    Raises:
        InvalidArgumentError: The body has another type, or is too large.
        JobCancelledError: The caller hung up.
    """
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type != "application/json":
        raise InvalidArgumentError("Send the body with the header Content-Type: application/json.")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                raise InvalidArgumentError(
                    f"A request must be at most {MAX_REQUEST_BYTES:,} bytes."
                )
    except (ClientDisconnect, TaskCancelledError):  # Serve's proxy reports a hang-up as either.
        raise JobCancelledError("The caller left.") from None
    return bytes(body)


async def _on_error(_: Request, error: Any) -> Response:
    """Answer a request whose handler raised a `PolysemeError`."""
    return error_response(error)


async def _on_unknown_path(request: Request, _: Exception) -> Response:
    """Answer a request for a path that has no route, with 404 and a pointer to the API."""
    call = quoted(f"{request.method} {request.url.path}")
    return error_response(NotFoundError(f"There is no call {call}. See /openapi.json."))


async def _on_wrong_verb(request: Request, _: Exception) -> Response:
    """Answer a request with the wrong HTTP verb, with 405 and the verbs that its path takes."""
    path = request.url.path
    verbs = [method.http_verb for method in METHODS if method.http_path == path] or ["GET"]
    problem = f"{quoted(path)} takes {' or '.join(verbs)}; got {quoted(request.method)}."
    response = error_response(InvalidArgumentError(problem))
    response.status_code, response.headers["Allow"] = 405, ", ".join(verbs)
    return response

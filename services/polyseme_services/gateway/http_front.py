"""The gateway's HTTP routes: each call of the protos, as JSON."""

import json
from collections.abc import Awaitable, Callable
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
    def admit(request: Request, needed: Right) -> Right:
        access.check_host(request.url.hostname or "")
        access.check_site(request.headers.get("sec-fetch-site", ""))
        access.check_user(request.scope["client"], request.scope["server"], needed)
        return access.check_key(request.headers.get("authorization", ""), needed)

    def endpoint(method: Method) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            # Serve's proxy gives each request an id, and returns it with the response.
            given = request.headers.get(REQUEST_ID_HEADER, "")
            with metrics.observing(method, "http", request_id(given)):
                right = admit(request, Right.needed_for(method))
                payload = await _payload(method, request)
                reply = await dispatcher.forward(method, payload, right, as_json=True)
                return Response(reply, media_type=JSONResponse.media_type)

        return answer

    async def health(_: Request) -> Response:
        if await dispatcher.is_ready():
            return JSONResponse({"status": "serving"})
        raise UnavailableError("The services are starting.")

    async def scrape(request: Request) -> Response:
        admit(request, Right.METRICS)
        return Response(await metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return Starlette(
        routes=[
            *(
                Route(method.http_path, endpoint(method), methods=[method.http_verb])
                for method in METHODS
            ),
            *page_routes(),
            Route("/healthz", health),
            Route("/metrics", scrape),
            Route("/openapi.json", JSONResponse(openapi_document()), methods=["GET"]),
        ],
        lifespan=lifespan,
        exception_handlers={PolysemeError: _failure, 404: _no_such_call, 405: _wrong_verb},
    )


async def _payload(method: Method, request: Request) -> bytes:
    """The request's message as JSON, which is read where the call is answered."""
    if method.http_verb == "POST":
        return await _body(request) or b"{}"
    return json.dumps(_query(method, request)).encode()


def _query(method: Method, request: Request) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in request.query_params.multi_items():
        if name in values:
            raise InvalidArgumentError(f"{quoted(name)} is given twice. Batches go in a POST.")
        field = method.descriptor.input_type.fields_by_name.get(name)
        is_flag = field and field.type == field.TYPE_BOOL
        values[name] = {"true": True, "false": False}.get(value, value) if is_flag else value
    return values


async def _body(request: Request) -> bytes:
    # A page on another site can send a form here unasked, but not this type.
    if (
        request.headers.get("content-type", "").partition(";")[0].strip().lower()
        != "application/json"
    ):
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


async def _failure(_: Request, error: Any) -> Response:
    return error_response(error)


async def _no_such_call(request: Request, _: Exception) -> Response:
    call = quoted(f"{request.method} {request.url.path}")
    return error_response(NotFoundError(f"There is no call {call}. See /openapi.json."))


async def _wrong_verb(request: Request, _: Exception) -> Response:
    path = request.url.path
    verbs = [method.http_verb for method in METHODS if method.http_path == path] or ["GET"]
    error = InvalidArgumentError(
        f"{quoted(path)} takes {' or '.join(verbs)}; got {quoted(request.method)}."
    )
    response = error_response(error)
    response.status_code, response.headers["Allow"] = 405, ", ".join(verbs)
    return response

"""The gateway's HTTP routes: each call of the protos, as JSON."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Lifespan

from polyseme.api import METHODS, REQUEST_ID_HEADER, Method, to_json
from polyseme.errors import (
    InvalidArgumentError,
    JobCancelledError,
    NotFoundError,
    OverloadedError,
    PolysemeError,
    UnauthenticatedError,
    UnavailableError,
    quoted,
)
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.metrics import Metrics, request_id
from polyseme_services.gateway.openapi import openapi_document
from polyseme_services.gateway.page_files import page_routes
from polyseme_services.runtime.errors import error_message

_BYTES_WORTH_A_THREAD = 1 << 15
_ERROR_HEADERS: dict[type, dict[str, str]] = {
    UnauthenticatedError: {"WWW-Authenticate": "Bearer"},
    OverloadedError: {"Retry-After": "1"},
}


def http_app(
    dispatcher: Dispatcher, access: Access, metrics: Metrics, lifespan: Lifespan[Starlette]
) -> Starlette:
    def admit(request: Request, only_reads: bool) -> None:
        access.check_host(request.url.hostname or "")
        access.check_site(request.headers.get("sec-fetch-site", ""))
        access.check_key(request.headers.get("authorization", ""), only_reads)

    def endpoint(method: Method) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            # Serve's proxy gives each request an id, and returns it with the response.
            given = request.headers.get(REQUEST_ID_HEADER, "")
            with metrics.observing(method, "http", request_id(given)):
                admit(request, method.only_reads)
                payload = (await _message(method, request)).SerializeToString()
                reply = await dispatcher.forward(method, payload)
                if len(reply) < _BYTES_WORTH_A_THREAD:
                    return _response(method, reply)
                return await asyncio.to_thread(_response, method, reply)

        return answer

    async def health(_: Request) -> Response:
        if await dispatcher.is_ready():
            return JSONResponse({"status": "serving"})
        raise UnavailableError("The services are starting.")

    async def scrape(request: Request) -> Response:
        admit(request, only_reads=True)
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
            Route("/openapi.json", JSONResponse(openapi_document())),
        ],
        lifespan=lifespan,
        exception_handlers={PolysemeError: _failure, 404: _no_such_call, 405: _no_such_call},
    )


def _response(method: Method, reply: bytes) -> Response:
    return JSONResponse(to_json(method.response.FromString(reply)))


async def _message(method: Method, request: Request) -> Message:
    try:
        if method.http_verb == "POST":
            return json_format.Parse(await _body(request) or "{}", method.request())
        return json_format.ParseDict(_query(method, request), method.request())
    except (json_format.ParseError, UnicodeDecodeError) as error:
        problem = str(error).partition("\n")[0][:300].rstrip(".")
        known = ", ".join(method.descriptor.input_type.fields_by_name)
        raise InvalidArgumentError(f"{problem}. This call takes: {known}.") from None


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
    except ClientDisconnect:
        raise JobCancelledError("The caller left.") from None
    return bytes(body)


async def _failure(_: Request, error: Any) -> Response:
    headers = _ERROR_HEADERS.get(type(error))
    return JSONResponse({"error": to_json(error_message(error))}, error.codes.http_status, headers)


async def _no_such_call(request: Request, _: Exception) -> Response:
    call = quoted(f"{request.method} {request.url.path}")
    verbs = [method.http_verb for method in METHODS if method.http_path == request.url.path]
    remedy = f"Use {verbs[0]}; see /openapi.json." if verbs else "See /openapi.json."
    return await _failure(request, NotFoundError(f"There is no call {call}. {remedy}"))

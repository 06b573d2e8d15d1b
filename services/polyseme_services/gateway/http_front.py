"""The gateway's HTTP routes: each call of the protos, as JSON."""

from collections.abc import Awaitable, Callable
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Lifespan

from polyseme.api import METHODS, Method, to_json
from polyseme.errors import (
    InvalidArgumentError,
    NotFoundError,
    PolysemeError,
    UnauthenticatedError,
    quoted,
)
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.grpc_front import Forward
from polyseme_services.gateway.openapi import openapi_document
from polyseme_services.runtime.errors import error_message


def http_app(forward: Forward, access: Access, lifespan: Lifespan[Starlette]) -> Starlette:
    def endpoint(method: Method) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            access.check_host(request.url.hostname or "")
            access.check_key(request.headers.get("authorization", ""))
            reply = await forward(method, (await _message(method, request)).SerializeToString())
            return JSONResponse(to_json(method.response.FromString(reply)))

        return answer

    return Starlette(
        routes=[
            *(
                Route(method.http_path, endpoint(method), methods=[method.http_verb])
                for method in METHODS
            ),
            Route("/healthz", JSONResponse({"status": "serving"})),
            Route("/openapi.json", JSONResponse(openapi_document())),
        ],
        lifespan=lifespan,
        exception_handlers={PolysemeError: _failure, 404: _no_such_call, 405: _no_such_call},
    )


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
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise InvalidArgumentError(f"A request must be at most {MAX_REQUEST_BYTES:,} bytes.")
    return bytes(body)


async def _failure(_: Request, error: Any) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, UnauthenticatedError) else None
    return JSONResponse({"error": to_json(error_message(error))}, error.codes.http_status, headers)


async def _no_such_call(request: Request, _: Exception) -> Response:
    call = quoted(f"{request.method} {request.url.path}")
    verbs = [method.http_verb for method in METHODS if method.http_path == request.url.path]
    remedy = f"Use {verbs[0]}; see /openapi.json." if verbs else "See /openapi.json."
    return await _failure(request, NotFoundError(f"There is no call {call}. {remedy}"))

"""How an error is sent over HTTP."""

from starlette.responses import JSONResponse, Response

from polyseme.api import to_json
from polyseme.errors import OverloadedError, PolysemeError, UnauthenticatedError
from polyseme_services.runtime.errors import error_message

_HEADERS: dict[type, dict[str, str]] = {
    UnauthenticatedError: {"WWW-Authenticate": "Bearer"},
    OverloadedError: {"Retry-After": "1"},
}


def error_response(error: PolysemeError) -> Response:
    """Build the JSON response for an error, with its HTTP status and any header it needs."""
    body = {"error": to_json(error_message(error))}
    return JSONResponse(body, error.codes.http_status, _HEADERS.get(type(error)))

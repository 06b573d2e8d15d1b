"""Calling a gateway over HTTP."""

import httpx
from google.protobuf import json_format
from google.protobuf.message import Message

from polyseme.api import Method, to_json
from polyseme.errors import InvalidArgumentError, error_from
from polyseme.transports.remote import Remote

_CONNECT_SECONDS = 20


class HttpWire:
    """A pool of HTTP connections to a gateway, which sends each request once."""

    def __init__(self, remote: Remote) -> None:
        self.has_answered, self._remote = False, remote
        trust = remote.tls_context() if remote.ca_file else True
        self._http = httpx.Client(base_url=remote.url, headers=remote.headers, verify=trust)

    def send(self, method: Method, request: Message, timeout: float) -> Message:
        """Send a request as JSON, and return its response or raise the error in the reply."""
        reply = self._exchange(method, request, timeout)
        try:
            body = reply.json()
            if reply.is_success:
                answer = json_format.ParseDict(body, method.response(), ignore_unknown_fields=True)
                self.has_answered = True
                return answer
            error = error_from(body["error"]["reason"], body["error"]["message"])
        except (json_format.ParseError, ValueError, LookupError, TypeError):
            # Serve's proxy, or another before the gateway, has answered in its own words.
            if reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
                raise self._remote.overload_error() from None
            raise self._remote.unreachable_error(
                "HTTP", f"status {reply.status_code}", ""
            ) from None
        self.has_answered = True
        raise error

    def close(self) -> None:
        self._http.close()

    def _exchange(self, method: Method, request: Message, seconds: float) -> httpx.Response:
        """Make one HTTP request with a timeout of `seconds`, and return the reply of any status.

        A GET has the request in its query, and a POST in its body. A failure to get any reply is
        raised as a `PolysemeError`.
        """
        timeout = httpx.Timeout(max(seconds, 0), connect=min(max(seconds, 0), _CONNECT_SECONDS))
        try:
            if method.http_verb == "GET":
                return self._http.get(method.http_path, params=to_json(request), timeout=timeout)
            return self._http.post(method.http_path, json=to_json(request), timeout=timeout)
        except httpx.InvalidURL as error:
            raise InvalidArgumentError(f"The request does not fit in a URL: {error}.") from None
        except httpx.ReadTimeout:
            raise self._remote.timeout_error() from None
        except httpx.HTTPError as error:
            raise self._remote.unreachable_error(
                "HTTP", type(error).__name__, str(error)
            ) from error

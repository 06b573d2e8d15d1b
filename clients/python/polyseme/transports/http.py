"""Calls a gateway over HTTP."""

import httpx
from google.protobuf import json_format
from google.protobuf.message import Message

from polyseme.api import Method, to_json
from polyseme.errors import InvalidArgumentError, UnavailableError, error_from


class HttpTransport:
    def __init__(self, url: str, headers: dict[str, str], timeout: float) -> None:
        self._url = url
        self._http = httpx.Client(base_url=url, headers=headers, timeout=timeout)

    def call(self, method: Method, request: Message) -> Message:
        try:
            if method.http_verb == "GET":
                reply = self._http.get(method.http_path, params=to_json(request))
            else:
                reply = self._http.post(method.http_path, json=to_json(request))
            body = reply.json()
            if reply.is_success:
                return json_format.ParseDict(body, method.response(), ignore_unknown_fields=True)
            raise error_from(body["error"]["reason"], body["error"]["message"])
        except httpx.InvalidURL as error:
            raise InvalidArgumentError(f"The request does not fit in a URL: {error}.") from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise UnavailableError(
                f"No answer from a gateway at {self._url} ({type(error).__name__}). "
                "Is that the HTTP port of a running `polyseme serve`?"
            ) from error

    def close(self) -> None:
        self._http.close()

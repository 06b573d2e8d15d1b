"""Requests and responses as the gateway passes them on: protobuf's bytes, or its JSON."""

import json

from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message

from polyseme.api import METHODS, Method, to_json
from polyseme.errors import InvalidArgumentError

REQUEST_ID_HEADER = "x-request-id"
METHOD_AT_PATH = {method.grpc_path: method for method in METHODS}


def decode_request(method: Method, payload: bytes, as_json: bool) -> Message:
    """Parse a method's request from JSON or protobuf's bytes, or raise `InvalidArgumentError`."""
    try:
        if as_json:
            return json_format.Parse(payload, method.request())
        return method.request.FromString(payload)
    except DecodeError:
        expected = method.request.DESCRIPTOR.name
        raise InvalidArgumentError(f"The request is not a {expected}.") from None
    except (json_format.ParseError, UnicodeDecodeError) as error:
        problem = str(error).partition("\n")[0][:300].rstrip(".")
        known = ", ".join(method.descriptor.input_type.fields_by_name)
        raise InvalidArgumentError(f"{problem}. This call takes: {known}.") from None


def encode_response(response: Message, as_json: bool) -> bytes:
    """Serialise a response as compact JSON in UTF-8, or as protobuf's bytes."""
    if not as_json:
        return response.SerializeToString()
    return json.dumps(to_json(response), ensure_ascii=False, separators=(",", ":")).encode()

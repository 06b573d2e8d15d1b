"""The OpenAPI description, derived from the protos and their comments."""

from importlib.resources import files
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from polyseme.api import METHODS, Method
from polyseme.v1.error_pb2 import Error

Json = dict[str, Any]

_SCALARS: dict[int, Json] = {
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "contentEncoding": "base64"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.TYPE_FLOAT: {"type": "number"},
    FieldDescriptor.TYPE_INT32: {"type": "integer"},
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_UINT32: {"type": "integer", "minimum": 0},
    FieldDescriptor.TYPE_UINT64: {"type": "string", "pattern": "^[0-9]+$"},
}
"""The schema of each scalar type. In protobuf's JSON, 64-bit integers and bytes are strings."""


def openapi_document() -> Json:
    """Build the OpenAPI 3.1 document that describes every HTTP call."""
    builder = _Builder()
    paths: dict[str, Json] = {}
    for method in METHODS:
        paths.setdefault(method.http_path, {})[method.http_verb.lower()] = builder.operation(method)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Polyseme", "version": "1"},
        "paths": paths,
        "security": [{}, {"key": []}],
        "components": {
            "schemas": builder.schemas,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


class _Builder:
    """Describes operations, and collects the schemas that they refer to."""

    def __init__(self) -> None:
        self.schemas: dict[str, Json] = {}
        self._comments = _proto_comments()

    def operation(self, method: Method) -> Json:
        """Describe an RPC as an OpenAPI operation, with a body for a POST and a query otherwise."""
        call = method.descriptor
        failure = {"type": "object", "properties": {"error": self._reference(Error.DESCRIPTOR)}}
        operation: Json = {
            "operationId": call.name,
            "tags": [call.containing_service.name],
            **self._description(call),
            "responses": {
                "200": {"description": "Success.", **_content(self._reference(call.output_type))},
                "default": {"description": "Failure.", **_content(failure)},
            },
        }
        if method.http_verb == "POST":
            operation["requestBody"] = _content(self._reference(call.input_type))
        else:
            operation["parameters"] = [
                {"name": field.name, "in": "query", "schema": self._field(field)}
                for field in call.input_type.fields
            ]
        return operation

    def _reference(self, message: Any) -> Json:
        """Add the schema of a message's descriptor to `schemas`, and return a reference to it."""
        self.schemas[message.name] = {
            "type": "object",
            **self._description(message),
            "properties": {field.name: self._field(field) for field in message.fields},
        }
        return {"$ref": f"#/components/schemas/{message.name}"}

    def _field(self, field: Any) -> Json:
        """Return the JSON schema of a protobuf field, with its comment as the description."""
        schema = self._reference(field.message_type) if field.message_type else _SCALARS[field.type]
        return {
            **({"type": "array", "items": schema} if field.is_repeated else schema),
            **self._description(field),
        }

    def _description(self, described: Any) -> Json:
        """Return a descriptor's comment as a "description" entry, or {} if it has no comment."""
        comment = self._comments.get(described.full_name)
        return {"description": comment} if comment else {}


def _content(schema: Json) -> Json:
    """Wrap a schema as the "content" entry of an OpenAPI request or response in JSON."""
    return {"content": {"application/json": {"schema": schema}}}


def _proto_comments() -> dict[str, str]:
    """Return the comment above each message, field, service and call, by its full name.

    The compiled protos give each comment's place as a path, which alternates the number of a
    repeated field with an index into it. A comment above an import describes nothing in the API.
    """
    comments = {}
    compiled = FileDescriptorSet.FromString((files("polyseme.v1") / "comments.binpb").read_bytes())
    for file in compiled.file:
        for location in file.source_code_info.location:
            if location.leading_comments and location.path[0] != file.DEPENDENCY_FIELD_NUMBER:
                node: Any = file
                names = [file.package]
                for number, index in zip(location.path[::2], location.path[1::2], strict=True):
                    node = getattr(node, node.DESCRIPTOR.fields_by_number[number].name)[index]
                    names.append(node.name)
                comments[".".join(names)] = " ".join(location.leading_comments.split())
    return comments

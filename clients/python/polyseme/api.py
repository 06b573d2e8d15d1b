"""Every call of the API, read from the protos. Transports and the gateway work from this table."""

import pkgutil
import re
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from google.api import annotations_pb2
from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message

from polyseme import v1

REASON_TRAILER = "polyseme-reason"


@dataclass(frozen=True)
class Method:
    """One RPC of the API, with all that is needed to send it or to answer it.

    Attributes:
        descriptor: Its protobuf descriptor.
        service: The name of its service's proto file, such as "index".
        handler: The name of the service's Python method, such as "find_neighbours".
        request: The class of its request message.
        response: The class of its response message.
        grpc_path: Its path over gRPC, such as "/polyseme.v1.IndexService/FindNeighbours".
        http_verb: "GET" or "POST".
        http_path: Its route over HTTP, such as "/v1/neighbours".
        only_reads: Whether it has no side effects, so that a read-only key may call it.
        is_repeatable: Whether it may be sent again when its answer was lost.
    """

    descriptor: MethodDescriptor
    service: str
    handler: str
    request: type[Message]
    response: type[Message]
    grpc_path: str
    http_verb: str
    http_path: str
    only_reads: bool
    is_repeatable: bool


def to_json(message: Message) -> dict[str, Any]:
    """Convert a message to the dict that HTTP carries, with the protos' names, and zeros kept."""
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _method(service: str, descriptor: MethodDescriptor) -> Method:
    """Describe an RPC of the proto file `service`, from its descriptor and its options."""
    options = descriptor.GetOptions()
    rule = options.Extensions[annotations_pb2.http]
    return Method(
        descriptor=descriptor,
        service=service,
        handler=re.sub(r"\B([A-Z])", r"_\1", descriptor.name).lower(),
        request=message_factory.GetMessageClass(descriptor.input_type),
        response=message_factory.GetMessageClass(descriptor.output_type),
        grpc_path=f"/{descriptor.containing_service.full_name}/{descriptor.name}",
        http_verb="GET" if rule.get else "POST",
        http_path=rule.get or rule.post,
        only_reads=options.idempotency_level == options.NO_SIDE_EFFECTS,
        is_repeatable=options.idempotency_level != options.IDEMPOTENCY_UNKNOWN,
    )


SERVICES: dict[str, ServiceDescriptor] = {
    module.name.removesuffix("_pb2"): service
    for module in pkgutil.iter_modules(v1.__path__)
    for service in import_module(f"polyseme.v1.{module.name}").DESCRIPTOR.services_by_name.values()
}
METHODS = [
    _method(name, method) for name, service in SERVICES.items() for method in service.methods
]
METHOD_OF_REQUEST = {method.request: method for method in METHODS}

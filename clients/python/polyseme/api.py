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
    descriptor: MethodDescriptor
    service: str
    """The name of its proto file, such as "index"."""
    handler: str
    """The service's Python method, such as "find_neighbours"."""
    request: type[Message]
    response: type[Message]
    grpc_path: str
    http_verb: str
    http_path: str
    only_reads: bool
    """Whether a read-only key may call it."""
    is_repeatable: bool
    """Whether it may be sent again when its answer was lost."""


def to_json(message: Message) -> dict[str, Any]:
    """A message as HTTP carries it: the protos' own field names, with zeros written out."""
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _method(service: str, descriptor: MethodDescriptor) -> Method:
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

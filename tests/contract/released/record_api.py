"""Describe the public API of the `polyseme` that Python imports, as one fact a line.

`sdk.txt` and `protos.txt` in this folder describe commit 2c91991. They were written with:

    mkdir /tmp/old && git archive 2c91991 clients | tar -x -C /tmp/old
    PYTHONPATH=/tmp/old/clients/python python tests/contract/released/record_api.py
"""

import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

import polyseme
from polyseme.api import METHODS


def sdk_facts():
    """Yield the public names, the clients' parameters, the results' fields and errors' bases."""
    for name in polyseme.__all__:
        yield f"name {name}"
        value = getattr(polyseme, name)
        if is_dataclass(value):
            yield from (f"field {name}.{field.name}" for field in fields(value))
        elif inspect.isfunction(value):
            yield from parameter_facts(name, value)
        elif inspect.isclass(value) and issubclass(value, polyseme.PolysemeError):
            bases = [base for base in value.__mro__[1:] if issubclass(base, polyseme.PolysemeError)]
            yield from (f"error {name} is {base.__name__}" for base in bases)
    for name, method in inspect.getmembers(polyseme.Client, callable):
        if name == "__init__" or not name.startswith("_"):
            yield f"method Client.{name}"
            yield from parameter_facts(f"Client.{name}", method)
            if hasattr(polyseme.AsyncClient, name):
                yield f"method AsyncClient.{name}"


def parameter_facts(name, function):
    """Yield how each parameter can be passed, and its default."""
    parameters = inspect.signature(function).parameters.values()
    for position, one in enumerate(one for one in parameters if one.name != "self"):
        if one.kind is one.VAR_KEYWORD:
            yield f"parameter {name}(**)"
            continue
        place = "by keyword" if one.kind is one.KEYWORD_ONLY else f"{one.kind.name} {position}"
        default = "required" if one.default is one.empty else f"= {one.default!r}"
        yield f"parameter {name}({one.name}) {place.lower()} {default}"


def proto_facts():
    """Yield each RPC's path, route and messages, and every field that those messages reach."""
    waiting, seen = [], set()
    for method in METHODS:
        request, response = method.request.DESCRIPTOR, method.response.DESCRIPTOR
        yield f"rpc {method.grpc_path} {request.name} -> {response.name}"
        yield f"route {method.grpc_path} {method.http_verb} {method.http_path}"
        waiting += [request, response]
    while waiting:
        if (message := waiting.pop()).full_name in seen:
            continue
        seen.add(message.full_name)
        for field in message.fields:
            named = field.message_type or field.enum_type
            kind = named.name if named else FieldDescriptorProto.Type.Name(field.type).lower()
            label = "repeated" if field.is_repeated else "optional" * field.has_presence or "plain"
            kind = kind.removeprefix("type_")
            yield f"field {message.name}.{field.name} = {field.number} {label} {kind}"
            if field.message_type:
                waiting.append(field.message_type)


if __name__ == "__main__":
    for file, facts in (("sdk.txt", sdk_facts()), ("protos.txt", proto_facts())):
        Path(__file__).with_name(file).write_text("\n".join(sorted(facts)) + "\n")

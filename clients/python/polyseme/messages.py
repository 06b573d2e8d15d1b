"""Between Python values and protobuf messages, by field name."""

from dataclasses import fields
from typing import Any, TypeVar

from google.protobuf.message import Message

from polyseme.errors import InvalidArgumentError, error_from, quoted
from polyseme.results import clusters, geometry, scores, senses, store, views, words
from polyseme.results.failure import Failure

M = TypeVar("M", bound=Message)

_MODULES = (clusters, geometry, scores, senses, store, views, words)
_RESULTS = {name: kind for module in _MODULES for name, kind in vars(module).items()}


def to_message(kind: type[M], /, **values: Any) -> M:
    """Build a request, and name the field whose value cannot go into it."""
    message = kind()
    for name, value in values.items():
        if name not in kind.DESCRIPTOR.fields_by_name:
            known = ", ".join(kind.DESCRIPTOR.fields_by_name)
            raise InvalidArgumentError(f"There is no setting {quoted(name)}. Choose from: {known}.")
        try:
            message.MergeFrom(kind(**{name: value}))
        except (TypeError, ValueError, LookupError):
            raise InvalidArgumentError(
                f"{name} has the wrong type or size; got {quoted(repr(value))}."
            ) from None
    return message


def to_result(message: Any) -> Any:
    """The result that mirrors a message, or a `Failure` if the message is about a failed item."""
    descriptor = message.DESCRIPTOR
    if descriptor.name == "Error":
        return error_from(message.reason, message.message)
    present = {field.name: value for field, value in message.ListFields()}
    if "error" in present and descriptor.name != "Job":
        subject = getattr(message, descriptor.fields[0].name)
        return Failure(subject, to_result(message.error), present.get("index"))
    kind = _RESULTS[descriptor.name]
    return kind(
        *(_value(descriptor.fields_by_name[f.name], present.get(f.name)) for f in fields(kind))
    )


def _value(field: Any, value: Any) -> Any:
    if field.is_repeated:
        return tuple(map(to_result, value or ()) if field.message_type else value or ())
    if value is None:
        return None if field.has_presence else field.default_value
    return to_result(value) if field.message_type else value

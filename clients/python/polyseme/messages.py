"""Between Python values and protobuf messages, by field name."""

from dataclasses import fields
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from polyseme.arguments import wrong_type
from polyseme.errors import InvalidArgumentError, error_from, quoted
from polyseme.results import RESULT_CLASSES
from polyseme.results.base import Failure

M = TypeVar("M", bound=Message)

_EXPECTED = {
    FieldDescriptor.CPPTYPE_BOOL: "True or False",
    FieldDescriptor.CPPTYPE_DOUBLE: "a number",
    FieldDescriptor.CPPTYPE_INT32: "a whole number below 2**31",
    FieldDescriptor.CPPTYPE_UINT32: "a whole number from 0 to 2**32 - 1",
    FieldDescriptor.CPPTYPE_STRING: "a string of valid Unicode",
}


def to_message(kind: type[M], /, **values: Any) -> M:
    """Build a request, and name the field whose value cannot go into it."""
    message = kind()
    for name, value in values.items():
        if name not in kind.DESCRIPTOR.fields_by_name:
            known = ", ".join(kind.DESCRIPTOR.fields_by_name)
            raise InvalidArgumentError(f"There is no setting {quoted(name)}. Choose from: {known}.")
        if (part := _with_field(kind, name, value)) is None:
            raise _unfit(kind, name, value)
        message.MergeFrom(part)
    return message


def _with_field(kind: type[M], name: str, value: Any) -> M | None:
    """A message with that one field set, or None if the value cannot go into it."""
    try:
        return kind(**{name: value})
    except (TypeError, ValueError, LookupError):
        return None


def _unfit(kind: type[Message], name: str, value: Any) -> InvalidArgumentError:
    field: Any = kind.DESCRIPTOR.fields_by_name[name]
    expected = _EXPECTED.get(field.cpp_type, "made of strings and numbers, as its method describes")
    keyword = name.removesuffix("_values")
    if field.is_repeated and isinstance(value, list):
        for index, item in enumerate(value):
            if _with_field(kind, name, [item]) is None:
                return wrong_type(f"{keyword}[{index}]", expected, item)
    return wrong_type(keyword, expected, value)


def to_result(message: Any) -> Any:
    """The result that mirrors a message, or a `Failure` if the message is about a failed item."""
    descriptor = message.DESCRIPTOR
    if descriptor.name == "Error":
        return error_from(message.reason, message.message)
    present = {field.name: value for field, value in message.ListFields()}
    if "error" in present and descriptor.name != "Job":
        subject = getattr(message, descriptor.fields[0].name)
        return Failure(subject, to_result(message.error), present.get("index"))
    kind = RESULT_CLASSES[descriptor.name]
    return kind(
        *(_value(descriptor.fields_by_name[f.name], present.get(f.name)) for f in fields(kind))
    )


def _value(field: Any, value: Any) -> Any:
    if field.is_repeated:
        return tuple(map(to_result, value or ()) if field.message_type else value or ())
    if value is None:
        return None if field.has_presence else field.default_value
    return to_result(value) if field.message_type else value

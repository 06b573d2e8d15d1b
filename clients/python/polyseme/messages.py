"""Converting Python values to request messages, and response messages to results."""

from dataclasses import fields
from functools import cache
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
    """Build a message of class `kind`, with the `values` as its fields. None leaves a field unset.

    Raises:
        InvalidArgumentError: A field is unknown, or cannot hold its value. The error names it.
    """
    message = kind()
    for name, value in values.items():
        if name not in kind.DESCRIPTOR.fields_by_name:
            known = ", ".join(kind.DESCRIPTOR.fields_by_name)
            raise InvalidArgumentError(f"There is no setting {quoted(name)}. Choose from: {known}.")
        if (part := _with_field(kind, name, value)) is None:
            raise _unfit_error(kind, name, value)
        message.MergeFrom(part)
    return message


def _with_field(kind: type[M], name: str, value: Any) -> M | None:
    """Build a message with only the field `name` set, or return None if it cannot hold `value`."""
    try:
        return kind(**{name: value})
    except (TypeError, ValueError, LookupError):
        return None


def _unfit_error(kind: type[Message], name: str, value: Any) -> InvalidArgumentError:
    """Build the error for a value that the field `name` cannot hold.

    For a list, it names the first item that does not fit. A field such as `k_values` carries a list
    that the caller gave as `k`, and is named so.
    """
    field: Any = kind.DESCRIPTOR.fields_by_name[name]
    expected = _EXPECTED.get(field.cpp_type, "made of strings and numbers, as its method describes")
    keyword = name.removesuffix("_values")
    if field.is_repeated and isinstance(value, list):
        for index, item in enumerate(value):
            if _with_field(kind, name, [item]) is None:
                return wrong_type(f"{keyword}[{index}]", expected, item)
    return wrong_type(keyword, expected, value)


def to_result(message: Any) -> Any:
    """Convert a message to the result class of the same name, field by field.

    An `Error` message becomes its exception. Any other message with an `error`, except a `Job`, is
    about an item that failed, and becomes a `Failure` of the word or text in its first field.
    """
    descriptor = message.DESCRIPTOR
    if descriptor.name == "Error":
        return error_from(message.reason, message.message)
    kind, unset, conversions = _plan(descriptor)
    values = unset.copy()
    for field, value in message.ListFields():
        if field in conversions:
            place, convert = conversions[field]
            values[place] = convert(value) if convert else value
        elif field.name == "error":
            subject = getattr(message, descriptor.fields[0].name)
            present = {one.name: found for one, found in message.ListFields()}
            return Failure(subject, to_result(value), present.get("index"))
    return kind(*values)


@cache
def _plan(descriptor: Any) -> tuple[Any, list[Any], dict[Any, tuple[int, Any]]]:
    """Return a message's result class, that class's values if nothing is set, and its fields.

    Each field comes with its place in the class, and any function that converts its value. A
    repeated field becomes a tuple. One that is not set becomes None if it is optional or a message,
    and otherwise its zero.
    """
    kind = RESULT_CLASSES[descriptor.name]
    unset: list[Any] = []
    conversions: dict[Any, tuple[int, Any]] = {}
    for place, name in enumerate(one.name for one in fields(kind)):
        field = descriptor.fields_by_name[name]
        if field.is_repeated:
            unset.append(())
            conversions[field] = place, _to_results if field.message_type else tuple
        else:
            unset.append(None if field.has_presence else field.default_value)
            conversions[field] = place, to_result if field.message_type else None
    return kind, unset, conversions


def _to_results(messages: Any) -> tuple[Any, ...]:
    """Convert each message of a repeated field."""
    return tuple(map(to_result, messages))

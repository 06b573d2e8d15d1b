"""Checks of the arguments that the SDK uses itself. `messages` checks those that it sends."""

import os
from collections.abc import Iterator
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

from polyseme.errors import InvalidArgumentError, named, quoted


def wrong_type(field: str, expected: str, value: object) -> InvalidArgumentError:
    shown = quoted(value if isinstance(value, str) else repr(value))
    return InvalidArgumentError(
        f"{named(field)} must be {expected}; got {shown} ({type(value).__name__})."
    )


def as_path(field: str, value: Any) -> Path:
    """The path that a caller gave, with a leading ~ replaced by the home folder."""
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(value):
            return Path(os.path.expanduser(os.fsdecode(value)))  # noqa: PTH111 - it never raises.
    raise wrong_type(field, "a path", value)


def items_of(field: str, value: Any) -> Iterator[Any]:
    """The items of a list, an array or another iterable. A string is one item."""
    try:
        return iter([value] if isinstance(value, str | bytes | os.PathLike) else value)
    except TypeError:
        raise wrong_type(field, "a list, or another iterable", value) from None


def check_seconds(field: str, value: object) -> None:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise wrong_type(field, "a number of seconds, 0 or more", value)

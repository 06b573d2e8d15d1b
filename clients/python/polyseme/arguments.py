"""Checking and converting the arguments that the SDK uses itself.

`messages` checks those that it only sends on.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

from polyseme.errors import InvalidArgumentError, named, quoted

Sizes = int | Iterable[int] | None
"""One number, several numbers, or None for the default."""


def wrong_type(field: str, expected: str, value: object) -> InvalidArgumentError:
    """Build the error which says that `field` must be `expected`, and shows the `value` given."""
    shown = quoted(value if isinstance(value, str) else repr(value))
    return InvalidArgumentError(
        f"{named(field)} must be {expected}; got {shown} ({type(value).__name__})."
    )


def as_path(field: str, value: Any) -> Path:
    """Convert a caller's argument `field` to a path, with a leading ~ expanded, or refuse it."""
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(value):
            return Path(os.path.expanduser(os.fsdecode(value)))  # noqa: PTH111 - it never raises.
    raise wrong_type(field, "a path", value)


def items_of(field: str, value: Any) -> Iterator[Any]:
    """Iterate over a caller's argument `field`, or refuse it. A string or a path is one item."""
    try:
        return iter([value] if isinstance(value, str | bytes | os.PathLike) else value)
    except TypeError:
        raise wrong_type(field, "a list, or another iterable", value) from None


def check_seconds(field: str, value: object) -> None:
    """Refuse a caller's argument `field` unless it is a number of seconds, 0 or more."""
    if not (isinstance(value, Real) and float(value) >= 0):
        raise wrong_type(field, "a number of seconds, 0 or more", value)


def is_several(value: object) -> bool:
    """Tell whether an argument is a collection, and not one number, string or 0-d array."""
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def as_list(value: Any) -> list[Any]:
    """Convert an argument that is one value, several values or None to a list of its values."""
    return list(value) if is_several(value) else [] if value is None else [value]


def one_or_several(field: str, value: Any) -> dict[str, Any]:
    """Put an argument into a request's `field` if it is one value, or else `<field>_values`."""
    return {f"{field}_values": list(value)} if is_several(value) else {field: value}

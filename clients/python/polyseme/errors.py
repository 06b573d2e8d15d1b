"""The one error type, and the one table that maps it to every way in."""

import re
from typing import NamedTuple


class PolysemeError(Exception):
    """Anything that Polyseme refuses or fails to do. The message names the remedy."""

    @property
    def codes(self) -> "Codes":
        return CODES[type(self)]


class InvalidArgumentError(PolysemeError):
    """A value is malformed or out of range."""


class BadFileError(PolysemeError):
    """A file cannot be read as what it should be."""


class UnknownWordError(PolysemeError):
    """The model has no vector for a word."""


class NotFoundError(PolysemeError):
    """No model, corpus, job or file has that name."""


class AlreadyExistsError(PolysemeError):
    """The name is taken, and `replace` was not given."""


class MissingDataError(PolysemeError):
    """The model lacks what the call needs: labels, a corpus, or enough distinct vectors."""


class UnauthenticatedError(PolysemeError):
    """The gateway asks for a key that the call did not carry."""


class PermissionDeniedError(PolysemeError):
    """The key may only read, or the call came from a page of another site."""


class UnavailableError(PolysemeError):
    """The gateway, or a service behind it, cannot be reached."""


class OverloadedError(UnavailableError):
    """There was no room for the call, and nothing of it was done."""


class DeadlineExceededError(UnavailableError):
    """The call took longer than it was given, and was stopped."""


class StoreFullError(PolysemeError):
    """The store's disk has no room for what had to be written."""


class JobCancelledError(PolysemeError):
    """The job was cancelled before it finished."""


class Codes(NamedTuple):
    reason: str
    grpc_status: str
    http_status: int
    exit_code: int


CODES: dict[type[PolysemeError], Codes] = {
    InvalidArgumentError: Codes("INVALID_ARGUMENT", "INVALID_ARGUMENT", 400, 2),
    BadFileError: Codes("BAD_FILE", "INVALID_ARGUMENT", 400, 1),
    UnknownWordError: Codes("UNKNOWN_WORD", "NOT_FOUND", 404, 1),
    NotFoundError: Codes("NOT_FOUND", "NOT_FOUND", 404, 1),
    AlreadyExistsError: Codes("ALREADY_EXISTS", "ALREADY_EXISTS", 409, 1),
    MissingDataError: Codes("MISSING_DATA", "FAILED_PRECONDITION", 400, 1),
    UnauthenticatedError: Codes("UNAUTHENTICATED", "UNAUTHENTICATED", 401, 3),
    PermissionDeniedError: Codes("PERMISSION_DENIED", "PERMISSION_DENIED", 403, 3),
    UnavailableError: Codes("UNAVAILABLE", "UNAVAILABLE", 503, 3),
    OverloadedError: Codes("OVERLOADED", "RESOURCE_EXHAUSTED", 429, 3),
    DeadlineExceededError: Codes("DEADLINE_EXCEEDED", "DEADLINE_EXCEEDED", 504, 3),
    StoreFullError: Codes("STORE_FULL", "RESOURCE_EXHAUSTED", 507, 4),
    JobCancelledError: Codes("CANCELLED", "CANCELLED", 499, 130),
    PolysemeError: Codes("INTERNAL", "INTERNAL", 500, 4),
}


def error_from(reason: str, message: str) -> PolysemeError:
    """The exception for a reason that came over the wire."""
    kinds = {codes.reason: kind for kind, codes in CODES.items()}
    return kinds.get(reason, PolysemeError)(message)


def printable(text: str) -> str:
    """Control characters as escapes, so that a user's text cannot drive a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(value: str) -> str:
    """A user's value as a message shows it: printable, and short enough for a gRPC trailer."""
    shown = printable(value[:80])
    return f'"{shown}…"' if len(value) > 80 else f'"{shown}"'


def named(field: str) -> str:
    """Put a parameter's name in backticks, so that the command line can show its flag instead.

    A phrase, such as "The number of words", is returned as it is.
    """
    return f"`{field}`" if re.fullmatch(r"[a-z_]+(\[\d+\])?", field) else field


def check_range(field: str, value: float, low: float, high: float, why: str = "") -> None:
    """Refuse a value outside [low, high]; `why` says where a bound comes from."""
    if not low <= value <= high:
        because = f" ({why})" if why else ""
        raise InvalidArgumentError(
            f"{named(field)} must be between {low} and {high}{because}; got {value}."
        )


def check_choice(field: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InvalidArgumentError(
            f"{named(field)} must be one of {', '.join(choices)}; got {quoted(value)}."
        )

"""The errors that Polyseme raises, and the one table of their gRPC, HTTP and exit codes."""

import re
from typing import NamedTuple


class PolysemeError(Exception):
    """The base of every error that Polyseme raises. Its message names the remedy.

    It is raised itself only for a failure within Polyseme.
    """

    @property
    def codes(self) -> "Codes":
        """The error's reason, gRPC status, HTTP status and exit code."""
        return CODES[type(self)]


class InvalidArgumentError(PolysemeError):
    """An argument is of the wrong type, is malformed, or is out of range."""


class BadFileError(PolysemeError):
    """A file is missing, cannot be read as what it should be, or cannot be written."""


class UnknownWordError(PolysemeError):
    """A word is not in the model, or in the text, dictionary or clustering that was asked."""


class NotFoundError(PolysemeError):
    """No model, corpus, clustering, job or uploaded file has that name or id."""


class AlreadyExistsError(PolysemeError):
    """A name or a path is taken and `replace=True` was not given, or a job is making that name."""


class MissingDataError(PolysemeError):
    """Something that the call needs is missing, such as a model's senses, labels or text.

    It is also raised for too few distinct vectors, and for an optional library that is not
    installed.
    """


class UnauthenticatedError(PolysemeError):
    """The gateway needs a key, and the call carried none or a wrong one."""


class PermissionDeniedError(PolysemeError):
    """The key lacks the right for this call, or a gateway without a key refuses this caller."""


class UnavailableError(PolysemeError):
    """The gateway, or a service behind it, cannot be reached."""


class OverloadedError(UnavailableError):
    """The gateway had no room for the call and did nothing of it, so it can be sent again later."""


class DeadlineExceededError(UnavailableError):
    """The call took longer than it was given, and was stopped."""


class StoreFullError(PolysemeError):
    """The store's disk has no room for what had to be written."""


class JobCancelledError(PolysemeError):
    """The job was cancelled before it finished."""


class Codes(NamedTuple):
    """How one kind of error is reported.

    Attributes:
        reason: The machine-readable name that goes over the wire, such as "UNKNOWN_WORD".
        grpc_status: The name of its gRPC status code.
        http_status: Its HTTP status.
        exit_code: The command line's exit code.
    """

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
    """Build the exception for a reason and a message that came over the wire.

    A reason that this version does not know gives a plain `PolysemeError`.
    """
    kinds = {codes.reason: kind for kind, codes in CODES.items()}
    return kinds.get(reason, PolysemeError)(message)


def printable(text: str) -> str:
    """Replace control characters by their escapes, so that a text cannot drive a terminal.

    The two zero-width joiners stay, because Persian words and emoji are spelled with them.
    """
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else repr(c)[1:-1] for c in text)


def quoted(value: str) -> str:
    """Quote a user's value for a message, printable and cut to fit in a gRPC trailer."""
    shown = printable(value[:80])
    return f'"{shown}…"' if len(value) > 80 else f'"{shown}"'


def named(field: str) -> str:
    """Put a parameter's name in backticks, so that the command line can show its flag instead.

    A phrase, such as "The number of words", is returned as it is.
    """
    return f"`{field}`" if re.fullmatch(r"[a-z_]+(\[\d+\])?", field) else field


def check_range(field: str, value: float, low: float, high: float, why: str = "") -> None:
    """Raise `InvalidArgumentError` unless the `value` of `field` lies between `low` and `high`.

    Both ends are allowed. `why` tells the user where a bound comes from.
    """
    if not low <= value <= high:
        because = f" ({why})" if why else ""
        raise InvalidArgumentError(
            f"{named(field)} must be between {low} and {high}{because}; got {value}."
        )


def check_choice(field: str, value: str, choices: tuple[str, ...]) -> None:
    """Raise `InvalidArgumentError` unless the `value` of `field` is one of the `choices`."""
    if value not in choices:
        raise InvalidArgumentError(
            f"{named(field)} must be one of {', '.join(choices)}; got {quoted(value)}."
        )

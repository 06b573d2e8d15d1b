"""The call that this thread or task is working on."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    request_id: str = ""
    method: str = ""
    subject: str = ""
    """The name or the model that the request gives."""


CALL = ContextVar("call", default=Call())  # noqa: B039

"""The call that this thread or task is working on."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    request_id: str = ""
    method: str = ""
    subject: str = ""
    """The name or the model that the request gives."""
    may_write: bool = True
    """False if the caller has a read-only key."""
    job: str = ""
    """The id of the job that the call started, within that job."""


CALL = ContextVar("call", default=Call())  # noqa: B039

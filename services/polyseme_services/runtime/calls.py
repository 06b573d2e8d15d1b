"""The call that this thread or task is working on."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    """What the code that answers a call needs to know about it, besides its request."""

    request_id: str = ""
    method: str = ""
    """The name of the RPC, such as "GetJob"."""
    subject: str = ""
    """The name of what the request is about. A job that the call starts is listed with it."""
    may_write: bool = True
    """False if the caller has a read-only key."""
    job: str = ""
    """The id of the job that the call started. It is set only in the threads that run that job."""


CALL = ContextVar("call", default=Call())  # noqa: B039

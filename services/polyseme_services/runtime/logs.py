"""The log of a gateway, its services and their jobs: one JSON object a line."""

import json
import logging
import os
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache

from polyseme_services.runtime.calls import CALL

LOG_VARIABLE = "POLYSEME_LOG"

log = logging.getLogger("polyseme")


def log_event(event: str, **fields: object) -> None:
    """Log an event at level INFO, with `fields` as further keys of its JSON line."""
    log.info(event, extra={"fields": fields})


@cache
def start_logging() -> None:
    """Send this process's log, as JSON lines, to the file that POLYSEME_LOG names.

    Each of Ray's processes calls this, since its standard error leads to a file of its own.
    Standard error is used if the variable is unset or the file cannot be opened. Further calls do
    nothing.
    """
    descriptor = 2
    with suppress(KeyError, OSError):
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK
        descriptor = os.open(os.environ[LOG_VARIABLE], flags, 0o644)
    log.handlers, log.propagate = [_JsonLines(descriptor)], False
    log.setLevel(logging.INFO)


class _JsonLines(logging.Handler):
    """A logging handler that writes each record as one line of JSON to a file descriptor."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor

    def emit(self, record: logging.LogRecord) -> None:
        """Write a record with its time, level, request id, further fields and any traceback."""
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            "request_id": CALL.get().request_id,
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = logging.Formatter().formatException(record.exc_info)
        with suppress(OSError):  # A log that is full, or that nobody reads, must not stop calls.
            os.write(self._descriptor, f"{json.dumps(line)}\n".encode())

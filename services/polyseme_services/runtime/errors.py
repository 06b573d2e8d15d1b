"""Turning any exception into the error that a client is shown."""

import errno

from polyseme.errors import PolysemeError, StoreFullError, UnavailableError
from polyseme.v1 import error_pb2
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.logs import log


def public_error(error: Exception) -> PolysemeError:
    """Return the error to show a client for an exception.

    A `PolysemeError` is returned as it is. A missing file, a full or unusable store and a lack of
    memory get messages with a remedy. Anything else is logged with its traceback, and the client
    learns only its type.
    """
    if isinstance(error, PolysemeError):
        return error
    if isinstance(error, MemoryError):
        return PolysemeError("There is not enough memory. Use fewer words or dimensions.")
    if isinstance(error, OSError):
        if isinstance(error, FileNotFoundError) or error.errno == errno.ESTALE:
            log.warning("A file of the store is gone: %s", error.filename)
            return UnavailableError("What was being read has been replaced or deleted. Try again.")
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return store_full()
        if error.errno in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
            return PolysemeError(f"Cannot use the store: {error.strerror}. Check POLYSEME_HOME.")
    log.error("Unexpected failure", exc_info=error)
    where = f", under request {request}" if (request := CALL.get().request_id) else ""
    return PolysemeError(
        f"Polyseme failed with {type(error).__name__}. Its log has the details{where}."
    )


def store_full() -> StoreFullError:
    """Create the error that says that the store's disk is full."""
    return StoreFullError(
        "The store's disk is full, and nothing was published. Delete what you no longer need "
        "from the store, or give POLYSEME_HOME more room."
    )


def error_message(error: PolysemeError) -> error_pb2.Error:
    """Convert an error to the protobuf message that carries its reason and its text."""
    return error_pb2.Error(reason=error.codes.reason, message=str(error))

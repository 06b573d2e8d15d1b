"""What clients are told when something fails."""

import errno

from polyseme.errors import PolysemeError, StoreFullError, UnavailableError
from polyseme.v1 import error_pb2
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.logs import log


def public_error(error: Exception) -> PolysemeError:
    """The error itself if it was meant for users. Anything else is logged, and not shown."""
    if isinstance(error, PolysemeError):
        return error
    if isinstance(error, OSError) and (
        isinstance(error, FileNotFoundError) or error.errno == errno.ESTALE
    ):
        log.warning("A file of the store is gone: %s", error.filename)
        return UnavailableError("The model or corpus was replaced or deleted meanwhile. Try again.")
    if isinstance(error, MemoryError):
        return PolysemeError("There is not enough memory. Use fewer words or dimensions.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return store_full()
    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
        return PolysemeError(f"The store cannot be used: {error.strerror}. Check POLYSEME_HOME.")
    log.error("Unexpected failure", exc_info=error)
    where = f", under request {request}" if (request := CALL.get().request_id) else ""
    return PolysemeError(
        f"Polyseme failed with {type(error).__name__}. Its log has the details{where}."
    )


def store_full() -> StoreFullError:
    return StoreFullError(
        "The store's disk is full, and nothing was published. Delete a model or a corpus, "
        "or give POLYSEME_HOME more room."
    )


def error_message(error: PolysemeError) -> error_pb2.Error:
    return error_pb2.Error(reason=error.codes.reason, message=str(error))

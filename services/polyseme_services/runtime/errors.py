"""What clients are told when something fails."""

import errno
import logging

from polyseme.errors import PolysemeError, UnavailableError
from polyseme.v1 import error_pb2

_log = logging.getLogger("polyseme")


def public(error: Exception) -> PolysemeError:
    """The error itself if it was meant for users. Anything else is logged, and not shown."""
    if isinstance(error, PolysemeError):
        return error
    if isinstance(error, FileNotFoundError):
        _log.warning("A file of the store is gone: %s", error.filename)
        return UnavailableError("The model or corpus was replaced or deleted meanwhile. Try again.")
    if isinstance(error, MemoryError):
        return PolysemeError("There is not enough memory. Use fewer words or dimensions.")
    if isinstance(error, OSError) and error.errno in (
        errno.ENOSPC,
        errno.EACCES,
        errno.EROFS,
        errno.ENOTDIR,
    ):
        return PolysemeError(f"The store cannot be used: {error.strerror}. Check POLYSEME_HOME.")
    _log.error("Unexpected failure", exc_info=error)
    return PolysemeError(f"Polyseme failed with {type(error).__name__}. Its log has the details.")


def error_message(error: PolysemeError) -> error_pb2.Error:
    return error_pb2.Error(reason=error.codes.reason, message=str(error))

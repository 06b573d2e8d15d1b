"""The error with which a reader says that it has left out a part of a document."""

from polyseme.errors import BadFileError


class PartlyReadError(BadFileError):
    """Part of a file, such as a scanned page, cannot be read. The rest has been, and is kept."""

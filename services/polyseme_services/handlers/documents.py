"""Reading the document that a request carries, or names as an upload."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from polyseme.errors import InvalidArgumentError
from polyseme.v1.files_pb2 import Document
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.store.files import MAX_NAME_LENGTH
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import call_in_child
from polyseme_services.text.documents.reading import is_quick_to_read
from polyseme_services.text.documents.whole_text import WholeText, read_whole
from polyseme_services.vectors.files.reading import holds_vectors


def read_document(service: Service, document: Document, language: str) -> WholeText:
    """Read a request's document as one text in this language. An upload is left in the store.

    Unless the document is quick to read, that is done in a process of its own, which is killed if
    the caller stops waiting.

    Raises:
        InvalidArgumentError: The document has both bytes and an upload.
        NotFoundError: There is no such upload.
        BadFileError: The document cannot be read, or is too long.
    """
    if document.data and document.file:
        raise InvalidArgumentError("Give a document's `data` or its `file`, but not both.")
    with TemporaryDirectory() as scratch:
        if not (source := service.files.source_if_any(document.file)):
            source = Source(Path(scratch, "data"), document.name[-MAX_NAME_LENGTH:] or "document")
            source.path.write_bytes(document.data)
        read = partial(
            read_whole, source, document.text_field, language, Path(scratch), holds_vectors
        )
        return read() if is_quick_to_read(source) else call_in_child(read)

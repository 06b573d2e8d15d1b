"""Reading the document that a request carries, or names as an upload."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from polyseme.errors import InvalidArgumentError
from polyseme.v1.files_pb2 import Document
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.store.files import MAX_NAME_LENGTH
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import call_in_child
from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.reading import can_read_in_process
from polyseme_services.text.documents.whole_text import WholeText, read_whole
from polyseme_services.text.tables import table_bytes
from polyseme_services.vectors.files.reading import holds_vectors


def read_document(service: Service, document: Document, language: str) -> WholeText:
    """Read a request's document as one text in this language. An upload is left in the store.

    A document whose reading could not be cancelled promptly is read in a process of its own, which
    is killed if the caller stops waiting.

    Raises:
        InvalidArgumentError: The document has both bytes and an upload.
        NotFoundError: There is no such upload.
        BadFileError: The document cannot be read, or is too long.
    """
    with _source_of(service, document) as (source, scratch):
        file = Unpacker(source, scratch, FaultTally(), holds_vectors, is_alone=True)
        read = partial(read_whole, file, document.text_field, language)
        return read() if can_read_in_process(source) else call_in_child(read)


def document_bytes(service: Service, document: Document) -> tuple[bytes, str]:
    """Return the bytes of a request's document that holds a table, and the document's name."""
    with _source_of(service, document) as (source, _):
        return table_bytes(source), source.name


@contextmanager
def _source_of(service: Service, document: Document) -> Iterator[tuple[Source, Path]]:
    """Yield a request's document as a file, and a scratch folder."""
    if document.data and document.file:
        raise InvalidArgumentError("Give a document's `data` or its `file`, but not both.")
    with TemporaryDirectory() as scratch:
        if not (source := service.files.source_if_any(document.file)):
            source = Source(Path(scratch, "data"), document.name[-MAX_NAME_LENGTH:] or "document")
            source.path.write_bytes(document.data)
        yield source, Path(scratch)

"""Sending a user's document with a request: within it if it is small, and else as an upload."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from polyseme.arguments import as_path
from polyseme.errors import PolysemeError
from polyseme.files import PathLike, Send, as_bad_file, uploader
from polyseme.messages import to_message
from polyseme.settings import MAX_REQUEST_BYTES
from polyseme.v1.files_pb2 import Document
from polyseme.v1.store_pb2 import DeleteFileRequest

_MOST_INLINE_BYTES = MAX_REQUEST_BYTES // 2  # JSON makes bytes a third longer.


@contextmanager
def sent_document(
    given: PathLike, text_field: str, send: Send, show_progress: bool
) -> Iterator[Document]:
    """Yield the message for the document at a path. Any upload is deleted after the `with` block.

    A small document needs no upload, so that a read-only key may send it.
    """
    path = as_path("path", given)
    with as_bad_file(path), path.open("rb") as file:
        data = file.read(_MOST_INLINE_BYTES + 1)
    name = os.fsencode(given).decode(errors="replace")
    document = to_message(Document, name=name, text_field=text_field)
    if len(data) <= _MOST_INLINE_BYTES:
        document.data = data
        yield document
        return
    with uploader(send, show_progress) as upload:
        document.file = upload(given, "path")
        yield document
    with suppress(PolysemeError):
        send(DeleteFileRequest(id=document.file))

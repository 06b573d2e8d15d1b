"""Giving a document to the reader for its kind, and noting the files that hold no prose."""

import io
import re
from collections.abc import Callable, Iterable, Iterator

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents import detection as kinds
from polyseme_services.text.documents.decoding import (
    MOST_UNREADABLE,
    not_utf8,
    read_lines,
    unreadable_share,
)
from polyseme_services.text.documents.faults import (
    UNDECODED,
    FaultTally,
    PartlyReadError,
    as_damage,
)
from polyseme_services.text.documents.formats import reader_of
from polyseme_services.text.documents.markup import wiki
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.plain_text import plain_text
from polyseme_services.text.documents.records import reading as records

_NO_DOCUMENT = "Files that are not prose, such as pictures, source code and logs, left out"
_NO_TEXT = "Documents without any prose, left out"
_VECTORS = "Files that hold word vectors and no prose (use `polyseme import` for these), left out"

_VECTOR_HEAD_BYTES = 1 << 18  # Several rows of even the widest vectors.
_QUICK_BYTES = 1 << 18
_CAUSES = {
    rb"\xff\xfe|\xfe\xff": "UTF-16, and not UTF-8 text. Save it in UTF-8.",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as .docx, .pptx or .xlsx, "
    "without a password.",
    rb"\{\\rtf": "Rich Text Format is not read. Save it as .docx.",
    rb"7z\xbc\xaf|Rar!\x1a": "7z and RAR archives are not read. Unpack it, or make a zip archive.",
}


def read_passages(
    source: Source,
    text_field: str,
    faults: FaultTally,
    progress: Progress,
    holds_vectors: Callable[[bytes], bool],
    read_plain: Callable[[Source, io.BufferedReader, FaultTally], Iterator[Passage]] = plain_text,
) -> Iterator[Passage | wiki.Page]:
    """Detect a document's format, and stream its text as passages.

    The pages of a MediaWiki dump are yielded with their markup, which is slow to remove, so that a
    later task can do that. A file that holds no prose yields nothing, and is counted in `faults`.

    Args:
        source: A document, as `unpacking.documents_in` gives it.
        text_field: The field to read of records. If it is empty, their field of prose is found.
        faults: Receives what is left out.
        progress: Is told how much of the file has been read.
        holds_vectors: Tells from a file's first bytes whether it is a file of word vectors.
        read_plain: Reads a file that turns out to be plain text, from its open stream.

    Raises:
        BadFileError: The file cannot be read, for the cause that the message gives.
    """
    with as_damage(source.name), source.open(progress) as stream:
        head = stream.peek()[: kinds.HEAD_BYTES]
        kind = kinds.kind_of(source, head)
        start = head.decode("utf-8-sig", errors="replace").lstrip()
        if kind == kinds.NO_DOCUMENT:
            faults.add(_NO_DOCUMENT, source.name)
        elif kind == kinds.WIKI_DUMP:
            yield from wiki.dump_pages(source, stream)
        elif kind in records.BINARY_KINDS:
            yield from records.texts(source, kind, text_field, faults, progress)
        elif start.startswith("<doc id="):
            yield from wiki.extracted(read_lines(stream, source.name, faults))
        elif reader := reader_of(kind, head):
            yield from _checked(reader(source), source.name, faults)
        elif holds_vectors(stream.peek()[:_VECTOR_HEAD_BYTES]):
            faults.add(_VECTORS, source.name)
        elif cause := next((why for sign, why in _CAUSES.items() if re.match(sign, head)), ""):
            raise BadFileError(f"{source.name}: {cause}")
        elif unreadable_share(start) > MOST_UNREADABLE:
            if kind in (".txt", ".csv", ".tsv", ".json", ".jsonl") or b"\0" not in head:
                raise not_utf8(source)
            faults.add(_NO_DOCUMENT, source.name)
        elif kind := records.kind_of_text(kind, start):
            yield from records.texts(source, kind, text_field, faults, progress)
        else:
            yield from read_plain(source, stream, faults)


def is_quick_to_read(source: Source) -> bool:
    """Tell whether no reader can be long at a file without reporting: it is small or plain text."""
    with source.path.open("rb") as file:
        head = file.read(kinds.HEAD_BYTES)
    if unreadable_share(head.decode(errors="replace")[:-1]) or b"%PDF" in head:
        return False
    is_plain = kinds.suffix_of(source) == ".txt" and not reader_of("", head)
    return is_plain or source.path.stat().st_size <= _QUICK_BYTES


def _checked(passages: Iterable[Passage], name: str, faults: FaultTally) -> Iterator[Passage]:
    """Yield a reader's passages, and count in `faults` those with damage, or that there is none."""
    has_text = False
    try:
        for passage in passages:
            has_text = has_text or bool(passage.text.strip())
            if "\ufffd" in passage.text and passage.line:
                faults.add(UNDECODED, name, passage.line)
            yield passage
    except PartlyReadError as error:
        if not has_text:
            raise
        faults.refuse(error)
    if not has_text:
        faults.add(_NO_TEXT, name)

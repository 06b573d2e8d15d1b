"""Choosing the reader for a document, from its first bytes and its suffix."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents import records, wiki
from polyseme_services.text.documents.formats import reader_of
from polyseme_services.text.documents.passages import (
    LONGEST_PASSAGE,
    NOT_RECORDS,
    NOT_TEXT,
    VECTORS,
    FaultTally,
    Passage,
    read_lines,
    unwrapped,
)

_HEAD_BYTES = 1 << 14
_VECTOR_HEAD_BYTES = 1 << 18  # Several rows of even the widest vectors.
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_UNREADABLE = re.compile("[\0-\b\ufffd]")
_JSON_LINE = re.compile(r'\{\s*"[^"]*"\s*:.*\}\s*(\n|$)')
_DUMP = re.compile(r"(<\?xml[^>]*>\s*)?<mediawiki\b")
# These are mostly readable characters, and still no prose.
_NOT_PROSE = re.compile(r"\.(pdf|rtf|svg|eps|ipynb|css|js|zip|tar|index|idx)")
_SUFFIXES = {
    "table": (".csv", ".tsv"),
    "json": (".jsonl", ".ndjson", ".json"),
    "plain": (".txt", ".xml"),
}


def read_passages(
    source: Source,
    text_field: str,
    faults: FaultTally,
    progress: Progress,
    holds_vectors: Callable[[bytes], bool],
) -> Iterator[Passage | wiki.Page]:
    """Detect a file's format, and stream its text as passages.

    The pages of a MediaWiki dump are yielded with their markup, which is slow to remove, so that a
    later task can do that. A file that holds no prose yields nothing, and is counted in `faults`.

    Args:
        source: The file, which may be compressed.
        text_field: The field to read of JSON Lines, CSV and Parquet records. Empty means "text".
        faults: Receives what is left out.
        progress: Is told how much of the file has been read.
        holds_vectors: Tells from a file's first bytes whether it is a file of word vectors.

    Raises:
        BadFileError: The file is damaged, has no such field, or has the suffix of text and is not
            UTF-8.
    """
    suffix = PurePath(_COMPRESSED.sub("", source.name.lower())).suffix
    form = next((form for form, suffixes in _SUFFIXES.items() if suffix in suffixes), "")
    with source.open(progress) as stream:
        head = stream.peek()[:_HEAD_BYTES].decode("utf-8-sig", errors="replace").lstrip()
        lines = read_lines(stream, source.name, faults)
        if head.startswith("PAR1\x15") or suffix == ".parquet":
            yield from records.parquet_texts(source, text_field, faults, progress)
        elif _DUMP.match(_UNREADABLE.sub("", head)):  # The XML parser also reads UTF-16.
            yield from wiki.dump_pages(source, stream)
        elif reader := reader_of(suffix, stream.peek()[:_HEAD_BYTES]):
            yield from reader(source)
        elif holds_vectors(stream.peek()[:_VECTOR_HEAD_BYTES]):
            faults.add(VECTORS, source.name)
        elif _NOT_PROSE.fullmatch(suffix) or len(_UNREADABLE.findall(head)) > len(head) / 3:
            if form:
                raise source.error("at its start", "not UTF-8 text. Save it in UTF-8.")
            faults.add(NOT_TEXT, source.name)  # Such as the pictures in a folder of documents.
        elif head.startswith("<doc "):
            yield from wiki.extracted(lines)
        elif suffix == ".json" and len(stream.peek()) < _HEAD_BYTES:
            yield from _json_texts_if_any(source, lines, text_field, faults)
        elif form == "json" or _JSON_LINE.match(head) or (not form and head.startswith('{"')):
            yield from records.json_texts(source, lines, text_field, faults)
        elif form == "table":
            yield from records.table_texts(source, lines, text_field, faults)
        else:
            yield from unwrapped(read_lines(stream, source.name, faults, LONGEST_PASSAGE))


def _json_texts_if_any(
    source: Source, lines: Iterator[Passage], text_field: str, faults: FaultTally
) -> Iterator[Passage]:
    """Yield the texts of a .json file, or count it in `faults` if it holds no such records.

    A small .json file among documents, such as package.json, is seldom one of them, and so must not
    fail the whole corpus.
    """
    own = FaultTally()
    try:
        yield from records.json_texts(source, lines, text_field, own)
    except BadFileError:
        faults.add(NOT_RECORDS, source.name)
    else:
        faults.include(own)

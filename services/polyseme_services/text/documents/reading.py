"""From a file of any form to its passages."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents import markdown, records, web_pages, wiki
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
_NOT_PROSE = (
    ".pdf",
    ".rtf",
    ".svg",
    ".eps",
    ".ipynb",
    ".css",
    ".js",
    ".zip",
    ".tar",
    ".index",
    ".idx",
)
_FORMS = {
    "markdown": (".md", ".markdown", ".mdx"),
    "html": (".html", ".htm"),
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
    """Streamed. A dump's pages keep their markup, which is slow to remove, for a later task."""
    suffix = PurePath(_COMPRESSED.sub("", source.name.lower())).suffix
    form = next((form for form, suffixes in _FORMS.items() if suffix in suffixes), "")
    with source.open(progress) as stream:
        head = stream.peek()[:_HEAD_BYTES].decode("utf-8-sig", errors="replace").lstrip()
        lines = read_lines(stream, source.name, faults)
        if head.startswith("PAR1\x15") or suffix == ".parquet":
            yield from records.parquet_texts(source, text_field, faults, progress)
        elif _DUMP.match(
            _UNREADABLE.sub("", head)
        ):  # XML may be in UTF-16, which its parser reads.
            yield from wiki.dump_pages(source, stream)
        elif holds_vectors(stream.peek()[:_VECTOR_HEAD_BYTES]):
            faults.add(VECTORS, source.name)
        elif suffix in _NOT_PROSE or len(_UNREADABLE.findall(head)) > len(head) / 3:
            if form:
                raise source.error("at its start", "not UTF-8 text. Save it in UTF-8.")
            faults.add(NOT_TEXT, source.name)  # Such as the pictures in a folder of documents.
        elif head.startswith("<doc "):
            yield from wiki.extracted(lines)
        elif suffix == ".json" and len(stream.peek()) < _HEAD_BYTES:
            yield from _if_records(source, lines, text_field, faults)
        elif form == "json" or _JSON_LINE.match(head) or (not form and head.startswith('{"')):
            yield from records.json_texts(source, lines, text_field, faults)
        elif form == "table":
            yield from records.table_texts(source, lines, text_field, faults)
        elif form == "markdown":
            yield from markdown.prose("".join(line.text for line in lines))
        elif form == "html":
            yield from web_pages.visible("".join(line.text for line in lines))
        else:
            yield from unwrapped(read_lines(stream, source.name, faults, LONGEST_PASSAGE))


def _if_records(
    source: Source, lines: Iterator[Passage], text_field: str, faults: FaultTally
) -> Iterator[Passage]:
    """A small .json file among documents, such as package.json, is most often none of them."""
    own = FaultTally()
    try:
        yield from records.json_texts(source, lines, text_field, own)
    except BadFileError:
        faults.add(NOT_RECORDS, source.name)
    else:
        faults.include(own)

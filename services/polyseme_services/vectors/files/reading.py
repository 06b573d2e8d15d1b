"""Recognising the format of a vector file, and reading it."""

import codecs
import re

from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.vectors.files import fasttext
from polyseme_services.vectors.files.binary import read_binary_rows
from polyseme_services.vectors.files.rows import MOST_DIMENSIONS, VectorRows
from polyseme_services.vectors.files.text import count_numbers, read_text_rows
from polyseme_services.vectors.model import Embedding

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})(?:[ \t\r]*\n|[ \t]*\r)")
_LINES_CHECKED_FOR_VECTORS = 25
_FEWEST_NUMBERS_WITHOUT_HEADER = 8


def read_vectors(source: Source, progress: Progress = silent) -> Embedding:
    """Read a word2vec (text or binary), GloVe or fastText (.vec or .bin) file.

    The format is recognised from the content, and the file may be compressed.

    Raises:
        BadFileError: The file is in none of these formats, or is truncated or damaged.
    """
    with source.open(progress) as stream:
        if stream.peek().startswith(fasttext.MAGIC):
            return fasttext.read_fasttext(source, stream, progress)
        if stream.peek().startswith(codecs.BOM_UTF8):
            stream.read(len(codecs.BOM_UTF8))
        rows = VectorRows(source)
        header = _HEADER.match(stream.peek())
        if not header:
            if b"\0" in stream.peek()[:100]:
                raise source.error(
                    "at its start",
                    "this is neither UTF-8 text nor a word2vec or fastText binary file. "
                    "Unpack an archive, and save text as UTF-8.",
                )
            read_text_rows(source, stream, rows, width=None)
            return rows.embedding()
        promised, width = map(int, header.groups())
        if not 2 <= width <= MOST_DIMENSIONS:
            raise source.error(
                "line 1",
                f"vectors must have 2 to {MOST_DIMENSIONS} numbers; the header says {width}.",
            )
        stream.read(header.end())
        is_binary = _is_binary(stream.peek()[: 64 * width + 1000])
        (read_binary_rows if is_binary else read_text_rows)(source, stream, rows, width)
    mismatch = f"The header says {promised:,} words, and the file has {rows.seen:,}."
    # Some tools count the header or </s> as a word, so one missing row is no truncation.
    if rows.seen < promised - 1:
        raise source.error(f"after row {rows.seen}", f"the file is truncated. {mismatch}")
    if rows.seen != promised:
        rows.notes.append(mismatch)
    return rows.embedding()


def holds_vectors(start: bytes) -> bool:
    """Tell from a file's first bytes whether it holds word vectors, and so is not prose.

    It does if it is a fastText model, has a word2vec header before binary data, or has one word and
    a row of numbers on most of its first lines.
    """
    if start.startswith(fasttext.MAGIC):
        return True
    start = start.removeprefix(codecs.BOM_UTF8)
    header = _HEADER.match(start)
    rows = start[header.end() :] if header else start
    if header and _is_binary(rows):
        return True
    lines = [line for line in rows.splitlines() if line.strip()][:_LINES_CHECKED_FOR_VECTORS]
    # A table of figures may open a document, so without a header the rows must be long.
    fewest = max(int(header[2]), 2) if header else _FEWEST_NUMBERS_WITHOUT_HEADER
    # A row is one word and its numbers, where a table of texts and labels has several words.
    vectors = sum(count_numbers(line) == len(line.split()) - 1 >= fewest for line in lines)
    return 2 * vectors > len(lines)


def _is_binary(start: bytes) -> bool:
    """Tell whether the bytes after a word2vec header are binary rows, and not lines of text.

    They are if they hold control characters or invalid UTF-8, unless the first line ends in numbers
    written as text.
    """
    if count_numbers(start.lstrip().partition(b"\n")[0]) >= 2:
        return False
    return bool(re.search("[\0-\b\x0e-\x1f\ufffd]", start.decode(errors="replace")[:-1]))

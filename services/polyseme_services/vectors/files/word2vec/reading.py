"""Reading word2vec's header, such as "50000 300", and the text or binary rows that follow it.

The header gives the number of words and of dimensions. GloVe's files and tables have none.
"""

import codecs
import re
from io import BufferedReader

from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import MOST_DIMENSIONS, VectorRows
from polyseme_services.vectors.files.unread_formats import (
    refuse_known_format,
    refuse_other_precision,
    refuse_unknown_binary,
)
from polyseme_services.vectors.files.word2vec.binary import read_binary_rows
from polyseme_services.vectors.files.word2vec.layouts import count_numbers
from polyseme_services.vectors.files.word2vec.text import read_text_rows

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})(?:[ \t\r]*\n|[ \t]*\r)")
_LINES_CHECKED_FOR_VECTORS = 25
_FEWEST_NUMBERS_WITHOUT_HEADER = 8


def read_word2vec(source: Source, stream: BufferedReader, words_given: bool) -> VectorRows:
    """Read rows of text or of binary numbers, and check them against the header if there is one.

    `words_given` says whether the user has a file of words, for rows that come without any.

    Raises:
        BadFileError: The file has another format, is damaged, or is shorter than its header says.
    """
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    if not (header := _HEADER.match(stream.peek())):
        refuse_known_format(source, stream.peek())
        if _is_binary(stream.peek()[:1000]):
            refuse_unknown_binary(source, stream.peek())
        return read_text_rows(source, stream, 0, words_given)
    promised, width = map(int, header.groups())
    if not 2 <= width <= MOST_DIMENSIONS:
        problem = f"vectors must have 2 to {MOST_DIMENSIONS} numbers; the header says {width}."
        raise source.error("line 1", problem)
    stream.read(header.end())
    if _is_binary(stream.peek()[: 64 * width + 1000]):
        refuse_other_precision(source, stream.peek(), promised, width)
        rows = read_binary_rows(source, stream, width)
    else:
        rows = read_text_rows(source, stream, width, words_given)
    mismatch = f"The header says {promised:,} words, and the file has {len(rows.matrix):,}."
    # Some tools count the header or </s> as a word, so one missing row is no truncation.
    if len(rows.matrix) < promised - 1:
        raise source.error(f"after row {len(rows.matrix)}", f"the file is truncated. {mismatch}")
    if len(rows.matrix) != promised:
        rows.notes.append(mismatch)
    return rows


def is_word2vec(start: bytes) -> bool:
    """Tell from a file's first bytes whether it has rows of vectors, as word2vec or GloVe write.

    It does if it has a header before binary data, or one word and a row of numbers on most of its
    first lines.
    """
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

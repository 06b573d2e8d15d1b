"""Recognising the format of a vector file, and reading it."""

import codecs
import re
from io import BufferedReader

from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.vectors.files import unread_formats
from polyseme_services.vectors.files.matrices.matching import WordFile, with_words
from polyseme_services.vectors.files.matrices.reading import is_matrix_file, read_matrix_file
from polyseme_services.vectors.files.rows import MOST_DIMENSIONS, VectorRows, embedding_of
from polyseme_services.vectors.files.word2vec import fasttext
from polyseme_services.vectors.files.word2vec.binary import read_binary_rows
from polyseme_services.vectors.files.word2vec.layouts import count_numbers
from polyseme_services.vectors.files.word2vec.text import read_text_rows
from polyseme_services.vectors.files.zipped import open_unzipped
from polyseme_services.vectors.model import Embedding

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})(?:[ \t\r]*\n|[ \t]*\r)")
_LINES_CHECKED_FOR_VECTORS = 25
_FEWEST_NUMBERS_WITHOUT_HEADER = 8


def read_vectors(
    source: Source, progress: Progress = silent, words: WordFile | None = None, tensor: str = ""
) -> Embedding:
    """Read a file of word vectors, which may be compressed. Its content tells its format.

    Args:
        source: A file of word2vec, GloVe or fastText, a table, a .npy, .npz or safetensors file, or
            a zip file of one of these.
        words: The words for the rows of a file that has none.
        tensor: The name of the matrix to read, in a file of several, or "" for the obvious one.

    Raises:
        BadFileError: The file is in none of these formats, is damaged, or does not fit the words.
    """
    with open_unzipped(source, progress) as stream:
        if is_matrix_file(stream.peek()):
            rows = read_matrix_file(source, stream, words, tensor, progress)
        elif tensor:
            raise source.error("at its start", "this is no .npz or safetensors. Drop `tensor`.")
        elif stream.peek().startswith(fasttext.MAGIC):
            rows = fasttext.read_fasttext(source, stream, progress)
        else:
            rows = _read_word2vec(source, stream, words is not None)
    return embedding_of(source, with_words(source, rows, words), progress)


def _read_word2vec(source: Source, stream: BufferedReader, words_given: bool) -> VectorRows:
    """Read rows of text or of binary numbers, and hold them to the header if there is one."""
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    if not (header := _HEADER.match(stream.peek())):
        unread_formats.refuse_unless_text(source, stream.peek(), _is_binary(stream.peek()[:1000]))
        return read_text_rows(source, stream, 0, words_given)
    promised, width = map(int, header.groups())
    if not 2 <= width <= MOST_DIMENSIONS:
        problem = f"vectors must have 2 to {MOST_DIMENSIONS} numbers; the header says {width}."
        raise source.error("line 1", problem)
    stream.read(header.end())
    if _is_binary(stream.peek()[: 64 * width + 1000]):
        unread_formats.refuse_other_precision(source, stream.peek(), promised, width)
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

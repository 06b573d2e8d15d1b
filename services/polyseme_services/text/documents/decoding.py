"""Turning a document's bytes into text. They are UTF-8, unless its format declares a charset."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from polyseme.errors import BadFileError
from polyseme_services.text.documents.passages import OpenFile, Passage

HEAD_BYTES = 1 << 14
"""This much of a file's start shows its format, and whether it is text."""
LONGEST_PASSAGE = 1 << 20
"""The most characters of a line of plain text that are held at a time."""
_MOST_UNDECODABLE = 0.2
"""The share of undecodable characters above which a file is no text. Latin-1 French has fewer."""
_UNDECODABLE = re.compile("[\0-\b\ufffd]")


def decoded(stream: BinaryIO, charset: str | None = None, exactly: bool = False) -> TextIO:
    """Return the text of a stream, with U+FFFD for what cannot be decoded, and plain line breaks.

    With `exactly`, line breaks stay as they are, and an undecodable byte becomes a lone surrogate.
    """
    errors, newline = ("surrogateescape", "") if exactly else ("replace", None)
    return io.TextIOWrapper(stream, charset or "utf-8-sig", errors, newline)


def is_undecodable(head: bytes, charset: str | None = None) -> bool:
    """Tell from a file's first bytes whether it is binary, or is text in some other encoding."""
    text = decoded(io.BytesIO(head), charset).read()
    is_utf16 = not charset and head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return is_utf16 or len(_UNDECODABLE.findall(text)) > _MOST_UNDECODABLE * len(text)


def text_of(file: OpenFile, charset: str | None = None, exactly: bool = False) -> TextIO:
    """Return the text of a file, as `decoded` does.

    Raises:
        BadFileError: Much of the file's start cannot be decoded.
    """
    if is_undecodable(file.stream.peek()[:HEAD_BYTES], charset):
        raise BadFileError(f"{file.source.name}: not UTF-8 text. Save it in UTF-8.")
    return decoded(file.stream, charset, exactly)


def lines_in(text: TextIO, longest: int = -1) -> Iterator[Passage]:
    """Yield each line of a text as a passage that keeps its line break.

    Unless `longest` is -1, a line of more characters than that comes in several passages with one
    line number, cut between sentences or words.
    """
    number, rest = 1, ""
    while read := text.readline(longest):
        line, rest = rest + read, ""
        if len(read) == longest and read[-1] != "\n":
            middle = len(line) // 2
            cut = line.rfind(". ", middle) + 1 or line.rfind(" ", middle) + 1 or len(line)
            line, rest = line[:cut], line[cut:]
        yield Passage(number, line)
        number += read[-1] == "\n" or (read[-1] == "\r" and len(read) != longest)
    if rest:
        yield Passage(number, rest)

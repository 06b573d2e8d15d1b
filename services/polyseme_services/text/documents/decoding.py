"""Turning a document's bytes into text, in the encoding that it declares."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.faults import UNDECODED, FaultTally
from polyseme_services.text.documents.passages import Passage

LONGEST_PASSAGE = 1 << 20
MOST_UNREADABLE = 0.2
"""The share of undecodable characters above which a file is no text. Latin-1 French has fewer."""
_UNREADABLE = re.compile("[\0-\b\ufffd]")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def decoded(data: bytes, charset: str | None = None) -> str:
    """Decode by a byte order mark, or else by `charset`, or else as UTF-8, and unify line breaks.

    Each byte that does not belong becomes U+FFFD, and NULs are dropped.
    """
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(f"text/plain; charset={charset or 'utf-8'}", data)[1]
    return re.sub("\r\n?", "\n", text).replace("\0", "")


def read_text(source: Source) -> str:
    """Return all the text of a file in UTF-8, or in UTF-16 with a byte order mark.

    Raises:
        BadFileError: More than `MOST_UNREADABLE` of the text is in another encoding.
    """
    with source.open() as stream:
        text = decoded(stream.read())
    if unreadable_share(text[:LONGEST_PASSAGE]) > MOST_UNREADABLE:
        raise not_utf8(source)
    return text


def unreadable_share(text: str) -> float:
    """Return the share of a text's characters that show it to be binary, or decoded wrongly."""
    return len(_UNREADABLE.findall(text)) / max(len(text), 1)


def not_utf8(source: Source) -> BadFileError:
    """Make the error for a text file in another encoding."""
    return BadFileError(f"{source.name}: not UTF-8 text. Save it in UTF-8.")


def read_lines(
    stream: BinaryIO, file: str, faults: FaultTally, longest: int = -1
) -> Iterator[Passage]:
    """Decode a UTF-8 stream, and yield each line as a passage that keeps its line break.

    Each byte that is not UTF-8 becomes U+FFFD, and its line is counted in `faults` under the name
    `file`. Unless `longest` is -1, a line of more characters than that comes in several passages
    with one line number, cut between sentences or words.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    number, reported, rest = 1, 0, ""
    while read := text.readline(longest):
        if not read.isascii() and _ESCAPED_BYTE.search(read):
            read = _ESCAPED_BYTE.sub("\ufffd", read)
            if reported < number:
                faults.add(UNDECODED, file, reported := number)
        line, rest = rest + read, ""
        if len(read) == longest and read[-1] != "\n":
            middle = len(line) // 2
            cut = line.rfind(". ", middle) + 1 or line.rfind(" ", middle) + 1 or len(line)
            line, rest = line[:cut], line[cut:]
        yield Passage(number, line)
        number += read[-1] == "\n"
    if rest:
        yield Passage(number, rest)

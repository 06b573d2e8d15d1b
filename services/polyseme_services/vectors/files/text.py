"""Text vectors: word2vec, GloVe and fastText's .vec. Each line is a word and its numbers."""

import re
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from itertools import chain, islice, takewhile
from statistics import mode
from typing import BinaryIO

import numpy as np

from polyseme.errors import quoted
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import Rows

_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?|nan|inf(inity)?)", re.I)
_LINES_THAT_SET_THE_WIDTH = 25
_LONGEST_LINE = 1 << 20


def count_numbers(line: bytes) -> int:
    """How many numbers end a line. Its first field is the word, even if that is a number."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))


def read_text_rows(source: Source, stream: BinaryIO, rows: Rows, width: int | None) -> None:
    """Read every line into `rows`. `width` is the header's, if the file has one."""
    lines = _lines(source, stream, 2 if width else 1)
    head = list(islice(lines, _LINES_THAT_SET_THE_WIDTH))
    expected = f"the header says {width}"
    if not width and head:
        width = mode(count_numbers(line) for _, line in head)
        expected = f"the other lines have {width}"
        if width < 2:
            raise source.error(
                f"line {head[0][0]}",
                "expected a word and its numbers, with spaces between them and decimal points; "
                f"got {_shown(head[0][1].strip())}.",
            )
    for number, line in chain(head, lines):
        try:
            token, fields = _split(line, width or 0, expected)
            with np.errstate(over="ignore"):
                vector = np.array(fields, np.float32)
        except ValueError as error:
            raise source.error(f"line {number}", _problem(line, error)) from None
        rows.add(f"line {number}", token, vector)
        if not line.endswith((b"\n", b"\r")):
            rows.notes.append(f"No line break ends line {number}. Check that the file is whole.")


def _lines(source: Source, stream: BinaryIO, first: int) -> Iterator[tuple[int, bytes]]:
    text = TextIOWrapper(stream, "latin-1", newline="")
    pieces = (read.encode("latin-1") for read in iter(partial(text.readline, _LONGEST_LINE), ""))
    for number, piece in enumerate(pieces, first):
        # A word from a corpus with CRLF may itself hold a carriage return.
        is_cut = piece.endswith(b"\r") and len(piece.split(None, 1)) == 1
        line = piece + rest if is_cut and (rest := next(pieces, b"")).endswith(b"\n") else piece
        if len(line) >= _LONGEST_LINE:
            raise source.error(f"line {number}", "over 1 MiB long. Put each word on its own line.")
        if line.strip():
            yield number, line


class _ShapeError(ValueError):
    """A line with too many or too few numbers."""


def _split(line: bytes, width: int, expected: str) -> tuple[bytes, list[bytes]]:
    fields = line.rsplit(None, width)
    if len(fields) == width and line[:1].isspace():
        fields.insert(0, b"")
    token, *numbers = fields
    # "windows 7" is a word with a space; in "king 0.25", the number is one too many.
    _, *more = token.split() or [token]
    spare = more and _NUMBER.fullmatch(more[-1]) and not more[-1].isalpha()
    if len(numbers) < width or (spare and not (more[-1].isdigit() and b"." in line)):
        raise _ShapeError(f"{count_numbers(line)} numbers where {expected}.")
    if not line[-1:].isspace() and _last_is_cut(numbers):
        raise _ShapeError("the file is truncated in its last number. If not, add a line break.")
    return token.strip(), numbers


def _last_is_cut(numbers: list[bytes]) -> bool:
    """Whether the last of many numbers has fewer decimals than any other."""
    *others, last = (len(number.partition(b".")[2]) for number in numbers)
    return len(others) >= 8 and last < min(others)


def _problem(line: bytes, error: ValueError) -> str:
    if isinstance(error, _ShapeError):
        return str(error)
    return f"{_shown(line.split()[-count_numbers(line) - 1])} stands where a number should."


def _shown(text: bytes) -> str:
    return quoted(text.decode(errors="replace"))

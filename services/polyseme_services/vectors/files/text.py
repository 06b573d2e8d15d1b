"""Reading vectors in the text formats of word2vec, GloVe and fastText (.vec).

Each line is a word and its numbers.
"""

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
from polyseme_services.vectors.files.rows import VectorRows

_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?|nan|inf(inity)?)", re.I)
_LINES_THAT_SET_THE_WIDTH = 25
_LONGEST_LINE = 1 << 20
_IF_PROSE = "If the file is prose, make a model of it with `polyseme train`."


def count_numbers(line: bytes) -> int:
    """Count the numbers at the end of a line. Its first field is the word, even if numeric."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))


def read_text_rows(source: Source, stream: BinaryIO, rows: VectorRows, width: int | None) -> None:
    """Add the word and vector on every line of a text file to `rows`.

    `width` is the number of dimensions in the header, which the stream has already passed. It is
    None for a file without a header, whose first lines then set the width.

    Raises:
        BadFileError: A line is not a word followed by that many numbers.
    """
    lines = _numbered_lines(source, stream, 2 if width else 1)
    head = list(islice(lines, _LINES_THAT_SET_THE_WIDTH))
    expected = f"the header says {width}"
    if not width and head:
        width = mode(count_numbers(line) for _, line in head)
        expected = f"the other lines have {width}"
        if width < 2:
            raise source.error(
                f"line {head[0][0]}",
                "expected a word and its numbers, with spaces between them and decimal points; "
                f"got {_quoted_bytes(head[0][1].strip())}. {_IF_PROSE}",
            )
    for number, line in chain(head, lines):
        try:
            token, fields = _split_row(line, width or 0, expected)
            with np.errstate(over="ignore"):
                vector = np.array(fields, np.float32)
        except ValueError as error:
            raise source.error(f"line {number}", _describe_error(line, error)) from None
        rows.add(f"line {number}", token, vector)
        if not line.endswith((b"\n", b"\r")):
            rows.notes.append(f"No line break ends line {number}. Check that the file is whole.")


def _numbered_lines(source: Source, stream: BinaryIO, first: int) -> Iterator[tuple[int, bytes]]:
    """Yield each line that is not blank, as bytes, with its number counted from `first`.

    A line may end in LF, CRLF or CR, and keeps that ending.

    Raises:
        BadFileError: A line is 1 MiB or longer.
    """
    text = TextIOWrapper(stream, "latin-1", newline="")
    pieces = (read.encode("latin-1") for read in iter(partial(text.readline, _LONGEST_LINE), ""))
    for number, piece in enumerate(pieces, first):
        # A word from a corpus with CRLF may itself hold a carriage return.
        is_cut = piece.endswith(b"\r") and len(piece.split(None, 1)) == 1
        line = piece + rest if is_cut and (rest := next(pieces, b"")).endswith(b"\n") else piece
        if len(line) >= _LONGEST_LINE:
            problem = f"over 1 MiB long. Put each word on its own line. {_IF_PROSE}"
            raise source.error(f"line {number}", problem)
        if line.strip():
            yield number, line


class _ShapeError(ValueError):
    """A line has too many or too few numbers, or ends in the middle of one."""


def _split_row(line: bytes, width: int, expected: str) -> tuple[bytes, list[bytes]]:
    """Split a line into its word, which may hold spaces, and its last `width` fields.

    `expected` says where the width comes from, for the error: "the header says 300".

    Raises:
        _ShapeError: The line has another count of numbers, or the file ends within its last one.
    """
    fields = line.rsplit(None, width)
    if len(fields) == width and line[:1].isspace():
        fields.insert(0, b"")
    token, *numbers = fields
    # "windows 7" is a word with a space; in "king 0.25", the number is one too many.
    last_part = parts[-1] if len(parts := token.split()) > 1 else b""
    ends_in_number = _NUMBER.fullmatch(last_part) and not last_part.isalpha()
    if len(numbers) < width or (ends_in_number and not (last_part.isdigit() and b"." in line)):
        raise _ShapeError(f"{count_numbers(line)} numbers where {expected}.")
    if not line[-1:].isspace() and _last_is_cut(numbers):
        raise _ShapeError("the file is truncated in its last number. If not, add a line break.")
    return token.strip(), numbers


def _last_is_cut(numbers: list[bytes]) -> bool:
    """Tell whether the last of nine or more numbers has fewer decimals than every other.

    That suggests that the file was truncated within it.
    """
    *others, last = (len(number.partition(b".")[2]) for number in numbers)
    return len(others) >= 8 and last < min(others)


def _describe_error(line: bytes, error: ValueError) -> str:
    """Say what is wrong with a line: its count of numbers, or the field that is no number."""
    if isinstance(error, _ShapeError):
        return str(error)
    return f"{_quoted_bytes(line.split()[-count_numbers(line) - 1])} stands where a number should."


def _quoted_bytes(text: bytes) -> str:
    """Decode bytes of a user's file, and quote them for an error message."""
    return quoted(text.decode(errors="replace"))

"""Reading vectors in the text formats of word2vec, GloVe and fastText (.vec).

Each line is a word and its numbers. `layouts` brings the files of other tools into that form.
"""

from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from typing import BinaryIO

import numpy as np

from polyseme.errors import quoted
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import VectorRows
from polyseme_services.vectors.files.word2vec.layouts import NUMBER, Layout, find_layout

_LONGEST_LINE = 1 << 20
_IF_TABLE = "A table must have the words first, and then only numbers."
_IF_PROSE = "If the file is prose, make a model of it with `polyseme train`."


@np.errstate(over="ignore")
def read_text_rows(source: Source, stream: BinaryIO, width: int, words_given: bool) -> VectorRows:
    """Read the word and vector on every line of a text file. A bare matrix gives no words.

    `width` is the number of dimensions in the header, which the stream has already passed, or 0
    for a file without one. `words_given` says whether the user has a file of words for the rows.

    Raises:
        BadFileError: A line is not a word followed by as many numbers as the others have.
    """
    layout, lines = find_layout(source, _numbered_lines(source, stream, width), width, words_given)
    expected = f"the header says {width}" if width else f"the other lines have {layout.width}"
    tokens, places, numbers, notes = [], [], bytearray(), []
    for number, line in lines:
        if layout.width < 2:
            problem = f"expected a word and its numbers; got {_quoted_bytes(line.strip())}."
            raise source.error(f"line {number}", f"{problem} {_IF_TABLE} {_IF_PROSE}")
        token, fields = layout.split(line)
        if problem := _shape_problem(line, fields, layout, expected):
            raise source.error(f"line {number}", problem)
        try:
            numbers += np.array(fields, np.float32).tobytes()
        except ValueError:
            bad = _quoted_bytes(next(field for field in fields if not NUMBER.fullmatch(field)))
            raise source.error(f"line {number}", f"{bad} stands where a number should.") from None
        tokens.append(token)
        places.append(number)
        if not line.endswith((b"\n", b"\r")):
            notes.append(f"No line break ends line {number}. Check that the file is whole.")
    return VectorRows(
        *layout.finish(tokens, numbers), lambda row: f"line {places[row]}", notes=notes
    )


def _numbered_lines(source: Source, stream: BinaryIO, width: int) -> Iterator[tuple[int, bytes]]:
    """Yield each line that is not blank, with its number. A header, which gave `width`, is line 1.

    A line may end in LF, CRLF or CR, and keeps that ending.

    Raises:
        BadFileError: A line is 1 MiB or longer.
    """
    text = TextIOWrapper(stream, "latin-1", newline="")
    pieces = (read.encode("latin-1") for read in iter(partial(text.readline, _LONGEST_LINE), ""))
    for number, piece in enumerate(pieces, 2 if width else 1):
        # A word from a corpus with CRLF may itself hold a carriage return.
        is_cut = piece.endswith(b"\r") and len(piece.split(None, 1)) == 1 and piece.count(b",") < 2
        line = piece + rest if is_cut and (rest := next(pieces, b"")).endswith(b"\n") else piece
        if len(line) >= _LONGEST_LINE:
            problem = f"over 1 MiB long. Put each word on its own line. {_IF_PROSE}"
            raise source.error(f"line {number}", problem)
        if line.strip():
            yield number, line


def _shape_problem(line: bytes, fields: list[bytes], layout: Layout, expected: str) -> str:
    """Say that a line has the wrong count of `fields`, or is cut in its last one. Or return "".

    Of nine or more numbers, a last one with fewer decimals than every other seems cut.
    """
    if len(fields) != layout.width:
        return f"{len(fields)} numbers where {expected}."
    if not line[-1:].isspace():
        *others, last = (len(number.partition(b".")[2]) for number in fields)
        if len(others) >= 8 and last < min(others):
            return "the file is truncated in its last number. If not, add a line break."
    return ""


def _quoted_bytes(text: bytes) -> str:
    """Decode bytes of a user's file, and quote them for an error message."""
    return quoted(text.decode(errors="replace"))

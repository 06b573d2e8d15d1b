"""Reading word2vec's binary format.

Each row is a word, a space, little-endian floats, and perhaps a newline.
"""

from io import BufferedReader

import numpy as np

from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import VectorRows

_LONGEST_TOKEN = 10_000


def read_token(stream: BufferedReader, end: bytes) -> bytes | None:
    """Read up to the next `end` byte, and return the bytes before it.

    Returns None if the stream ends first, or if the token grows too long to be a word.
    """
    token = bytearray()
    while (byte := stream.read(1)) != end:
        if not byte or len(token) > _LONGEST_TOKEN:
            return None
        token += byte
    return bytes(token)


def read_binary_rows(source: Source, stream: BufferedReader, rows: VectorRows, width: int) -> None:
    """Add every row of a word2vec binary file to `rows`, from just after its header.

    Raises:
        BadFileError: A row ends before it has `width` numbers.
    """
    while (first := stream.read(1)) != b"":
        if first in b"\r\n":
            continue
        place = f"row {rows.seen + 1}"
        rest = b"" if first == b" " else read_token(stream, b" ")
        numbers = stream.read(4 * width)
        if rest is None or len(numbers) < 4 * width:
            raise source.error(
                place,
                f"the file is truncated, or its vectors do not have the header's {width} numbers.",
            )
        rows.add(place, (first + rest).strip(), np.frombuffer(numbers, "<f4"))

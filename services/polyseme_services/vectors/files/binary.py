"""word2vec's binary vectors: a word, a space, little-endian floats, and perhaps a newline."""

from io import BufferedReader

import numpy as np

from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import Rows

_LONGEST_TOKEN = 10_000


def read_token(stream: BufferedReader, end: bytes) -> bytes | None:
    """The bytes before the next `end`, which is consumed; None if there is no such byte."""
    token = bytearray()
    while (byte := stream.read(1)) != end:
        if not byte or len(token) > _LONGEST_TOKEN:
            return None
        token += byte
    return bytes(token)


def read_binary_rows(source: Source, stream: BufferedReader, rows: Rows, width: int) -> None:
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

"""Reading word2vec's binary format.

Each row is a word, a space, little-endian floats, and perhaps a newline.
"""

from functools import partial
from io import BufferedReader
from itertools import islice, takewhile

import numpy as np

from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import VectorRows

_LONGEST_TOKEN = 10_000


def read_token(stream: BufferedReader, end: bytes) -> bytes:
    """Return the bytes before the next `end` byte or the stream's end, but no more than a word."""
    return b"".join(islice(takewhile(bool, iter(partial(stream.read, 1), end)), _LONGEST_TOKEN))


def read_binary_rows(source: Source, stream: BufferedReader, width: int) -> VectorRows:
    """Read every row of a word2vec binary file, from just after its header.

    Raises:
        BadFileError: A row ends before it has `width` numbers.
    """
    tokens: list[bytes] = []
    numbers = bytearray()
    while (token := read_token(stream, b" ")).strip() + (vector := stream.read(4 * width)):
        if len(vector) < 4 * width or len(token) == _LONGEST_TOKEN:
            problem = f"the file is truncated, or its rows lack the header's {width} numbers."
            raise source.error(f"row {len(tokens) + 1}", problem)
        tokens.append(token.strip())
        numbers += vector
    return VectorRows(tokens, np.frombuffer(numbers, "<f4").reshape(-1, width))

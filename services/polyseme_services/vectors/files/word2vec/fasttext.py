"""Reading fastText's .bin models (Bojanowski et al. 2017), in format versions 11 and 12."""

import struct
from io import BufferedReader
from typing import Any

import numpy as np

from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source
from polyseme_services.runtime.work import Progress, tracked
from polyseme_services.vectors.files.rows import MOST_DIMENSIONS, VectorRows
from polyseme_services.vectors.files.word2vec.binary import read_token

MAGIC = struct.pack("<i", 793712314)
_END_OF_SENTENCE = b"</s>"
_SUPERVISED = 3


def read_fasttext(source: Source, stream: BufferedReader, progress: Progress) -> VectorRows:
    """Read the words, counts and vectors of a fastText .bin model.

    Each word's vector is the mean of its own input row and the rows of its character n-grams.

    Raises:
        BadFileError: The model is truncated, inconsistent, quantised or of another version.
    """

    def take(size: int, part: str) -> bytearray:
        """Read exactly `size` bytes, or report that the file ends within the named `part`."""
        # In pieces, so that a damaged size field cannot claim more memory than the file has.
        data = bytearray()
        while len(data) < size:
            if not (piece := stream.read(min(size - len(data), BUFFER_BYTES))):
                raise source.error(f"in its {part}", "the fastText model is truncated.")
            data += piece
        return data

    def unpack(layout: str, part: str) -> tuple[Any, ...]:
        """Read and decode the values of a `struct` layout, from the named `part` of the file."""
        return struct.unpack(layout, take(struct.calcsize(layout), part))

    version, width, kind, buckets, shortest, longest = unpack("<4x2i24x4i12x", "header")
    entries, words, _, tokens, pruned = unpack("<3i2q", "header")
    if version not in (11, 12) or not 0 < width <= MOST_DIMENSIONS:
        raise source.error("in its header", "this is not a fastText model of version 11 or 12.")
    if (version == 11 and kind == _SUPERVISED) or not buckets:
        longest = 0
    dictionary = [(read_token(stream, b"\0"), *unpack("<qx", "dictionary")) for _ in range(entries)]
    take(8 * pruned, "dictionary")
    quantised, *shape = unpack("<?2q", "vectors")
    if quantised:
        raise source.error("in its vectors", "it is quantised (.ftz). Import its .bin or .vec.")
    if shape != [words + buckets, width]:
        raise source.error("in its vectors", "their shape differs from the header's.")
    inputs = np.frombuffer(take(4 * shape[0] * width, "vectors"), "<f4").reshape(-1, width)
    _, *shape = unpack("<?2q", "output layer")
    for _ in range(shape[0]):  # Only to see that it is all there.
        take(4 * width, "output layer")

    known, counts = [token for token, _ in dictionary[:words]], [count for _, count in dictionary]
    for row, token in enumerate(tracked(known, words, "adding up n-grams", progress)):
        parts = [row, *(words + h % buckets for h in _ngram_hashes(token, shortest, longest))]
        inputs[row] = inputs[parts].mean(axis=0)
    counted = np.array(counts) if tokens else None
    return VectorRows(known, inputs[: len(known)].copy(), counts=counted, text_length=tokens)


def _ngram_hashes(token: bytes, shortest: int, longest: int) -> list[int]:
    """Return fastText's hash of each character n-gram of a word between "<" and ">".

    n runs from `shortest` to `longest`, and counts UTF-8 characters. A bracket alone is no n-gram,
    and the end-of-sentence token has none. The hash is 32-bit FNV-1a on signed bytes.
    """
    if token == _END_OF_SENTENCE:
        return []
    text = b"<" + token + b">"
    signed = memoryview(text).cast("b")
    starts = [i for i, byte in enumerate(text) if byte & 0xC0 != 0x80] + [len(text)]
    characters = len(starts) - 1
    hashes = []
    for first in range(characters):
        value = 2166136261
        for n, last in enumerate(range(first, min(first + longest, characters)), 1):
            for byte in signed[starts[last] : starts[last + 1]]:
                value = (value ^ byte) * 16777619 & 0xFFFFFFFF
            if n >= shortest and (n > 1 or 0 < first < characters - 1):
                hashes.append(value)
    return hashes

"""Cutting text at its spaces, and numbering the distinct pieces.

It does what `bytes.split` and a dictionary would, without making an object of every piece.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Ints

_SPACE = ord(" ")
_FIRST_TABLE_BITS = 20
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Pieces(NamedTuple):
    distinct: list[str]
    text: Ints
    """The number of each piece in turn."""
    written: Ints
    """The pieces' bytes, with one space after each."""
    spaces: Ints
    """Where those spaces are."""
    origins: Ints
    """Where each piece ended in the text as it was."""


def split_pieces(utf8: bytes | bytearray) -> Pieces:
    """Control characters count as spaces."""
    written, spaces, origins = _squeeze(np.frombuffer(utf8, np.uint8))
    bits = _FIRST_TABLE_BITS
    while (numbered := _number(written, spaces, bits)) is None:
        bits += 2
    text, distinct = numbered
    return Pieces(distinct.tobytes().decode().split(" ")[:-1], text, written, spaces, origins)


@njit(cache=True, nogil=True)
def _squeeze(data: Ints) -> tuple[Ints, Ints, Ints]:
    written = np.empty(len(data) + 1, np.uint8)
    spaces, origins = np.empty((2, len(data) // 2 + 2), np.int32)
    size = pieces = 0
    inside = False
    for place in range(len(data) + 1):  # Without branches, which would be mispredicted.
        byte = max(data[place], _SPACE) if place < len(data) else _SPACE
        written[size], spaces[pieces], origins[pieces] = byte, size, place
        size += inside | (byte != _SPACE)
        pieces += inside & (byte == _SPACE)
        inside = byte != _SPACE
    return written[:size], spaces[:pieces], origins[:pieces]


@njit(cache=True, nogil=True)
def _number(written: Ints, spaces: Ints, bits: int) -> tuple[Ints, Ints] | None:
    """Each piece's number, and the distinct ones with a space after each.

    None if they would fill half of a hash table with 2**bits places.
    """
    table = np.full(1 << bits, -1, np.int32)
    text, starts = np.empty(len(spaces), np.int32), np.zeros(len(table), np.int32)
    distinct = np.empty_like(written)
    start = known = 0
    for place, space in enumerate(spaces):
        code = np.uint64(0)
        for i in range(start, space):
            code = (code + np.uint64(written[i])) * _HASH_MULTIPLIER
        slot, size = np.int64(code >> np.uint64(64 - bits)), space + 1 - start
        while table[slot] >= 0:
            other, same = starts[table[slot]], 0
            while same < size and distinct[other + same] == written[start + same]:
                same += 1
            if same == size:
                break
            slot = (slot + 1) & (len(table) - 1)
        else:
            if 2 * known == len(table):
                return None
            for i in range(size):
                distinct[starts[known] + i] = written[start + i]
            table[slot], starts[known + 1] = known, starts[known] + size
            known += 1
        text[place], start = table[slot], space + 1
    return text, distinct[: starts[known]]

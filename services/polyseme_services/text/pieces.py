"""Splitting UTF-8 text at whitespace, and giving each distinct piece an id.

A piece is what stands between two spaces, with its punctuation. This module does what `bytes.split`
and a dictionary would, without making a Python object of every piece.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Ints

_SPACE = ord(" ")
_FIRST_TABLE_BITS = 20
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Pieces(NamedTuple):
    """A text as a sequence of n pieces that whitespace separated.

    Attributes:
        distinct: The distinct pieces, in order of first occurrence.
        text: The index in `distinct` of each piece of the text, shape (n,).
        compact: The text's bytes, with exactly one space after each piece.
        spaces: The offset in `compact` of the space after each piece, shape (n,).
        original_ends: The offset in the original bytes at which each piece ended, shape (n,).
    """

    distinct: list[str]
    text: Ints
    compact: Ints
    spaces: Ints
    original_ends: Ints


def split_pieces(utf8: bytes | bytearray) -> Pieces:
    """Split UTF-8 text at spaces and control characters, and number the distinct pieces.

    The hash table that numbers them is made four times larger until they fit.
    """
    compact, spaces, original_ends = _collapse_spaces(np.frombuffer(utf8, np.uint8))
    bits = _FIRST_TABLE_BITS
    while (numbered := _assign_ids(compact, spaces, bits)) is None:
        bits += 2
    text, distinct = numbered
    return Pieces(distinct.tobytes().decode().split(" ")[:-1], text, compact, spaces, original_ends)


@njit(cache=True, nogil=True)
def _collapse_spaces(data: Ints) -> tuple[Ints, Ints, Ints]:
    """Copy bytes so that each piece is followed by one space, whatever whitespace it had.

    Every byte up to the space counts as whitespace.

    Returns:
        The new bytes; the offset in them of the space after each piece; and the offset in `data` at
        which each piece ended.
    """
    compact = np.empty(len(data) + 1, np.uint8)
    spaces, original_ends = np.empty((2, len(data) // 2 + 2), np.int32)
    size = pieces = 0
    inside = False
    for position in range(len(data) + 1):  # Without branches, which would be mispredicted.
        byte = max(data[position], _SPACE) if position < len(data) else _SPACE
        compact[size], spaces[pieces], original_ends[pieces] = byte, size, position
        size += inside | (byte != _SPACE)
        pieces += inside & (byte == _SPACE)
        inside = byte != _SPACE
    return compact[:size], spaces[:pieces], original_ends[:pieces]


@njit(cache=True, nogil=True)
def _assign_ids(compact: Ints, spaces: Ints, bits: int) -> tuple[Ints, Ints] | None:
    """Give equal pieces the same id, with a hash table of 2**bits slots and linear probing.

    Args:
        compact: The bytes of n pieces, each followed by one space.
        spaces: The offsets of those spaces, shape (n,).
        bits: The base-2 logarithm of the table's size.

    Returns:
        The id of each piece, shape (n,), and the bytes of the distinct pieces in the order of their
        ids, each followed by a space. None if they would fill over half of the table.
    """
    table = np.full(1 << bits, -1, np.int32)
    text, starts = np.empty(len(spaces), np.int32), np.zeros(len(table), np.int32)
    distinct = np.empty_like(compact)
    start = known = 0
    for position, space in enumerate(spaces):
        hashed = np.uint64(0)
        for i in range(start, space):
            hashed = (hashed + np.uint64(compact[i])) * _HASH_MULTIPLIER
        slot, size = np.int64(hashed >> np.uint64(64 - bits)), space + 1 - start
        while table[slot] >= 0:
            other, same = starts[table[slot]], 0
            while same < size and distinct[other + same] == compact[start + same]:
                same += 1
            if same == size:
                break
            slot = (slot + 1) & (len(table) - 1)
        else:
            if 2 * known == len(table):
                return None
            for i in range(size):
                distinct[starts[known] + i] = compact[start + i]
            table[slot], starts[known + 1] = known, starts[known] + size
            known += 1
        text[position], start = table[slot], space + 1
    return text, distinct[: starts[known]]

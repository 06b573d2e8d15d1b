"""Names for the arrays that the mathematics passes around, and ways to split them into blocks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def blocks_of(rows: NDArray[Any], size: int) -> list[NDArray[Any]]:
    """Split an array along its first axis into blocks of `size`. The last may be shorter."""
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def even_blocks(rows: NDArray[Any], most: int) -> list[NDArray[Any]]:
    """Split an array along its first axis into nearly equal blocks, none longer than `most`.

    An empty array gives one empty block, where `blocks_of` gives none.
    """
    return np.array_split(rows, len(rows) // most + 1)

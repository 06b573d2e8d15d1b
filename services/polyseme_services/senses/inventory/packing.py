"""Unit vectors in four bits a number, which is how an inventory stores those of its senses."""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.centred import unit

_STEPS_IN_DEVIATION = 2.6
"""A number is rounded to this many steps in its standard deviation. That keeps a cosine of 0.99."""
_PAIRS = np.array(np.divmod(np.arange(256), 16), np.float32).T - 7.5
"""The two numbers that each byte stands for."""


def packed(vectors: Floats) -> Ints:
    """Round unit vectors of shape (n, d), with an even d, to bytes of shape (n, d / 2)."""
    steps = np.floor(vectors * _STEPS_IN_DEVIATION * np.sqrt(vectors.shape[1]) + 8).clip(0, 15)
    return (16 * steps[:, ::2] + steps[:, 1::2]).astype(np.uint8)


def unpacked(rows: Ints) -> Floats:
    """Turn the bytes that `packed` gave back into unit vectors."""
    return unit(_PAIRS.take(rows, axis=0).reshape(len(rows), -1))

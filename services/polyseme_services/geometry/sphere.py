"""Scaling vectors to unit length, so that points and words are measured alike."""

import numpy as np

from polyseme_services.geometry.duplicates.rounding import rounding_errors
from polyseme_services.runtime.arrays import Floats
from polyseme_services.vectors.matrix import Vectors

SAME_POINT = 1e-5
"""Unit vectors that are closer than this may differ by float32 rounding alone."""


def on_unit_sphere(vectors: Floats) -> tuple[Floats, Floats]:
    """Scale `vectors` (n, d), none of which is zero, to unit length.

    Numbers that fit float32 go through the arithmetic of a model's words, and give the same bits.

    Returns:
        The unit vectors, and a bound on the distance between two roundings of each, shape (n,).
    """
    # Powers of two change no digit, and keep the squares from overflowing.
    exponents = np.frexp(np.abs(vectors).max(axis=1))[1]
    scaled = np.ldexp(vectors, -exponents[:, None])
    single = scaled.astype(np.float32)
    found = Vectors(single if np.array_equal(single, scaled) else scaled)
    errors = np.ldexp(rounding_errors(vectors), -exponents) / found.lengths
    return found.unit(slice(None)), errors.clip(SAME_POINT)

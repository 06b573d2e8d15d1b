"""How far rounding may have moved points, judged from the numbers themselves.

A file does not say what its numbers have been through. But float32 that was widened still fits
float32, and text with four decimals still holds multiples of 0.0001.
"""

import numpy as np

from polyseme_services.runtime.arrays import Floats

_BINARY_STEPS = 4
"""The steps of a binary type by which two computations of one number may differ."""
_DECIMAL_STEPS = 1.5
"""Two roundings of one number differ by one last digit, and this leaves a margin."""
_MOST_DIGITS = 12
_MOST_NUMBERS_EXAMINED = 20_000
_LARGEST_EXACT_WHOLE_NUMBER = 1 << 24  # In float32.


def rounding_errors(points: Floats) -> Floats:
    """Bound the distance between two roundings of each of `points` (n, d), shape (n,).

    Whole numbers of a moderate size, such as counts and pixels, are taken to be exact.
    """
    step = points.size // _MOST_NUMBERS_EXAMINED + 1
    sample = np.abs(points[::step], dtype=float)
    sample = sample[sample > 0]
    if (sample % 1 == 0).all() and sample.max(initial=0) <= _LARGEST_EXACT_WHOLE_NUMBER:
        return np.zeros(len(points))
    with np.errstate(over="ignore"):
        kind = next(kind for kind in "efd" if (sample.astype(kind) == sample).all())
    noise = _BINARY_STEPS * float(np.finfo(kind).eps)
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points, dtype=float))
    # Text has either a fixed number of decimals, or a fixed number of significant digits.
    decades = 10 ** np.floor(np.log10(sample))
    fixed = _last_digit(sample / decades.max(), noise) * decades.max() * points.shape[1] ** 0.5
    significant = 0 if fixed else _last_digit(sample / decades, noise) * lengths
    return noise * lengths + _DECIMAL_STEPS * (fixed + significant)


def _last_digit(numbers: Floats, noise: float) -> float:
    """Return the power of ten to which positive `numbers` below 10 were rounded, or else 0.

    All must be its multiples, up to the relative error `noise`, and most must use that last digit.
    Otherwise the few that do were meant to be close to others.
    """
    share_before = 0.0
    for digits in range(_MOST_DIGITS):
        scaled = numbers * 10.0**digits
        share = (np.abs(scaled - scaled.round()) <= noise * scaled).mean()
        if share == 1:
            return 10.0**-digits if share_before < 0.5 else 0
        share_before = share
    return 0

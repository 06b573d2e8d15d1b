"""How far stated probabilities are from how often they come true."""

import numpy as np
from numpy.typing import ArrayLike

_BINS = 10


def calibration_error(probabilities: ArrayLike, outcomes: ArrayLike) -> float:
    """Return the expected calibration error over ten bins of equal width (Naeini et al. 2015)."""
    # scikit-learn's calibration_curve does not give the bins' sizes, which this is weighted by.
    bins = np.minimum(np.multiply(probabilities, _BINS), _BINS - 1).astype(int)
    gaps = np.bincount(bins, np.subtract(probabilities, outcomes))
    return float(np.abs(gaps).sum() / len(bins))

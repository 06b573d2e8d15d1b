"""The distribution of a word's number of senses, and its 80% interval.

A word has one sense or, with the predicted probability, two plus a negative binomial number.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import nbinom

from polyseme_services.runtime.arrays import Floats, Ints

LEVEL = 0.8
_SHAPES = np.geomspace(0.1, 100, 31)


@dataclass(frozen=True)
class SenseDistribution:
    probability: Floats
    """Of two senses or more."""
    mean: Floats
    """At least 1 + probability."""
    shape: float
    """Of the negative binomial: the lower, the more its counts scatter."""

    def interval(self) -> tuple[Floats, Floats]:
        """Both ends are included.

        Counts are whole numbers, so no interval holds exactly 80%, and those that hold at least
        that much hold about 90%. These come as close as they can, and then stretch to the mean,
        if need be, which is no whole number.
        """
        low = self._closest_quantile(np.full_like(self.mean, (1 - LEVEL) / 2)) + 1
        high = self._closest_quantile(self._cdf(low - 1) + LEVEL)
        return np.minimum(low, self.mean), np.maximum(high, self.mean)

    def log_likelihood(self, senses: Ints) -> float:
        """Of the counts above one, which alone depend on the shape."""
        return float(nbinom.logpmf(senses - 2, self.shape, self._success)[senses > 1].sum())

    @property
    def _success(self) -> Floats:
        beyond_two = np.maximum((self.mean - 1) / self.probability - 1, 1e-3)
        return self.shape / (self.shape + beyond_two)

    def _cdf(self, senses: Floats) -> Floats:
        several = self.probability * nbinom.cdf(senses - 2, self.shape, self._success)
        return np.where(senses >= 1, 1 - self.probability + several, 0)

    def _closest_quantile(self, share: Floats) -> Floats:
        """The count, from 0 up, whose cumulative probability is closest to `share`."""
        within_several = np.clip(1 - (1 - share) / self.probability, 0, 0.999)
        above = 2 + nbinom.ppf(within_several, self.shape, self._success)  # ppf(0) is -1.
        return above - (share - self._cdf(above - 1) < self._cdf(above) - share)


def likeliest_shape(probability: Floats, mean: Floats, senses: Ints) -> float:
    return float(
        max(_SHAPES, key=lambda s: SenseDistribution(probability, mean, s).log_likelihood(senses))
    )

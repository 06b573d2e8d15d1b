"""The distribution of a word's number of senses, and its 80% interval.

A word has one sense or, with the predicted probability, two plus a negative binomial number.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import nbinom

from polyseme_services.runtime.arrays import Floats, Ints

_COVERAGE = 0.8
"""The share of the true counts that an interval should hold."""
_SHAPES = np.geomspace(0.1, 100, 31)
"""The shapes of the negative binomial among which a fit chooses."""


@dataclass(frozen=True)
class SenseDistribution:
    """The predicted distribution of the number of senses, for each of n words.

    A word has one sense or, with `probability`, two plus a negative binomial number.

    Attributes:
        probability: The probability of two senses or more, shape (n,).
        mean: The expected number of senses, which is at least 1 + probability, shape (n,).
        shape: The negative binomial's shape parameter. The lower it is, the more the counts
            scatter.
    """

    probability: Floats
    mean: Floats
    shape: float

    def interval(self) -> tuple[Floats, Floats]:
        """Return the lower and upper ends of each word's 80% interval, each shape (n,).

        Both ends are included. Counts are whole numbers, so no interval holds exactly 80%, and
        those that hold at least that much hold about 90%. These come as close as they can. They are
        then stretched if need be to include the mean, which is not a whole number.
        """
        low = self._closest_quantile(np.full_like(self.mean, (1 - _COVERAGE) / 2)) + 1
        high = self._closest_quantile(self._cdf(low - 1) + _COVERAGE)
        return np.minimum(low, self.mean), np.maximum(high, self.mean)

    def log_likelihood(self, senses: Ints) -> float:
        """Sum the negative binomial's log likelihood of the words' true `senses`, shape (n,).

        Words with one sense are left out, since their likelihood does not depend on the shape.
        """
        each = nbinom.logpmf(senses - 2, self.shape, self._success_probability)
        return float(each[senses > 1].sum())

    @property
    def _success_probability(self) -> Floats:
        """The negative binomial's parameter p for each word, as SciPy takes it, shape (n,).

        It is shape / (shape + m), where m is the expected number of senses beyond two, given that
        the word has several.
        """
        beyond_two = np.maximum((self.mean - 1) / self.probability - 1, 1e-3)
        return self.shape / (self.shape + beyond_two)

    def _cdf(self, senses: Floats) -> Floats:
        """Return the probability that each word has at most its entry of `senses`, shape (n,)."""
        several = self.probability * nbinom.cdf(senses - 2, self.shape, self._success_probability)
        return np.where(senses >= 1, 1 - self.probability + several, 0)

    def _closest_quantile(self, share: Floats) -> Floats:
        """Find each word's count, from 0 up, whose cumulative probability is closest to `share`.

        `share` and the result have shape (n,). SciPy's quantile at 0 is −1, which makes the upper
        candidate 1 for a word that reaches the share with one sense.
        """
        within_several = np.clip(1 - (1 - share) / self.probability, 0, 0.999)
        above = 2 + nbinom.ppf(within_several, self.shape, self._success_probability)
        return above - (share - self._cdf(above - 1) < self._cdf(above) - share)


def likeliest_shape(probability: Floats, mean: Floats, senses: Ints) -> float:
    """Fit the negative binomial's shape by maximum likelihood, over a grid of values.

    Args:
        probability: Each word's predicted probability of several senses, shape (n,).
        mean: Its predicted number of senses, shape (n,).
        senses: Its true number of senses, shape (n,).
    """
    candidates = (SenseDistribution(probability, mean, float(shape)) for shape in _SHAPES)
    return max(candidates, key=lambda candidate: candidate.log_likelihood(senses)).shape

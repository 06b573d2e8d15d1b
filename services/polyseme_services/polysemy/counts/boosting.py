"""Gradient-boosted trees that predict a word's number of senses from a table of features."""

from dataclasses import dataclass

import lightgbm
import numpy as np

from polyseme_services.polysemy.counts.distribution import SenseDistribution, likeliest_shape
from polyseme_services.runtime.arrays import Floats, Ints, Mask

SETTINGS = {
    "learning_rate": 0.05,
    "num_leaves": 31,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "extra_trees": True,
    "max_bin": 63,
    "num_iterations": 1000,
    "early_stopping_round": 30,
    "seed": 0,
}
"""LightGBM's settings, which a predictor's manifest records."""
_ONE_THREAD = {"num_threads": 1, "force_col_wise": True, "verbose": -1}
"""Folds are fitted side by side, which is faster than threads within one fit, and repeatable."""
_LEAST_PROBABILITY = 0.005
"""Probabilities stay this far from 0 and 1, since no table of labels justifies certainty."""


@dataclass(frozen=True)
class BoostedTrees:
    """Two sets of LightGBM trees, and the spread of true counts around their predictions.

    Attributes:
        polysemous: Gives the probability that a word has two senses or more.
        further_senses: Gives the expected number of senses beyond the first.
        shape: The negative binomial's shape in `SenseDistribution`, which sets the intervals.
    """

    polysemous: lightgbm.Booster
    further_senses: lightgbm.Booster
    shape: float

    @classmethod
    def fit(cls, table: Floats, senses: Ints, validation: Mask) -> "BoostedTrees":
        """Fit one set of trees with log loss for being polysemous, and one with Poisson loss.

        Args:
            table: The words' features, with NaN where one is undefined, shape (n, features).
            senses: Each word's number of senses, 1 or more, shape (n,).
            validation: Marks the words that are not learned from, shape (n,). They decide when to
                stop adding trees, and the intervals are fitted to them.
        """
        settings = SETTINGS | _ONE_THREAD | {"min_data_in_leaf": np.clip(len(table) // 50, 5, 40)}

        def boost(objective: str, target: Ints | Mask) -> lightgbm.Booster:
            """Train trees for `target` with a LightGBM objective, until validation stops them."""
            learn = lightgbm.Dataset(table[~validation], target[~validation])
            check = lightgbm.Dataset(table[validation], target[validation])
            return lightgbm.train(settings | {"objective": objective}, learn, valid_sets=[check])

        boosters = boost("binary", senses > 1), boost("poisson", senses - 1)
        probability, mean = _probability_and_mean(*boosters, table[validation])
        return cls(*boosters, likeliest_shape(probability, mean, senses[validation]))

    def predict(self, table: Floats) -> Floats:
        """Predict the number of senses of each word in `table`, shape (n, features).

        Returns:
            The probability of several senses, their expected number, and the lower and upper ends
            of its 80% interval, shape (n, 4).
        """
        probability, mean = _probability_and_mean(self.polysemous, self.further_senses, table)
        low, high = SenseDistribution(probability, mean, self.shape).interval()
        return np.column_stack([probability, mean, low, high])


def _probability_and_mean(
    polysemous: lightgbm.Booster, further_senses: lightgbm.Booster, table: Floats
) -> tuple[Floats, Floats]:
    """Predict each word's probability of several senses, and its expected number of senses.

    `table` has shape (n, features), and both results shape (n,). The probability is kept away from
    0 and 1. The two sets of trees are fitted apart, so the mean is raised if need be to 1 +
    probability, the least that the probability allows.
    """
    probability = np.asarray(polysemous.predict(table, num_threads=1))
    further = np.asarray(further_senses.predict(table, num_threads=1))
    probability = probability.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return probability, 1 + np.maximum(further, probability)

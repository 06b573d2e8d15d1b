"""Boosted trees from a table of features to a number of senses."""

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
# The folds run side by side, which is faster than threads within one, and repeatable.
_RUNNING = {"num_threads": 1, "force_col_wise": True, "verbose": -1}
_LEAST_DOUBT = 0.005  # No table of labels justifies certainty.


@dataclass(frozen=True)
class BoostedTrees:
    polysemous: lightgbm.Booster
    further_senses: lightgbm.Booster
    shape: float

    @classmethod
    def fit(cls, table: Floats, senses: Ints, validation: Mask) -> "BoostedTrees":
        """Learn from the rows outside `validation`. Those inside stop it, and set the intervals."""
        settings = SETTINGS | _RUNNING | {"min_data_in_leaf": np.clip(len(table) // 50, 5, 40)}

        def boost(objective: str, target: Ints | Mask) -> lightgbm.Booster:
            learn, check = (
                lightgbm.Dataset(table[rows], target[rows]) for rows in (~validation, validation)
            )
            return lightgbm.train(settings | {"objective": objective}, learn, valid_sets=[check])

        boosters = boost("binary", senses > 1), boost("poisson", senses - 1)
        return cls(
            *boosters, likeliest_shape(*_expect(*boosters, table[validation]), senses[validation])
        )

    def predict(self, table: Floats) -> Floats:
        """Columns: the probability of several senses, their expected number, and its interval."""
        probability, mean = _expect(self.polysemous, self.further_senses, table)
        low, high = SenseDistribution(probability, mean, self.shape).interval()
        return np.column_stack([probability, mean, low, high])


def _expect(
    polysemous: lightgbm.Booster, further_senses: lightgbm.Booster, table: Floats
) -> tuple[Floats, Floats]:
    probability, further = (
        np.asarray(trees.predict(table, num_threads=1)) for trees in (polysemous, further_senses)
    )
    probability = probability.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT)
    return probability, 1 + np.maximum(further, probability)

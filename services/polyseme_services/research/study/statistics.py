"""Scores, and intervals for their differences."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.polysemy.counts.scores import auc, pearson
from polyseme_services.runtime.arrays import Floats, Ints

_RESAMPLES = 1_000


def scores(predictions: Floats, senses: Ints) -> dict[str, float]:
    """`predictions` start with the probability of several senses, and their expected number."""
    area = auc(predictions[:, 0], senses > 1)
    return {
        "pearson_r": pearson(predictions[:, 1], senses),
        "auc": np.nan if area is None else area,
    }


def bootstrap_gains(
    better: Floats, base: Floats, senses: Ints, families: Sequence[str]
) -> dict[str, float]:
    """Each score's gain over `base`, with a 95% interval from resampling whole word families."""

    def gain(words: Ints) -> Floats:
        high, low = (list(scores(one[words], senses[words]).values()) for one in (better, base))
        return np.subtract(high, low)

    names, family = np.unique(families, return_inverse=True)
    everyone, random = np.arange(len(senses)), np.random.default_rng(0)
    draws = random.multinomial(len(names), np.full(len(names), 1 / len(names)), _RESAMPLES)
    resampled = np.ma.masked_invalid([gain(np.repeat(everyone, times[family])) for times in draws])
    found: dict[str, float] = {}
    for name, value, spread in zip(("r", "auc"), gain(everyone), resampled.T, strict=True):
        low, high = (
            np.quantile(spread.compressed(), [0.025, 0.975]) if spread.count() else [np.nan] * 2
        )
        found |= {f"{name}_gain": value, f"{name}_gain_low": low, f"{name}_gain_high": high}
    return found

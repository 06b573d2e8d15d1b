"""The study's two scores of a predictor, and bootstrap intervals for their differences."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.polysemy.counts.scores import auc, pearson
from polyseme_services.runtime.arrays import Floats, Ints

_RESAMPLES = 1_000


def r_and_auc(predictions: Floats, senses: Ints) -> dict[str, float]:
    """Score predictions by Pearson's r with the true `senses`, and by AUC for having several.

    The first two columns of `predictions`, shape (n, 2 or more), are the probability of several
    senses and their expected number. `senses` has shape (n,). An undefined score is NaN.
    """
    area = auc(predictions[:, 0], senses > 1)
    r = pearson(predictions[:, 1], senses)
    return {"pearson_r": r, "auc": np.nan if area is None else area}


def bootstrap_gains(
    better: Floats, base: Floats, senses: Ints, families: Sequence[str]
) -> dict[str, float]:
    """Measure how much one predictor gains over another in r and AUC, with 95% intervals.

    The intervals come from a paired percentile bootstrap that resamples whole word families, since
    the words of one family share their labels' source. A resample in which a score is undefined is
    left out for that score.

    Args:
        better: The predictions whose gain is measured, as `r_and_auc` takes them, shape
            (n, 2 or more).
        base: The predictions that they are compared with, for the same words.
        senses: Each word's true number of senses, shape (n,).
        families: The name of each word's family.

    Returns:
        `r_gain` and `auc_gain`, each also with the suffixes `_low` and `_high` for its interval.
    """

    def gain(words: Ints) -> Floats:
        """Return r and AUC of `better` less those of `base`, on the words at these indices."""
        new, old = (r_and_auc(one[words], senses[words]) for one in (better, base))
        return np.subtract(list(new.values()), list(old.values()))

    names, family = np.unique(families, return_inverse=True)
    everyone, random = np.arange(len(senses)), np.random.default_rng(0)
    draws = random.multinomial(len(names), np.full(len(names), 1 / len(names)), _RESAMPLES)
    resampled = np.ma.masked_invalid([gain(np.repeat(everyone, times[family])) for times in draws])
    found: dict[str, float] = {}
    for name, value, spread in zip(("r", "auc"), gain(everyone), resampled.T, strict=True):
        defined = spread.compressed()
        low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else [np.nan] * 2
        found |= {f"{name}_gain": value, f"{name}_gain_low": low, f"{name}_gain_high": high}
    return found

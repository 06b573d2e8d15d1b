"""Scores on the held-out word families, for the predictor and its baselines."""

from typing import Any

import numpy as np
from scipy.stats import mannwhitneyu

from polyseme_services.polysemy.counts.boosting import BoostedTrees
from polyseme_services.polysemy.counts.crossfit import CrossFitter, validation_fold
from polyseme_services.polysemy.counts.folds import TEST_FOLD
from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints, Mask

_BINS = 10
_LEAST_USEFUL_AUC = 0.6


def evaluate(
    sample: WordFeatures, rows: Ints, labels: Labels, predictions: Floats
) -> list[dict[str, Any]]:
    """`predictions` are those that the model serves for its `rows`, which `sample` describes."""
    senses, folds = labels.senses[rows], labels.folds[rows]
    test = (senses > 0) & (folds == TEST_FOLD)
    train = (senses > 0) & ~test

    def from_table(table: Floats) -> Floats:
        trees = BoostedTrees.fit(
            table[train], senses[train], folds[train] == validation_fold(TEST_FOLD)
        )
        return trees.predict(table[test])

    def group_alone(group: str) -> Floats:
        return from_table(sample.with_features(lambda name: name.startswith(group)).table)

    flat = sample.with_features(lambda name: not name.startswith(("topology/", "similarity/")))
    contenders = {
        "predictor": predictions[test],
        "without topology": CrossFitter(flat, rows, labels)
        .fit(TEST_FOLD)
        .predict(flat.take(test), labels),
        "topology alone": group_alone("topology/"),
        "frequency alone": group_alone("frequency/"),
        "constant": from_table(np.zeros((len(rows), 1))),
    }
    return [
        {"predictor": name, **score_predictions(found, senses[test])}
        for name, found in contenders.items()
    ]


def chance_warning(predictions: Floats, senses: Ints) -> str:
    """A warning if, over all the folds, the labels taught the predictor next to nothing."""
    area = score_predictions(predictions[senses > 0], senses[senses > 0])["auc"]
    if area >= _LEAST_USEFUL_AUC:
        return ""
    return f"The predictor is little better than chance (AUC {area:.2f}). Fit it on more labels."


def score_predictions(predictions: Floats, senses: Ints) -> dict[str, Any]:
    """`predictions` has the columns of `Trees.predict`. An undefined score is None."""
    probability, mean, low, high = predictions.T
    several = senses > 1
    bins = np.minimum(probability * _BINS, _BINS - 1).astype(int)
    return {
        "words": len(senses),
        "pearson_r": None if np.isnan(r := pearson(mean, senses)) else r,
        "auc": auc(probability, several),
        "calibration_error": float(
            np.abs(np.bincount(bins, probability - several)).sum() / len(senses)
        ),
        "coverage": float(((low <= senses) & (senses <= high)).mean()),
    }


def auc(scores: Floats, positive: Mask) -> float | None:
    pairs = positive.sum() * (~positive).sum()
    return float(mannwhitneyu(scores[positive], scores[~positive])[0] / pairs) if pairs else None


def pearson(x: Floats | Ints, y: Floats | Ints) -> float:
    """Over the pairs that are known. NaN where it is undefined."""
    known = np.isfinite(x) & np.isfinite(y)
    if known.sum() < 3 or not (np.ptp(x[known]) and np.ptp(y[known])):
        return np.nan
    return float(np.corrcoef(x[known], y[known])[0, 1])

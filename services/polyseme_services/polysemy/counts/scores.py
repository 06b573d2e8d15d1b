"""Scoring the predictor and its baselines on the held-out word families."""

from typing import Any

import numpy as np
from scipy.stats import pearsonr
from sklearn import metrics

from polyseme_services.polysemy.counts.boosting import BoostedTrees
from polyseme_services.polysemy.counts.crossfit import CrossFitter, validation_fold
from polyseme_services.polysemy.counts.folds import TEST_FOLD
from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.senses.evaluation.calibration import calibration_error

_LEAST_USEFUL_AUC = 0.6
"""A predictor with a lower AUC warns that it is little better than chance."""


def score_with_baselines(
    features: WordFeatures, rows: Ints, labels: Labels, predictions: Floats
) -> list[dict[str, Any]]:
    """Score the predictor on the held-out fold, and fit and score four baselines beside it.

    The baselines are the same learner without topology, and trees on topology alone, on frequency
    alone, and on no features.

    Args:
        features: The features of the model's words in `rows`.
        labels: The numbers of senses and the folds of all the model's words.
        predictions: The predictor's output for those `rows`, shape (n, 4).

    Returns:
        The fields of a `Scores` message for the predictor, and then for each baseline.
    """
    senses, folds = labels.senses[rows], labels.folds[rows]
    test = (senses > 0) & (folds == TEST_FOLD)
    train = (senses > 0) & ~test

    def trees_on(table: Floats) -> Floats:
        """Fit trees on the training words' rows of `table`, and predict the held-out words."""
        validation = folds[train] == validation_fold(TEST_FOLD)
        return BoostedTrees.fit(table[train], senses[train], validation).predict(table[test])

    def group_alone(group: str) -> Floats:
        """Predict the held-out words from only the features whose names start with `group`."""
        return trees_on(features.select_columns(lambda name: name.startswith(group)).table)

    rest = features.select_columns(lambda name: not name.startswith(("topology/", "similarity/")))
    without_topology = CrossFitter(rest, rows, labels).fit(TEST_FOLD)
    contenders = {
        "predictor": predictions[test],
        "without topology": without_topology.predict(rest.take(test), labels),
        "topology alone": group_alone("topology/"),
        "frequency alone": group_alone("frequency/"),
        "constant": trees_on(np.zeros((len(rows), 1))),
    }
    return [
        {"predictor": name, **score_predictions(found, senses[test])}
        for name, found in contenders.items()
    ]


def chance_warning(predictions: Floats, senses: Ints) -> str:
    """Return a warning if the predictor's AUC over all labelled words is near chance, or else "".

    `predictions` is its output, shape (n, 4). `senses` holds the true counts, with 0 for a word
    that has no label, shape (n,).
    """
    area = score_predictions(predictions[senses > 0], senses[senses > 0])["auc"]
    if area >= _LEAST_USEFUL_AUC:
        return ""
    return f"The predictor is little better than chance (AUC {area:.2f}). Fit it on more labels."


def score_predictions(predictions: Floats, senses: Ints) -> dict[str, Any]:
    """Score predicted numbers of senses against the true ones.

    Args:
        predictions: Each word's probability of several senses, their expected number, and the ends
            of its interval, shape (n, 4).
        senses: Each word's true number of senses, shape (n,).

    Returns:
        The number of words, Pearson's r of the expected number, the AUC and the expected
        calibration error of the probability, and the share of true counts within their intervals. A
        score that is undefined is None.
    """
    probability, mean, low, high = predictions.T
    several = senses > 1
    return {
        "words": len(senses),
        "pearson_r": None if np.isnan(r := pearson(mean, senses)) else r,
        "auc": auc(probability, several),
        "calibration_error": calibration_error(probability, several),
        "coverage": float(((low <= senses) & (senses <= high)).mean()),
    }


def auc(scores: Floats, positive: Mask) -> float | None:
    """Compute the area under the ROC curve of `scores` for telling the `positive` items apart.

    Both arrays have shape (n,). The result is None unless both classes occur, and all the scores
    are finite.
    """
    if positive.all() or not positive.any() or not np.isfinite(scores).all():
        return None
    # This is roc_auc_score without its checks of the labels, which would slow the bootstrap.
    return float(metrics.auc(*metrics.roc_curve(positive, scores)[:2]))


def pearson(x: Floats | Ints, y: Floats | Ints) -> float:
    """Compute Pearson's r between two arrays of shape (n,), over the pairs that are both finite.

    The result is NaN if under three such pairs remain, or if either side is constant.
    """
    known = np.isfinite(x) & np.isfinite(y)
    if known.sum() < 3 or not (np.ptp(x[known]) and np.ptp(y[known])):
        return np.nan
    return float(pearsonr(x[known].astype(float), y[known].astype(float)).statistic)

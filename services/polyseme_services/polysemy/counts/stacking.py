"""Features that are themselves learned from labels: ridge regressions, and neighbours' counts.

Trees make little of 300 dense coordinates, so simpler learners go first. The trees must meet their
output as it is for unseen words, so each word's output is learned from folds other than its own.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints

_RIDGE_PENALTY = 3.0
_TABLE_WEIGHT = 0.06
"""Gives a standardised feature the spread of a unit vector's coordinate."""
_LABELLED_NEIGHBOURS = (5, 20)
"""The numbers of nearest labelled words whose labels are averaged."""


@dataclass(frozen=True)
class Scaling:
    """Each feature's mean and standard deviation. The fields' names are keys of a stored file."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, table: Floats) -> "Scaling":
        """Measure each column of `table`, shape (n, features), ignoring NaN.

        A little is added to each standard deviation, so that none is zero.
        """
        known = np.ma.masked_invalid(table)
        return cls(known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + 1e-3)

    def design(self, features: WordFeatures) -> Floats:
        """Build the design matrix of the ridge regressions for n words, shape (n, inputs).

        Its columns are a constant, the word's vector, the `context` inputs, the table's features
        standardised and clipped to ±4, and a flag for each feature that is missing. The last two
        groups are scaled down.
        """
        standard = np.nan_to_num((features.table - self.mean) / self.spread).clip(-4, 4)
        constant, missing = np.ones((len(standard), 1)), 0.1 * np.isnan(features.table)
        parts = [constant, features.vectors, features.context, _TABLE_WEIGHT * standard, missing]
        return np.hstack(parts, dtype=np.float32)


class FoldRidges:
    """Solves ridge regressions on any choice of folds, from one Gram matrix for each fold."""

    def __init__(self, folds: Iterable[tuple[WordFeatures, Ints]], scaling: Scaling) -> None:
        """Compute XᵀX and XᵀY for each fold, where X is its design matrix and Y its targets.

        Each item of `folds` holds the features of one fold's labelled words, and their numbers of
        senses.
        """
        self._moments = []
        for features, senses in folds:
            design, self._vector_columns = scaling.design(features), 1 + features.vectors.shape[1]
            self._moments.append((design.T @ design, design.T @ _ridge_targets(senses)))
        self._solved: dict[frozenset[int], Floats] = {}

    def weights(self, excluded: frozenset[int]) -> Floats:
        """Return the ridge weights that are learned from all folds but the `excluded` ones.

        The shape is (inputs, 6): three targets from the word's vector alone, and then the same
        three from all the inputs. Each choice of folds is solved once, and cached.
        """
        if excluded not in self._solved:
            self._solved[excluded] = self._solve(excluded)
        return self._solved[excluded]

    def _solve(self, excluded: frozenset[int]) -> Floats:
        """Solve (XᵀX + λI) W = XᵀY by Cholesky factors, summed over the folds not `excluded`.

        Returns:
            The weights, shape (inputs, 6). The first three columns use only the constant and the
            word's vector, and are zero elsewhere. The last three use all the inputs.
        """
        included = [moments for fold, moments in enumerate(self._moments) if fold not in excluded]
        gram = sum((gram for gram, _ in included), _RIDGE_PENALTY * np.eye(len(included[0][0])))
        cross = np.array([cross for _, cross in included], np.float64).sum(axis=0)
        factor, lower = cho_factor(gram, check_finite=False)
        # The factor of a leading block is the leading block of the factor.
        block = slice(self._vector_columns)
        vector_alone = np.zeros_like(cross)
        vector_alone[block] = cho_solve((factor[block, block], lower), cross[block])
        return np.hstack([vector_alone, cho_solve((factor, lower), cross)], dtype=np.float32)


def stacked_features(
    features: WordFeatures, scaling: Scaling, weights: Floats, labels: Labels, hidden: Set[int]
) -> Floats:
    """Extend n words' table of features by those that are learned from labels.

    Args:
        scaling: Builds the design matrix, as it did when the `weights` were learned.
        weights: The ridge regressions' weights, shape (inputs, 6).
        labels: The numbers of senses and the folds of all the model's words.
        hidden: The folds whose labels must not be used.

    Returns:
        The table, the six ridge outputs, and the three targets' means over the word's 5 and 20
        nearest labelled neighbours outside the `hidden` folds, shape (n, features + 12).
    """
    senses = np.where(features.neighbours >= 0, labels.senses[features.neighbours], 0)
    visible = (senses > 0) & ~np.isin(labels.folds[features.neighbours], list(hidden))
    targets = _ridge_targets(np.maximum(senses, 1))
    columns = [features.table, scaling.design(features) @ weights]
    for n in _LABELLED_NEIGHBOURS:
        used = (visible & (visible.cumsum(axis=1) <= n))[..., None]
        with np.errstate(invalid="ignore"):  # NaN for a word with no such neighbour.
            columns.append((targets * used).sum(axis=1) / used.sum(axis=1))
    return np.hstack(columns, dtype=np.float32)


def _ridge_targets(senses: Ints) -> Floats:
    """Turn numbers of senses into three regression targets, along a new last axis.

    They are whether the number exceeds 1, its logarithm, and its square root.
    """
    counts = senses.astype(np.float32)
    return np.stack([counts > 1, np.log(counts), np.sqrt(counts)], axis=-1)

"""Features that are themselves learned from labels: ridge regressions, and neighbours' counts.

Trees make little of 300 dense coordinates, so simpler learners go first. The trees must meet their
output as it is for unseen words, so each word's comes from folds other than its own.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints

_PENALTY = 3.0
_TABLE_WEIGHT = 0.06  # A standardised feature gets the spread of a unit vector's coordinate.
_LABELLED_NEIGHBOURS = (5, 20)


@dataclass(frozen=True)
class Scaling:
    """Each feature's mean and standard deviation."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, table: Floats) -> "Scaling":
        known = np.ma.masked_invalid(table)
        return cls(known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + 1e-3)

    def design(self, sample: WordFeatures) -> Floats:
        """The ridge's inputs: a constant and the word's vector first, then everything else."""
        standard = np.nan_to_num((sample.table - self.mean) / self.spread).clip(-4, 4)
        constant = np.ones((len(standard), 1))
        parts = [
            constant,
            sample.vectors,
            sample.context,
            _TABLE_WEIGHT * standard,
            0.1 * np.isnan(sample.table),
        ]
        return np.hstack(parts, dtype=np.float32)


class FoldRidges:
    """Ridge regressions on any choice of folds, from one Gram matrix for each fold."""

    def __init__(self, folds: Iterable[tuple[WordFeatures, Ints]], scaling: Scaling) -> None:
        """`folds` holds each fold's labelled words, and their numbers of senses."""
        self._moments = []
        for sample, senses in folds:
            design, self._vector_columns = scaling.design(sample), 1 + sample.vectors.shape[1]
            self._moments.append((design.T @ design, design.T @ _targets(senses)))
        self._solved: dict[frozenset[int], Floats] = {}

    def weights(self, excluded: frozenset[int]) -> Floats:
        """Of the design, for each target: from the vector alone, and from all inputs."""
        if excluded not in self._solved:
            self._solved[excluded] = self._solve(excluded)
        return self._solved[excluded]

    def _solve(self, excluded: frozenset[int]) -> Floats:
        kept = [moments for fold, moments in enumerate(self._moments) if fold not in excluded]
        gram = sum((gram for gram, _ in kept), _PENALTY * np.eye(len(kept[0][0])))
        cross = np.array([cross for _, cross in kept], np.float64).sum(axis=0)
        factor, lower = cho_factor(gram, check_finite=False)
        # The factor of a leading block is the leading block of the factor.
        block = slice(self._vector_columns)
        alone = np.zeros_like(cross)
        alone[block] = cho_solve((factor[block, block], lower), cross[block])
        return np.hstack([alone, cho_solve((factor, lower), cross)], dtype=np.float32)


def stacked_features(
    sample: WordFeatures, scaling: Scaling, weights: Floats, labels: Labels, hidden: Collection[int]
) -> Floats:
    """The table, the ridges' outputs, and the labels of neighbours outside the `hidden` folds."""
    senses = np.where(sample.near >= 0, labels.senses[sample.near], 0)
    visible = (senses > 0) & ~np.isin(labels.folds[sample.near], list(hidden))
    targets = _targets(np.maximum(senses, 1))
    columns = [sample.table, scaling.design(sample) @ weights]
    for n in _LABELLED_NEIGHBOURS:
        used = (visible & (visible.cumsum(axis=1) <= n))[..., None]
        with np.errstate(invalid="ignore"):  # NaN for a word with no such neighbour.
            columns.append((targets * used).sum(axis=1) / used.sum(axis=1))
    return np.hstack(columns, dtype=np.float32)


def _targets(senses: Ints) -> Floats:
    counts = senses.astype(np.float32)
    return np.stack([counts > 1, np.log(counts), np.sqrt(counts)], axis=-1)

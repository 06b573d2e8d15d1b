"""How well clusters agree with classes, as the scorers of SemEval-2010 Task 14 measure it."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import entropy
from scipy.stats.contingency import crosstab

from polyseme_services.runtime.arrays import Ints


def v_measure(classes: Sequence[object], clusters: Sequence[object]) -> float:
    """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007)."""
    table = crosstab(classes, clusters).count
    apart = entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))
    return float(2 * (apart - entropy(table.ravel())) / apart) if apart else 1.0


def paired_f(classes: Sequence[object], clusters: Sequence[object]) -> float:
    """The F-score of the pairs within clusters, against the pairs within classes."""
    table = crosstab(classes, clusters).count
    sizes = np.concatenate([table.sum(axis=0), table.sum(axis=1)])
    # A cluster of one counts as a pair, which is right only if its class is as lonely.
    lonely = (table == 1) & (table.sum(axis=0) == 1) & (table.sum(axis=1, keepdims=True) == 1)
    return float(2 * (_pairs(table) + lonely.sum()) / (_pairs(sizes) + (sizes == 1).sum()))


def _pairs(sizes: Ints) -> int:
    return int((sizes * (sizes - 1) // 2).sum())

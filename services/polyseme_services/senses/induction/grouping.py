"""Grouping a term's uses into senses.

Ward's method cuts the uses into a few small groups. Those are then merged, the most alike first,
until every two that are left probably mean different things.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from polyseme_services.encoders.choice import MULTILINGUAL
from polyseme_services.encoders.loading import DEFAULT, STATIC
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.induction.contexts import Contexts
from polyseme_services.vectors.centred import NO_WORD

_MOST_GROUPS = 8
_USES_IN_GROUP = 7
"""Ward's method makes one group for so many uses, up to the most."""
_FEWEST_USES = 4
_LEAST_SHARE = 0.04
"""A sense has at least this share of a term's sampled uses, and the fewest."""
_CROWDING = 0.8
"""Each of k senses needs log odds of this times log(k − 1), so that a list of them stays short."""
_AGREEMENT = 0.6
"""A compound keeps its uses together if one group has this share of them."""
_OF_CAPITAL = 0.25
"""A capital moves a use this far from the others, times the weight of capitals."""
_NOUNS = 2, 6
"""The dictionary's count of nouns is kept within these. A field may add a meaning to any word."""
_LEAST_GAP = 0.01
"""This is added to the gap between meanings, which sampling can make negative."""


class Weights(NamedTuple):
    """What each side of a use counts for in grouping, and each sign that two groups differ.

    Attributes:
        sides: The lengths of the general topic, the own topic and the partners' direction, beside
            the transformer's unit vector.
        base: The log odds that two groups mean different things, before the rest is added.
        meaning: Multiplies the logarithm of the gap between the transformer's vectors.
        topic: Multiplies the gap between the topics.
        chance: Multiplies one over the root of the smaller group's size, which is about how far
            it may be from the other by chance.
        capitals: Multiplies the difference in their shares of uses with a capital, by which a name
            or a command differs from the ordinary word.
        dictionary: Multiplies the Hellinger distance between the dictionary senses that fit them.
        polysemy: Multiplies the logarithm of one more than the dictionary's number of nouns.
    """

    sides: tuple[float, float, float]
    base: float
    meaning: float
    topic: float
    chance: float
    capitals: float = 0
    dictionary: float = 0
    polysemy: float = 0


WEIGHTS = {
    DEFAULT: Weights((0.3, 0.45, 0.25), -2.65, 0.9, 5, -2, 1.5, 1.3, 1.3),
    MULTILINGUAL: Weights((0, 0.8, 0.15), -0.3, 1.4, 4, -1),
    STATIC: Weights((0, 1, 0.4), -5, 0, 7, -4),
}
"""For each network. The transformers' were chosen on software manuals, and the last by hand."""


class Groups(NamedTuple):
    """A term's uses in groups.

    Attributes:
        labels: Each use's group, counted from 0.
        log_odds: For each two groups, the log odds that they differ in meaning, shape (k, k).
        nearest_miss: The least by which merged groups fell short of the log odds needed, as a
            negative number.
        clarity: For each use, how much nearer it is to its group than to any other.
    """

    labels: Ints
    log_odds: Floats
    nearest_miss: float
    clarity: Floats


def find_groups(uses: Contexts, weights: Weights, may_split: bool = True) -> Groups:
    """Group the uses of a term. Those in one compound stay together."""
    sides = zip((uses.general, uses.topics, uses.partners), weights.sides, strict=True)
    points = np.hstack([uses.meanings, *(length * side for side, length in sides if length)])
    points = np.column_stack([points, np.float32(_OF_CAPITAL * weights.capitals) * uses.is_name])
    products, evidence = points @ points.T, _Evidence(uses, weights)
    labels = ward_groups(products, min(len(points) // _USES_IN_GROUP, _MOST_GROUPS) * may_split)
    labels, miss = evidence.merged(_by_compound(labels, uses.compounds))
    if labels.any():
        labels = _by_compound(_closeness(products, labels).argmax(axis=1), uses.compounds)
        labels, later = evidence.merged(labels)
        miss = max(miss, later)
    closeness = _closeness(products, labels)
    is_own = labels[:, None] == np.arange(closeness.shape[1])
    rivals = np.where(is_own, -np.inf, closeness).max(axis=1) if labels.any() else 0
    return Groups(labels, evidence.of_pairs(labels)[1], miss, closeness[is_own] - rivals)


def ward_groups(products: Floats, count: int) -> Ints:
    """Cut points into up to `count` groups from 0 by Ward's method, given their inner products."""
    if count < 2:
        return np.zeros(len(products), np.intp)
    squares = np.diag(products)
    distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0))
    return fcluster(linkage(squareform(distances, checks=False), "ward"), count, "maxclust") - 1


def gaps(products: Floats, labels: Ints) -> Floats:
    """Return one less the cosine between the true means of each two groups, shape (k, k).

    A mean's length is estimated from the products of different points, since that of a small
    sample's own mean would be too great.
    """
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    sums, sizes = members.T @ products @ members, members.sum(axis=0)
    within = (np.diag(sums) - np.diag(products) @ members) / np.maximum(sizes * (sizes - 1), 1)
    lengths = sizes * np.sqrt(np.where(sizes > 1, within.clip(0.02), 1))
    return (1 - sums / np.outer(lengths, lengths)).clip(0, 1.1)


class _Evidence:
    """Weighs whether groups of one term's uses differ in meaning."""

    def __init__(self, uses: Contexts, weights: Weights) -> None:
        self._uses, self._weights = uses, weights
        self._meanings, self._topics = uses.bare @ uses.bare.T, uses.topics @ uses.topics.T
        if uses.general.size:
            general = uses.general @ uses.general.T
            self._topics = uses.trust * self._topics + (1 - uses.trust) * general
        options = uses.fits.options if uses.fits else ()
        nouns = len({sense.number for sense, fine in options if fine.part == "NOUN"})
        self._base = weights.base + weights.polysemy * np.log1p(np.clip(nouns, *_NOUNS))

    def of_pairs(self, labels: Ints) -> tuple[Floats, Floats]:
        """Return how unlike each two groups are, and the log odds that they are two senses."""
        weights, sizes = self._weights, np.bincount(labels)
        means = np.eye(len(sizes))[labels].T / sizes[:, None]
        unlike = weights.meaning * np.log(gaps(self._meanings, labels) + _LEAST_GAP)
        unlike += weights.topic * gaps(self._topics, labels)
        if self._uses.fits:
            roots = np.sqrt(means @ self._uses.fits.chances)
            unlike += weights.dictionary * np.sqrt(np.maximum(1 - roots @ roots.T, 0))
        names = means @ self._uses.is_name
        by_capitals = weights.capitals * np.abs(names[:, None] - names)
        by_chance = weights.chance / np.sqrt(np.minimum(sizes[:, None], sizes))
        return unlike, self._base + unlike + by_capitals + by_chance

    def merged(self, labels: Ints) -> tuple[Ints, float]:
        """Merge groups that are too small or too alike. Return the labels, and the nearest miss."""
        fewest, miss = max(_FEWEST_USES, _LEAST_SHARE * len(labels)), -np.inf
        while (labels := np.unique(labels, return_inverse=True)[1]).any():
            (unlike, log_odds), is_small = self.of_pairs(labels), np.bincount(labels) < fewest
            needed = _CROWDING * np.log(len(unlike) - 1)
            may_merge = is_small[:, None] | is_small if is_small.any() else log_odds <= needed
            np.fill_diagonal(may_merge, False)
            if not may_merge.any():
                break
            kept, gone = divmod(np.where(may_merge, unlike, np.inf).argmin(), len(unlike))
            miss = miss if is_small.any() else max(miss, log_odds[kept, gone] - needed)
            labels = np.where(labels == gone, kept, labels)
        return labels, float(miss)


def _closeness(products: Floats, labels: Ints) -> Floats:
    """Return what ranks each point's distance to each group's mean, highest for the nearest."""
    means = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    means /= means.sum(axis=0)
    to_means = products @ means
    return to_means - np.diag(means.T @ to_means) / 2


def _by_compound(labels: Ints, compounds: Ints) -> Ints:
    """Put all the uses in a compound into the group that has most of them (Yarowsky 1993).

    The word before the term has the last say. One such as "new", which any sense has, has none.
    """
    labels = labels.copy()
    for side in compounds.T[::-1]:
        for word in set(side.tolist()) - {NO_WORD}:
            votes = np.bincount(labels[side == word])
            if votes.max() >= _AGREEMENT * votes.sum():
                labels[side == word] = votes.argmax()
    return labels

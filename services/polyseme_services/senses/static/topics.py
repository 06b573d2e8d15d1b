"""Topics: clusters of frequent words, of which a word's vector is a sum (Arora et al. 2018)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from polyseme_services.runtime.arrays import Floats, Ints, even_blocks
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.vectors.centred import top_indices, unit

CLUSTERINGS = 3
"""One clustering cuts some meanings in two, and lumps others together. Several rarely all do."""
_WORDS_IN_A_TOPIC = 20
_TOPICS_OF_A_SMALL_MODEL = 50
_FEWEST_MEMBERS = 3
"""A topic of fewer words than this is not used."""
_K_MEANS_ROUNDS = 10
_NEARBY_POINTS = 60
"""The number of nearest points that are listed for each topic."""
_POINTS_AT_ONCE = 500
_CENTRES_AT_ONCE = 64
"""The number of centres compared with the points at once. Each takes 12 bytes for every point."""


def topic_count(words: int) -> int:
    """Choose the number of topics in one clustering of so many words.

    That is one for every 20 words or, in a small model, one for every 6 up to 50 topics.
    """
    return max(words // _WORDS_IN_A_TOPIC, min(words // 6, _TOPICS_OF_A_SMALL_MODEL), 1)


class Corrections(NamedTuple):
    """The centres of some topics, recomputed without a word's own family.

    For word `words[i]`, topic `topics[i]` has the centre `centres[i]`.
    """

    words: Ints
    topics: Ints
    centres: Floats


class Topics:
    """The clusters of several runs of spherical k-means, which serve as a basis for words."""

    def __init__(self, points: Floats, progress: Progress) -> None:
        """Cluster `points`, the unit directions of the reference words, shape (n, d).

        The topics of all the runs are pooled, and `centres` has shape (topics, d).
        """
        self.points = points
        runs = (_spherical_k_means(points, seed, progress) for seed in range(CLUSTERINGS))
        self._members = vstack(list(tracked(runs, CLUSTERINGS, "finding topics", progress))).tocsr()
        self._sums, self._sizes = self._members @ points, self._members.sum(axis=1)
        self.centres = _topic_centres(self._sums, self._sizes)
        blocks = even_blocks(self.centres, _CENTRES_AT_ONCE)
        self.nearby = np.vstack(list(in_threads(self._nearest_points, blocks)))
        """For each topic, the indices of the points nearest to it, nearest first."""

    def without(self, relatives: csr_array) -> Corrections:
        """Recompute, for each word, the centres of the topics that hold its own family.

        A topic that held those points would explain the word by itself. `relatives` marks each
        word's family among the points, shape (words, n).
        """
        shared = (relatives @ self._members.T).tocoo()
        words, topics = shared.coords
        own = relatives[words].multiply(self._members[topics]) @ self.points
        centres = _topic_centres(self._sums[topics] - own, self._sizes[topics] - shared.data)
        return Corrections(words, topics, centres)

    def _nearest_points(self, centres: Floats) -> Ints:
        """Return the indices of the points nearest to each of `centres` (c, d), nearest first."""
        return top_indices(centres @ self.points.T, _NEARBY_POINTS)


def marks(groups: Ints, count: int) -> csr_array:
    """Build a sparse matrix of shape (count, items) with a 1 where a group holds an item.

    `groups` gives each item's group, from 0 to `count` − 1.
    """
    items = np.arange(len(groups))
    return csr_array((np.ones(len(groups), np.float32), (groups, items)), (count, len(groups)))


def _spherical_k_means(points: Floats, seed: int, progress: Progress) -> csr_array:
    """Cluster unit vectors (n, d) by cosine, in a fixed number of rounds from random points.

    The result is a sparse matrix that marks each cluster's members, shape (clusters, n).
    """
    count = topic_count(len(points))
    centres = points[np.random.default_rng(seed).choice(len(points), count, replace=False)]
    blocks = even_blocks(points, _POINTS_AT_ONCE)

    def nearest_centres(block: Floats) -> Ints:
        """Return the index of the centre with the highest cosine for each point of `block`."""
        return (block @ centres.T).argmax(axis=1)

    for _ in range(_K_MEANS_ROUNDS):
        progress("", 0)
        members = marks(np.concatenate(list(in_threads(nearest_centres, blocks))), count)
        centres = unit(members @ points)
    return members


def _topic_centres(sums: Floats, sizes: Floats) -> Floats:
    """Scale the topics' summed vectors (t, d) to unit length, given their `sizes` (t,).

    A topic of too few words gets zeros, since it is noise more often than a meaning.
    """
    return unit(sums) * (sizes >= _FEWEST_MEMBERS)[:, None]

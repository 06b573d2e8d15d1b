"""Topics: clusters of frequent words, of which a word's vector is a sum (Arora et al. 2018)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.vectors.centred import top_indices, unit

# One clustering cuts some meanings in two, and lumps others together. Several rarely all do.
CLUSTERINGS = 3
_WORDS_IN_A_TOPIC = 20
_TOPICS_OF_A_SMALL_MODEL = 50
_FEWEST_MEMBERS = 3
_ROUNDS = 10
_NEARBY = 60
_POINTS_AT_ONCE = 500
_CENTRES_AT_ONCE = 64  # Each takes 12 bytes for every point.


def topic_count(words: int) -> int:
    """In one clustering."""
    return max(words // _WORDS_IN_A_TOPIC, min(words // 6, _TOPICS_OF_A_SMALL_MODEL), 1)


class Corrections(NamedTuple):
    """For word `words[i]`, topic `topics[i]` has the centre `centres[i]`."""

    words: Ints
    topics: Ints
    centres: Floats


class Topics:
    def __init__(self, points: Floats, progress: Progress) -> None:
        """`points` are the directions of the words that make up the topics."""
        self.points = points
        runs = (_spherical_k_means(points, seed, progress) for seed in range(CLUSTERINGS))
        self._members = vstack(list(tracked(runs, CLUSTERINGS, "finding topics", progress))).tocsr()
        self._sums, self._sizes = self._members @ points, self._members.sum(axis=1)
        self.centres = _centres(self._sums, self._sizes)
        blocks = _blocks(self.centres, _CENTRES_AT_ONCE)
        self.nearby = np.vstack(list(in_threads(self._nearest, blocks)))
        """For each topic, the points nearest to it, nearest first."""

    def without(self, kin: csr_array) -> Corrections:
        """`kin` marks each word's own points. A topic that held them would explain it by itself."""
        shared = (kin @ self._members.T).tocoo()
        words, topics = shared.coords
        own = kin[words].multiply(self._members[topics]) @ self.points
        centres = _centres(self._sums[topics] - own, self._sizes[topics] - shared.data)
        return Corrections(words, topics, centres)

    def _nearest(self, centres: Floats) -> Ints:
        return top_indices(centres @ self.points.T, _NEARBY)


def marks(groups: Ints, count: int) -> csr_array:
    """Which items each of `count` groups has, given each item's group."""
    items = np.arange(len(groups))
    return csr_array((np.ones(len(groups), np.float32), (groups, items)), (count, len(groups)))


def _spherical_k_means(points: Floats, seed: int, progress: Progress) -> csr_array:
    count = topic_count(len(points))
    centres = points[np.random.default_rng(seed).choice(len(points), count, replace=False)]
    blocks = _blocks(points, _POINTS_AT_ONCE)

    def nearest_centres(block: Floats) -> Ints:
        return (block @ centres.T).argmax(axis=1)

    for _ in range(_ROUNDS):
        progress("", 0)
        members = marks(np.concatenate(list(in_threads(nearest_centres, blocks))), count)
        centres = unit(members @ points)
    return members


def _centres(sums: Floats, sizes: Floats) -> Floats:
    """Zero for a topic of too few words, which are noise more often than a meaning."""
    return unit(sums) * (sizes >= _FEWEST_MEMBERS)[:, None]


def _blocks(points: Floats, size: int) -> list[Floats]:
    return np.array_split(points, len(points) // size + 1)

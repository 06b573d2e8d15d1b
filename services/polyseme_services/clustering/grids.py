"""Which settings a search tries: the coarse ones first, and then finer ones around the best."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from polyseme.errors import InvalidArgumentError, MissingDataError, check_choice, check_range
from polyseme.settings import CLUSTERING_ALGORITHMS, PRESETS
from polyseme_services.clustering.algorithms import (
    FIND_OWN_COUNT,
    ClusteringSetting,
    bytes_needed,
    missing_algorithms,
)
from polyseme_services.clustering.trees import LINKAGES

_THESIS_SMALL_COUNTS = (2, 3, 4, 5, 10, 50, 100, 150, 200, 300, 400, 500, 750, 1000, 1500)
THESIS_COUNTS = (*_THESIS_SMALL_COUNTS, *range(2000, 8001, 1000))
"""The numbers of clusters in the thesis's grid (Triki 2021, table 3.6)."""
THESIS_ALGORITHMS = tuple(name for name in CLUSTERING_ALGORITHMS if name != "spectral")
MOST_WORDS_FOR_WARD = 15_000
"""Above this many words, the default algorithm is mini-batch k-means and not Ward's linkage."""
FEWEST_WORDS = 3
"""The silhouette needs two clusters, and more words than clusters."""

_COUNTS_IN_A_ROUND = 6
"""The most numbers of clusters that a finer round tries for one algorithm."""
_LEAST_RELATIVE_STEP = 0.04
"""A finer round skips a number of clusters that is within this share of one already tried."""
_MOST_COUNTS_ALL_TRIED = 30
"""Up to this many numbers of clusters are all tried at once, with no coarse round before."""
_THESIS_NEIGHBOURS = (*range(2, 10), *range(10, 50, 10), *range(50, 251, 50))
"""The sizes of ToMATo's graph in the thesis's grid, where it meets each of `_DENSITIES`."""
_DENSITIES = ("DTM", "logDTM", "KDE", "logKDE")


@dataclass(frozen=True)
class Grid:
    """The algorithms and the numbers of clusters that a search may try on so many `words`.

    The `repr` is hashed into the name of a clustering that is given none, so renaming this class or
    its fields changes those names.
    """

    words: int
    algorithms: Sequence[str]
    asked: Sequence[int]
    """The numbers of clusters that were asked for, ascending. Without any, the search chooses."""
    is_thesis: bool
    noun: str = field(default="words", repr=False)
    """What messages call the things that are clustered."""

    @classmethod
    def checked(
        cls,
        shape: tuple[int, ...],
        memory: tuple[int, int],
        algorithms: Sequence[str] = (),
        counts: Sequence[int] = (),
        preset: str = "",
        noun: str = "words",
    ) -> "Grid":
        """Build the grid that a request asks for, with its defaults, and check that it can run.

        Args:
            shape: The number of words and the number of dimensions.
            memory: The bytes that a task may use if it runs alone, and if among many.
            algorithms: Their names. The default is the preset's, or else Ward's linkage if that
                fits, or else mini-batch k-means.
            counts: The numbers of clusters to try. By default the search chooses.
            preset: "thesis" for the thesis's grid, or else "default" or empty.
            noun: What messages call the things that are clustered.

        Raises:
            InvalidArgumentError: A value is out of range, or an algorithm would not fit in memory.
            MissingDataError: An algorithm's library is not installed.
        """
        words, dimensions = shape
        check_choice("preset", preset or PRESETS[0], PRESETS)
        for name in algorithms:
            check_choice("algorithm", name, CLUSTERING_ALGORITHMS)
        for count in (min(counts), max(counts)) if counts else ():
            check_range("clusters", count, 2, words - 1, f"there are {words} {noun}")
        if preset == "thesis" and not algorithms:
            algorithms = THESIS_ALGORITHMS
        if not algorithms:
            fits = bytes_needed("ward", words, dimensions, 0) <= memory[0]
            algorithms = ["ward" if fits and words <= MOST_WORDS_FOR_WARD else "minibatch"]
        names = list(dict.fromkeys(algorithms))
        grid = cls(words, names, sorted(set(counts)), preset == "thesis", noun)
        grid._check_feasible(dimensions, memory[len(grid.coarse()) > 1])
        return grid

    def counts(self, algorithm: str) -> Sequence[int]:
        """Return all the numbers of clusters that the search may try with `algorithm`.

        Unless some were asked for, they run from 2 to four fifths of the words, as in the thesis.
        An algorithm that builds no tree also stops at the thesis's largest count.
        """
        most = max(4 * self.words // 5, 2)
        return self.asked or range(
            2, 1 + (most if algorithm in LINKAGES else min(most, THESIS_COUNTS[-1]))
        )

    def coarse(self) -> list[ClusteringSetting]:
        """List the settings of the search's first round, for all of its algorithms."""
        return [setting for name in self.algorithms for setting in self._coarse_settings(name)]

    def finer(self, best: ClusteringSetting, tried: Sequence[int]) -> list[ClusteringSetting]:
        """List a few more settings like `best`, with numbers of clusters close to its own.

        They lie between the nearest lower and higher numbers in `tried`. There are none for a
        linkage, or for an algorithm that finds its own number.
        """
        if best.algorithm in (*LINKAGES, *FIND_OWN_COUNT) or best.clusters is None:
            return []
        low = max((count for count in tried if count < best.clusters), default=0)
        high = min((count for count in tried if count > best.clusters), default=self.words)
        between = [
            count
            for count in self.counts(best.algorithm)
            if low < count < high and all(abs(count - n) > _LEAST_RELATIVE_STEP * n for n in tried)
        ]
        return [replace(best, clusters=count) for count in _evenly_spaced(between)]

    def _coarse_settings(self, name: str) -> list[ClusteringSetting]:
        """List the first round's settings for the algorithm `name`.

        A linkage has one, since its tree serves every number of clusters. HDBSCAN and ToMATo vary
        their own options. The others vary the number of clusters, over a selection if there are
        many to try.
        """
        if name in LINKAGES:
            return [ClusteringSetting(name)]
        if name == "hdbscan":
            sizes = [2**n for n in range(1, 7) if 2**n <= max(self.words // 2, 2)]
            samples = [1, *sizes] if self.is_thesis else [1, 4][: len(sizes)]
            return [
                ClusteringSetting(name, None, {"min_cluster_size": size, "min_samples": least})
                for size, least in product(sizes, samples)
            ]
        if name == "tomato":
            near = _THESIS_NEIGHBOURS if self.is_thesis else (2, 3, 5, 10, 20, 50)
            densities = _DENSITIES if self.is_thesis else ("logDTM",)
            wanted = self.asked[0] if len(self.asked) == 1 else None
            return [
                ClusteringSetting(name, wanted, {"density": density, "neighbours": k})
                for density, k in product(densities, near)
                if k < self.words
            ]
        counts = self.counts(name)
        if len(counts) > _MOST_COUNTS_ALL_TRIED:
            counts = (
                _evenly_spaced(counts) if self.asked else [n for n in THESIS_COUNTS if n in counts]
            )
        options = {"batch_size": 100} if self.is_thesis and name == "minibatch" else {}
        return [ClusteringSetting(name, count, options) for count in counts]

    def _check_feasible(self, dimensions: int, memory: int) -> None:
        """Raise an error if one of the grid's algorithms cannot run as asked.

        It may not take the numbers of clusters given, may lack its library, or may need over
        `memory` bytes for vectors of so many `dimensions`.
        """
        if self.asked and not self.is_thesis and "hdbscan" in self.algorithms:
            raise InvalidArgumentError("hdbscan finds its own number of clusters. Drop `clusters`.")
        if len(self.asked) > 1 and not self.is_thesis and "tomato" in self.algorithms:
            raise InvalidArgumentError("For tomato, give one number in `clusters`, or none.")
        if missing := missing_algorithms(self.algorithms):
            raise MissingDataError(
                f"{' '.join(missing.values())} Or else choose another `algorithm`, such as kmeans."
            )
        for name in self.algorithms:
            needed = bytes_needed(name, self.words, dimensions, self.counts(name)[-1])
            if needed > memory:
                other = "" if name == "minibatch" else ', or pass `algorithm="minibatch"`'
                raise InvalidArgumentError(
                    f"{name} needs about {needed / 1e9:.1f} GB for {self.words:,} {self.noun}, "
                    f"and a task has {memory / 1e9:.1f} GB. Take fewer {self.noun}{other}."
                )


def _evenly_spaced(counts: Sequence[int]) -> list[int]:
    """Pick up to `_COUNTS_IN_A_ROUND` of `counts` at even steps, including the first and last."""
    places = np.linspace(0, len(counts) - 1, min(len(counts), _COUNTS_IN_A_ROUND))
    return [counts[round(place)] for place in places]

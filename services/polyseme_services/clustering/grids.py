"""Which settings a search tries: the coarse ones first, and then finer ones around the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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

THESIS_COUNTS = (
    2,
    3,
    4,
    5,
    10,
    50,
    100,
    150,
    200,
    300,
    400,
    500,
    750,
    1000,
    1500,
    *range(2000, 8001, 1000),
)
THESIS_ALGORITHMS = tuple(name for name in CLUSTERING_ALGORITHMS if name != "spectral")
MOST_WORDS_FOR_WARD = 15_000
FEWEST_WORDS = 3

_COUNTS_IN_A_ROUND = 6
_CLOSE_ENOUGH = 0.04  # Counts that differ by less than this share are not both tried.
_MOST_COUNTS_UNSEARCHED = 30
_THESIS_NEIGHBOURS = (*range(2, 10), *range(10, 50, 10), *range(50, 251, 50))
_DENSITIES = ("DTM", "logDTM", "KDE", "logKDE")


@dataclass(frozen=True)
class Grid:
    words: int
    algorithms: Sequence[str]
    asked: Sequence[int]
    """Numbers of clusters, ascending. Without any, the search chooses."""
    is_thesis: bool

    @classmethod
    def checked(
        cls,
        shape: tuple[int, ...],
        memory: tuple[int, int],
        algorithms: Sequence[str] = (),
        counts: Sequence[int] = (),
        preset: str = "",
    ) -> "Grid":
        """For points of this `shape`. `memory` is that of a lone task, and of one among many."""
        words, dimensions = shape
        check_choice("preset", preset or PRESETS[0], PRESETS)
        for name in algorithms:
            check_choice("algorithm", name, CLUSTERING_ALGORITHMS)
        for count in (min(counts), max(counts)) if counts else ():
            check_range("clusters", count, 2, words - 1, f"there are {words} words")
        if preset == "thesis" and not algorithms:
            algorithms = THESIS_ALGORITHMS
        if not algorithms:
            fits = bytes_needed("ward", words, dimensions, 0) <= memory[0]
            algorithms = ["ward" if fits and words <= MOST_WORDS_FOR_WARD else "minibatch"]
        grid = cls(words, list(dict.fromkeys(algorithms)), sorted(set(counts)), preset == "thesis")
        grid._check(dimensions, memory[len(grid.coarse()) > 1])
        return grid

    def counts(self, algorithm: str) -> Sequence[int]:
        """All that the search may try. As in the thesis, up to four fifths of the words."""
        most = max(4 * self.words // 5, 2)
        return self.asked or range(
            2, 1 + (most if algorithm in LINKAGES else min(most, THESIS_COUNTS[-1]))
        )

    def coarse(self) -> list[ClusteringSetting]:
        """A linkage is one setting, since its tree serves every count."""
        return [setting for name in self.algorithms for setting in self._coarse(name)]

    def finer(self, best: ClusteringSetting, tried: Sequence[int]) -> list[ClusteringSetting]:
        """Counts between the best one's two neighbours among those `tried`."""
        if best.algorithm in (*LINKAGES, *FIND_OWN_COUNT) or best.clusters is None:
            return []
        low = max((count for count in tried if count < best.clusters), default=0)
        high = min((count for count in tried if count > best.clusters), default=self.words)
        between = [
            count
            for count in self.counts(best.algorithm)
            if low < count < high and all(abs(count - n) > _CLOSE_ENOUGH * n for n in tried)
        ]
        return [replace(best, clusters=count) for count in _spread(between)]

    def _coarse(self, name: str) -> list[ClusteringSetting]:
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
        if len(counts) > _MOST_COUNTS_UNSEARCHED:
            counts = _spread(counts) if self.asked else [n for n in THESIS_COUNTS if n in counts]
        options = {"batch_size": 100} if self.is_thesis and name == "minibatch" else {}
        return [ClusteringSetting(name, count, options) for count in counts]

    def _check(self, dimensions: int, memory: int) -> None:
        if self.asked and not self.is_thesis and "hdbscan" in self.algorithms:
            raise InvalidArgumentError("hdbscan finds its own number of clusters. Give none (-k).")
        if len(self.asked) > 1 and not self.is_thesis and "tomato" in self.algorithms:
            raise InvalidArgumentError("tomato takes one number of clusters (-k), or none.")
        if missing := missing_algorithms(self.algorithms):
            raise MissingDataError(
                f"{' '.join(missing.values())} Or else name other algorithms, such as kmeans."
            )
        for name in self.algorithms:
            needed = bytes_needed(name, self.words, dimensions, self.counts(name)[-1])
            if needed > memory:
                other = "" if name == "minibatch" else "Use minibatch, or "
                raise InvalidArgumentError(
                    f"{name} needs about {needed / 1e9:.1f} GB for {self.words:,} words, and a "
                    f"task has {memory / 1e9:.1f} GB. {f'{other}take fewer words.'.capitalize()}"
                )


def _spread(counts: Sequence[int]) -> list[int]:
    places = np.linspace(0, len(counts) - 1, min(len(counts), _COUNTS_IN_A_ROUND))
    return [counts[round(place)] for place in places]

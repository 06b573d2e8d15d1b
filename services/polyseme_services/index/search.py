"""Nearest neighbours by cosine similarity: exactly, or with ScaNN (Guo et al. 2020)."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import numpy as np

from polyseme_services.index.vectors import Vectors
from polyseme_services.runtime.arrays import Floats, Ints

MOST_WORDS_WITHOUT_INDEX = 50_000
_MOST_APPROXIMATE_NEIGHBOURS = 2_500
_SCORES_AT_ONCE = 1 << 24
# With fewer candidates or leaves, recall at 250 neighbours falls below 0.98 on GloVe-like vectors.
_CANDIDATES = 8


class Search(Protocol):
    name: str

    def nearest(self, queries: Floats, k: int) -> Ints:
        """For unit `queries` of shape (q, d), the rows of the k nearest words, nearest first."""


class ExactSearch:
    name = "exact"

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors

    def nearest(self, queries: Floats, k: int) -> Ints:
        found = np.empty((len(queries), k), np.intp)
        step = max(_SCORES_AT_ONCE // len(self._vectors), 1)
        for start in range(0, len(queries), step):
            similarities = queries[start : start + step] @ self._vectors.matrix.T
            similarities /= self._vectors.lengths
            for query, scores in enumerate(similarities, start):
                close = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
                found[query] = close[np.argsort(-scores[close], kind="stable")[:k]]
        return found


class ScannSearch:
    name = "scann"

    def __init__(self, folder: Path, vectors: Vectors) -> None:
        from scann import scann_ops_pybind

        self._searcher = scann_ops_pybind.load_searcher(str(folder))
        self._exact = ExactSearch(vectors)

    def nearest(self, queries: Floats, k: int) -> Ints:
        if k > _MOST_APPROXIMATE_NEIGHBOURS or not len(queries):
            return self._exact.nearest(queries, k)
        rows, scores = self._searcher.search_batched(queries, k, _CANDIDATES * k + 200)
        found: Ints = rows.astype(np.intp)
        # ScaNN pads with NaN where the leaves that it searched hold fewer than k words.
        short = np.isnan(scores).any(axis=1)
        found[short] = self._exact.nearest(queries[short], k)
        return found


def scann_available() -> bool:
    return find_spec("scann") is not None


def build_scann_index(folder: Path, vectors: Vectors) -> None:
    from scann import scann_ops_pybind

    leaves = round(math.sqrt(len(vectors)))
    searcher = (
        scann_ops_pybind.builder(vectors.unit(slice(None)), 10, "dot_product")
        .tree(leaves, max(leaves // 2, min(leaves, 100)), spherical=True)
        .score_ah(dimensions_per_block=2)
        .reorder(100)
        .build()
    )
    folder.mkdir()
    searcher.serialize(str(folder), relative_path=True)

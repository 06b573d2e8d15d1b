"""Approximate nearest-neighbour search with ScaNN (Guo et al. 2020).

ScaNN only proposes candidates, which the model's own vectors then rank. So the index holds nothing
but quantised codes, and the vectors stay in one memory mapping that processes share.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from polyseme.progress import check_abandoned
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress, core_count
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.search import ExactSearch

MOST_WORDS_WITHOUT_INDEX = 50_000
_MOST_APPROXIMATE_NEIGHBOURS = 2_500
# With fewer candidates or leaves, recall at 250 neighbours falls below 0.98 on GloVe-like vectors.
_CANDIDATES_PER_NEIGHBOUR = 8
# Building takes several copies of the vectors, so a large model is indexed in parts.
_WORDS_IN_A_PART = 125_000
_MOST_PARTS = 8
_QUERIES_AT_ONCE = 32


def scann_available() -> bool:
    """Tell whether ScaNN is installed, without importing it. It has wheels for Linux only."""
    return find_spec("scann") is not None


def build_scann_index(folder: Path, vectors: Vectors, progress: Progress) -> None:
    """Build a ScaNN index of the unit vectors, and save it in `folder`.

    Consecutive rows are split into parts, each with an index in a numbered subfolder. A part of n
    words has √n leaves, and is scored by asymmetric hashing.
    """
    from scann import scann_ops_pybind

    parts = min(math.ceil(len(vectors) / _WORDS_IN_A_PART), _MOST_PARTS)
    for part, rows in enumerate(np.array_split(np.arange(len(vectors)), parts)):
        progress("indexing", part / parts)
        leaves, path = round(math.sqrt(len(rows))), folder / str(part)
        path.mkdir(parents=True)
        (
            scann_ops_pybind.builder(vectors.unit(slice(rows[0], rows[-1] + 1)), 10, "dot_product")
            .tree(leaves, max(leaves // 2, min(leaves, 100)), spherical=True)
            .score_ah(dimensions_per_block=2)
            .build()
            .serialize(str(path), relative_path=True)
        )
        scann_ops_pybind.load_searcher(str(path))  # ScaNN does not report a failed write.


class ScannSearch:
    """Approximate search, in which ScaNN proposes candidates and exact cosines rank them."""

    name = "scann"

    def __init__(self, folder: Path, vectors: Vectors) -> None:
        """Load every part of the index that `build_scann_index` saved for these vectors."""
        from scann import scann_ops_pybind

        parts = sorted(folder.glob("[0-9]")) or [folder]  # Format 1 has a single part, here.
        self._parts = [scann_ops_pybind.load_searcher(str(part)) for part in parts]
        self._offsets = np.cumsum([0, *(part.size() for part in self._parts[:-1])])
        self._vectors, self._exact = vectors, ExactSearch(vectors)

    def nearest(self, queries: Floats, k: int) -> Ints:
        """Return the rows of about the k nearest words to each unit query, nearest first.

        Queries of shape (q, d) give (q, k). A very large k is answered by exact search.
        """
        if k > _MOST_APPROXIMATE_NEIGHBOURS:
            return self._exact.nearest(queries, k)
        found, candidates = np.empty((len(queries), k), np.intp), _CANDIDATES_PER_NEIGHBOUR * k
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            check_abandoned()
            block = queries[start : start + _QUERIES_AT_ONCE]
            for query, rows in enumerate(self._candidates(block, candidates + 200), start):
                found[query] = self._rerank(queries[query], rows, k)
        return found

    def _candidates(self, queries: Floats, count: int) -> list[Ints]:
        """Return for each query the rows of up to `count` words that ScaNN scores highest.

        `queries` has shape (q, d). Every part of the index is searched, and their answers are
        merged by approximate score. The rows come in no particular order.
        """
        each = count // min(len(self._parts), 2)
        # One query waits on memory, so cores share its parts. Jobs give each core its own batch.
        spread = _thread_pool(os.getpid()).map if len(queries) == 1 < len(self._parts) else map
        answers = list(spread(lambda part: part.search_batched(queries, each, each), self._parts))
        rows = np.hstack([r + first for (r, _), first in zip(answers, self._offsets, strict=True)])
        scores = np.hstack([scores for _, scores in answers])
        best = np.argpartition(-scores, count - 1)[:, :count]
        # ScaNN pads with NaN where the leaves that it searched hold too few words.
        return [r[b[~np.isnan(s[b])]] for r, s, b in zip(rows, scores, best, strict=True)]

    def _rerank(self, query: Floats, rows: Ints, k: int) -> Ints:
        """Return the k candidate `rows` with the highest exact cosine to a query, best first.

        `query` is a unit vector of shape (d,). With fewer than k candidates, all words are
        searched.
        """
        if len(rows) < k:
            return self._exact.nearest(query[None], k)[0]
        rows = np.sort(rows)
        scores = (
            np.einsum("ij,j->i", self._vectors.matrix[rows], query) / self._vectors.lengths[rows]
        )
        return rows[np.argsort(-scores, kind="stable")[:k]]


@cache
def _thread_pool(_process: int) -> ThreadPoolExecutor:
    """Return the pool of search threads that belongs to the process with this id.

    The id is only the cache's key: a forked process would inherit a pool without its threads.
    """
    return ThreadPoolExecutor(min(core_count(), _MOST_PARTS))

"""The interface of nearest-neighbour search by cosine similarity, and its exact implementation."""

from typing import Protocol

import numpy as np

from polyseme.progress import check_abandoned
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors

_SCORES_AT_ONCE = 1 << 24


class Search(Protocol):
    """A way to find nearest words. Results report its `name`, "exact" or "scann"."""

    name: str

    def nearest(self, queries: Floats, k: int) -> Ints:
        """Return the rows of the k nearest words to each unit query, nearest first.

        Queries of shape (q, d) give (q, k).
        """


class ExactSearch:
    """Exact search, which compares each query with every word."""

    name = "exact"

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors

    def nearest(self, queries: Floats, k: int) -> Ints:
        """Return the rows of the k words with the highest cosine to each unit query, best first.

        Queries of shape (q, d) give (q, k). Ties go to the earlier row. The queries are taken in
        blocks, which bounds the memory for their similarities.
        """
        found = np.empty((len(queries), k), np.intp)
        step = max(_SCORES_AT_ONCE // len(self._vectors), 1)
        for start in range(0, len(queries), step):
            check_abandoned()
            similarities = queries[start : start + step] @ self._vectors.matrix.T
            similarities /= self._vectors.lengths
            for query, scores in enumerate(similarities, start):
                close = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
                found[query] = close[np.argsort(-scores[close], kind="stable")[:k]]
        return found

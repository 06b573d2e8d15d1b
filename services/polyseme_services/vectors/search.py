"""Nearest neighbours by cosine similarity."""

from typing import Protocol

import numpy as np

from polyseme.progress import check_abandoned
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors

_SCORES_AT_ONCE = 1 << 24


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
            check_abandoned()
            similarities = queries[start : start + step] @ self._vectors.matrix.T
            similarities /= self._vectors.lengths
            for query, scores in enumerate(similarities, start):
                close = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
                found[query] = close[np.argsort(-scores[close], kind="stable")[:k]]
        return found

"""Neighbours, similarity and analogies."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.search import Search


def cosine(vectors: Vectors, first: Ints, second: Ints) -> Floats:
    """The similarity of each pair of rows; the two arrays broadcast."""
    products = np.einsum("...d,...d->...", vectors.unit(first), vectors.unit(second))
    return np.clip(products, -1, 1)


def neighbours(vectors: Vectors, search: Search, rows: Ints, k: int) -> Ints:
    """Each word's k nearest other words, shape (len(rows), k)."""
    found = search.nearest(vectors.unit(rows), k + 1)
    # A duplicate vector can come before the word itself, or push it out.
    others_first = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, others_first[:, :k], axis=1)


def ranks(vectors: Vectors, row: int, others: Ints) -> Ints:
    """Where each of `others` comes among all the word's neighbours; 1 is the nearest."""
    scores = vectors.matrix @ vectors.unit(row) / vectors.lengths
    scores[row] = -np.inf
    return 1 + len(scores) - np.searchsorted(np.sort(scores), scores[others], side="right")


def analogy(vectors: Vectors, search: Search, abc: Sequence[int], k: int) -> tuple[Ints, Floats]:
    """The k words nearest to b − a + c, other than those three, and their similarities."""
    a, b, c = vectors.unit(np.array(abc))
    target = b - a + c
    target /= np.linalg.norm(target) or 1
    [found] = search.nearest(target[None], k + len(set(abc)))
    answers = found[~np.isin(found, abc)][:k]
    return answers, vectors.unit(answers) @ target

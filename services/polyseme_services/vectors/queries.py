"""Queries on word vectors by cosine similarity: neighbours, ranks and analogies."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.search import Search


def cosine(vectors: Vectors, first: Ints, second: Ints) -> Floats:
    """Return the cosine similarity between the words in rows `first` and in rows `second`.

    The two arrays of row numbers broadcast, and the result has their common shape.
    """
    products = np.einsum("...d,...d->...", vectors.unit(first), vectors.unit(second))
    return np.clip(products, -1, 1)


def neighbours(vectors: Vectors, search: Search, rows: Ints, k: int) -> Ints:
    """Return the rows of each word's k nearest other words, nearest first, shape (len(rows), k)."""
    found = search.nearest(vectors.unit(rows), k + 1)
    # A duplicate vector can come before the word itself, or push it out.
    others_first = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, others_first[:, :k], axis=1)


def ranks(vectors: Vectors, row: int, others: Ints) -> Ints:
    """Return the rank of each of `others` among all neighbours of the word in `row`.

    Neighbours are ordered by cosine similarity, and the nearest has rank 1. The word itself comes
    last. The result has the shape of `others`.
    """
    scores = vectors.matrix @ vectors.unit(row) / vectors.lengths
    scores[row] = -np.inf
    return 1 + len(scores) - np.searchsorted(np.sort(scores), scores[others], side="right")


def analogy(vectors: Vectors, search: Search, abc: Sequence[int], k: int) -> tuple[Ints, Floats]:
    """Answer "a is to b as c is to what?" by vector offset (Mikolov et al. 2013).

    `abc` holds the rows of a, b and c.

    Returns:
        The rows of the k words nearest to b − a + c on unit vectors, other than those three, and
        their cosine similarities to that point. Both have shape (k,), best first.
    """
    a, b, c = vectors.unit(np.array(abc))
    target = b - a + c
    target /= np.linalg.norm(target) or 1
    [found] = search.nearest(target[None], k + len(set(abc)))
    answers = found[~np.isin(found, abc)][:k]
    return answers, vectors.unit(answers) @ target

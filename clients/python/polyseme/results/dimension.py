"""Estimates of intrinsic dimension."""

from dataclasses import dataclass

from polyseme.results.base import Result


@dataclass(frozen=True)
class Dimension(Result):
    """The intrinsic dimension of the neighbourhood of a word or a point.

    Attributes:
        word: The word, as the model spells it, or the point's label if it has one.
        estimator: The estimator's name, such as "mle".
        k: The number of neighbours.
        dimension: The estimate.
        search: The search that found the neighbours, "exact" or "scann".
        index: The point's place in its cloud, counted from 0. It is None for a word.
        merged: How many copies, of the word or point and of those neighbours, were left out.
    """

    word: str
    estimator: str
    k: int
    dimension: float
    search: str
    index: int | None
    merged: int = 0


@dataclass(frozen=True)
class GlobalDimension(Result):
    """One intrinsic dimension for a whole set of words or points.

    Attributes:
        estimator: The estimator's name, such as "mle".
        k: The number of neighbours, or None if the estimator takes the cloud as a whole.
        points: How many distinct points the estimate rests on.
        dimension: The estimate, or None if the points leave it undefined.
        merged: How many points were left out as copies of others, exact or but for rounding.
    """

    estimator: str
    k: int | None
    points: int
    dimension: float | None
    merged: int = 0

"""Intrinsic dimension."""

from dataclasses import dataclass

from polyseme.results.base import Result


@dataclass(frozen=True)
class Dimension(Result):
    word: str
    estimator: str
    k: int
    dimension: float
    search: str
    index: int | None


@dataclass(frozen=True)
class GlobalDimension(Result):
    estimator: str
    k: int | None
    """None for an estimator that takes the cloud as a whole."""
    points: int
    """How many distinct points it rests on."""
    dimension: float | None
    """None where the points leave it undefined."""

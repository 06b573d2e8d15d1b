"""Topology and intrinsic dimension. A result is about a `word`, or else a point's `index`."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row


@dataclass(frozen=True)
class Tps(Result):
    word: str
    n: int
    tps: float
    search: str
    index: int | None
    max_death: float
    mean_death: float
    std_death: float
    deaths: tuple[float, ...] = field(repr=False)
    """The degree-0 diagram, whose births are all 0. Empty unless it was asked for."""


@dataclass(frozen=True)
class Gad(Result):
    word: str
    index: int | None
    kind: str
    """boundary, manifold or singular: no bar is longer than the annulus is wide, one, or more."""
    longest: float | None
    second: float | None
    """The two longest bars over the annulus's width. None if it has no width."""
    inner: float
    outer: float
    points: int
    """In the annulus."""
    manifold_dimension: int
    search: str


@dataclass(frozen=True)
class Bar(Result):
    birth: float
    death: float


@dataclass(frozen=True)
class Diagram(Result):
    """Of the directions to a word's neighbours, or of a whole cloud."""

    word: str
    degree: int
    points: int
    bars: tuple[Bar, ...] = field(repr=False)
    """The finite ones, longest first."""
    search: str

    def rows(self) -> list[Row]:
        bars = [*map(vars, self.bars)] or [{"birth": None, "death": None}]
        return [{"of": self.word, "degree": self.degree, **bar} for bar in bars]


@dataclass(frozen=True)
class DiagramDistance(Result):
    first: int
    second: int
    """The places of two diagrams among those that were compared."""
    wasserstein: float
    bottleneck: float


@dataclass(frozen=True)
class PersistenceImage(Result):
    resolution: int
    extent: float
    """Birth and persistence both run from 0 to this."""
    bandwidth: float
    pixels: tuple[float, ...] = field(repr=False)
    """Row by row: birth rises along a row, and persistence from one row to the next."""

"""Measurements of topology, each of which is about a word or else a point of a cloud."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row


@dataclass(frozen=True)
class Tps(Result):
    """The topological polysemy (TPS) of a word or a point.

    Attributes:
        word: The word, as the model spells it, or the point's label if it has one.
        n: The number of neighbours.
        tps: Half the sum of the deaths in the degree-0 diagram of the directions to them.
        search: The search that found the neighbours, "exact" or "scann".
        index: The point's place in its cloud, counted from 0. It is None for a word.
        max_death: The largest of those deaths.
        mean_death: Their mean.
        std_death: Their standard deviation.
        deaths: The n − 1 deaths in ascending order, if `diagram=True` asked for them. The births
            are all 0.
        merged: How many copies, of the word or point and of those neighbours, were left out.
    """

    word: str
    n: int
    tps: float
    search: str
    index: int | None
    max_death: float
    mean_death: float
    std_death: float
    deaths: tuple[float, ...] = field(repr=False)
    merged: int = 0


@dataclass(frozen=True)
class Gad(Result):
    """The class that Geometric Anomaly Detection gives to a word or a point.

    Attributes:
        word: The word, as the model spells it, or the point's label if it has one.
        index: The point's place in its cloud, counted from 0. It is None for a word.
        kind: "boundary" if no bar of the annulus's diagram is longer than the annulus is wide,
            "manifold" if one is, and "singular" if more are.
        longest: The length of the longest bar, divided by the annulus's width, so that the class
            changes at 1. It is None if the annulus has no width.
        second: The same for the second longest bar.
        inner: The annulus's inner radius.
        outer: The annulus's outer radius.
        points: How many points lie in the annulus.
        manifold_dimension: The dimension that was assumed. The bars are of one degree less.
        search: The search that found the neighbours, "exact" or "scann".
        merged: How many copies were left out of the annulus or, by ranks, of all up to its last
            neighbour.
    """

    word: str
    index: int | None
    kind: str
    longest: float | None
    second: float | None
    inner: float
    outer: float
    points: int
    manifold_dimension: int
    search: str
    merged: int = 0


@dataclass(frozen=True)
class Bar(Result):
    """One feature of a persistence diagram, such as a loop.

    Attributes:
        birth: The distance at which the feature appears.
        death: The distance at which it is filled in.
    """

    birth: float
    death: float


@dataclass(frozen=True)
class Diagram(Result):
    """The persistence diagram of the directions to a word's neighbours, or of a whole cloud.

    Attributes:
        word: The word, as the model spells it. It is empty for a cloud.
        degree: The degree of the homology, such as 1 for loops.
        points: How many points the diagram was computed from.
        bars: The finite bars, longest first.
        search: The search that found a word's neighbours, "exact" or "scann".
        merged: How many points were left out as copies of others, exact or but for rounding.
    """

    word: str
    degree: int
    points: int
    bars: tuple[Bar, ...] = field(repr=False)
    search: str
    merged: int = 0

    def rows(self) -> list[Row]:
        """Return a row for each bar, or one without a birth and a death if there are no bars."""
        bars = [*map(vars, self.bars)] or [{"birth": None, "death": None}]
        return [{"of": self.word, "degree": self.degree, **bar} for bar in bars]


@dataclass(frozen=True)
class DiagramDistance(Result):
    """The distances between two persistence diagrams.

    Attributes:
        first: The place of one diagram among those that were compared, counted from 0.
        second: The place of the other.
        wasserstein: Their Wasserstein distance, of the order that was asked for.
        bottleneck: Their bottleneck distance, to within 0.01%.
    """

    first: int
    second: int
    wasserstein: float
    bottleneck: float


@dataclass(frozen=True)
class PersistenceImage(Result):
    """A persistence diagram as a square image.

    Attributes:
        resolution: The number of pixels along each side.
        extent: Where both axes end. Birth and persistence each run from 0 to this.
        bandwidth: The standard deviation of the Gaussian that each bar adds.
        pixels: The values, row by row. Birth rises along a row, and persistence from one row to the
            next.
    """

    resolution: int
    extent: float
    bandwidth: float
    pixels: tuple[float, ...] = field(repr=False)

"""Geometric Anomaly Detection (Stolz, Tanner, Harrington and Nanda 2020).

Around a point of a k-dimensional manifold, an annulus is a sphere: it has one long bar in degree
k − 1. At a boundary it has none, and where sheets meet it has several.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from scipy.spatial.distance import cdist

from polyseme.errors import PolysemeError
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.geometry.space import Space
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.loops import Loops
from polyseme_services.topology.persistence import diagram

KINDS = ("boundary", "manifold", "singular")


@dataclass(frozen=True)
class GadResult:
    kind: str
    longest: float | None
    second: float | None
    """The two longest bars over the annulus's width, if it has one."""
    inner: float
    outer: float
    points: int

    @classmethod
    def from_bars(cls, bars: Floats, inner: float, outer: float, points: int) -> "GadResult":
        width = outer - inner
        second, longest = np.sort(np.append(bars[:, 1] - bars[:, 0], [0, 0]))[-2:].tolist()
        kind = KINDS[(longest > width) + (second > width)]
        if not width:
            return cls(kind, None, None, inner, outer, points)
        return cls(kind, longest / width, second / width, inner, outer, points)


@dataclass(frozen=True)
class RadiusAnnulus:
    inner: float
    outer: float

    def sizes(self, space: Space, rows: Ints) -> Iterator[int]:
        return map(len, space.rows_in_annulus(rows, self.inner, self.outer))

    def classify(self, space: Space, rows: Ints, degrees: Ints) -> Iterator[GadResult]:
        for near, degree in zip(
            space.rows_in_annulus(rows, self.inner, self.outer), degrees, strict=True
        ):
            points = space.points(near)
            bars = diagram(cdist(points, points), degree)
            yield GadResult.from_bars(bars, self.inner, self.outer, len(near))


@dataclass(frozen=True)
class RankAnnulus:
    """From the first to the last, both included. The nearest neighbour is number 1."""

    first: int
    last: int

    def __len__(self) -> int:
        return self.last - self.first + 1

    def sizes(self, _: Space, rows: Ints) -> Iterator[int]:
        return repeat(len(self), len(rows))

    def classify(
        self, space: Space, rows: Ints, degrees: Ints
    ) -> Iterator[GadResult | PolysemeError]:
        for near, degree in zip(space.neighbourhoods(rows, self.last), degrees, strict=True):
            if error := near.shortage_error(self.last):
                yield error
            else:
                annulus = slice(self.first - 1, self.last)
                yield self.classify_bars(near, diagram(near.distances()[annulus, annulus], degree))

    def classify_bars(self, near: Neighbourhood, bars: Floats) -> GadResult:
        inner, outer = near.radii[[self.first - 1, self.last - 1]].tolist()
        return GadResult.from_bars(bars, inner, max(inner, outer), len(self))


THESIS_ANNULI = (
    *(RankAnnulus(first, last) for first in (25, 50) for last in range(250, 1001, 250)),
    *(RankAnnulus(first, last) for first in (100, 150, 200) for last in range(1000, 2001, 250)),
)


def classify_on_surface(near: Neighbourhood, annuli: Sequence[RankAnnulus]) -> list[GadResult]:
    """For manifold dimension 2, of several annuli that share one neighbourhood."""
    loops = Loops(near.distances())
    return [ring.classify_bars(near, loops.bars(ring.first - 1, ring.last)) for ring in annuli]

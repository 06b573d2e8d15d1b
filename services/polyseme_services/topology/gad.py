"""Geometric Anomaly Detection (Stolz, Tanner, Harrington and Nanda 2020).

Around a point of a k-dimensional manifold, an annulus is a sphere: it has one long bar in degree
k − 1. At a boundary it has none, and where sheets meet it has several.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from polyseme.errors import PolysemeError
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.geometry.space import Space
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.loops import Loops
from polyseme_services.topology.persistence import diagram

KINDS = ("boundary", "manifold", "singular")
"""The classes of points, for no long bar, for one, and for several."""


@dataclass(frozen=True)
class GadResult:
    """The class of one point, and the annulus and bars that decided it."""

    kind: str
    """One of `KINDS`."""
    longest: float | None
    second: float | None
    """The lengths of the two longest bars over the annulus's width, or None if that is 0."""
    inner: float
    outer: float
    points: int
    """The number of points in the annulus, whose radii are `inner` and `outer`."""
    merged: int
    """The number of copies of points that were left out."""

    @classmethod
    def from_bars(
        cls, bars: Floats, inner: float, outer: float, points: int, merged: int = 0
    ) -> "GadResult":
        """Classify a point by how many bars of its annulus are longer than that is wide.

        None makes it a boundary point, one a manifold point, and more a singular one (Stolz et al.
        2020). `bars` holds births and deaths, shape (bars, 2). `inner` and `outer` are the
        annulus's radii, `points` is the number of points in it, and `merged` that of their copies.
        """
        width = outer - inner
        second, longest = np.sort(np.append(bars[:, 1] - bars[:, 0], [0, 0]))[-2:].tolist()
        kind = KINDS[(longest > width) + (second > width)]
        if not width:
            return cls(kind, None, None, inner, outer, points, merged)
        return cls(kind, longest / width, second / width, inner, outer, points, merged)


@dataclass(frozen=True)
class RadiusAnnulus:
    """The points whose distance from a centre is from `inner` to `outer`, both included."""

    inner: float
    outer: float

    def sizes(self, space: Space, rows: Ints) -> Iterator[int]:
        """Yield the number of points in the annulus around each point in `rows`."""
        return (len(near) for near, _ in space.rows_in_annulus(rows, self.inner, self.outer))

    def classify(self, space: Space, rows: Ints, degrees: Ints) -> Iterator[GadResult]:
        """Yield the GAD class of each point in `rows`, from the Rips diagram of its annulus.

        `degrees` gives each point's degree of homology, which is its manifold dimension less 1.
        """
        annuli = space.rows_in_annulus(rows, self.inner, self.outer)
        for (near, merged), degree in zip(annuli, degrees, strict=True):
            bars = diagram(space.distances(near), degree)
            yield GadResult.from_bars(bars, self.inner, self.outer, len(near), merged)


@dataclass(frozen=True)
class RankAnnulus:
    """A point's neighbours from rank `first` to rank `last`, both included. The nearest is 1."""

    first: int
    last: int

    def __len__(self) -> int:
        """Return the number of neighbours in the annulus."""
        return self.last - self.first + 1

    def sizes(self, _: Space, rows: Ints) -> Iterator[int]:
        """Yield the number of points in the annulus once for each row, since it never varies."""
        return repeat(len(self), len(rows))

    def classify(
        self, space: Space, rows: Ints, degrees: Ints
    ) -> Iterator[GadResult | PolysemeError]:
        """Yield the GAD class of each point in `rows`, from the Rips diagram of its annulus.

        `degrees` gives each point's degree of homology, which is its manifold dimension less 1. For
        a point with too few neighbours, an error is yielded instead.
        """
        for near, degree in zip(space.neighbourhoods(rows, self.last), degrees, strict=True):
            if error := near.shortage_error(self.last):
                yield error
            else:
                annulus = slice(self.first - 1, self.last)
                yield self.classify_bars(near, diagram(near.distances()[annulus, annulus], degree))

    def classify_bars(self, near: Neighbourhood, bars: Floats) -> GadResult:
        """Classify the centre of `near` from `bars`, the diagram of this annulus around it.

        The annulus's radii are the distances to its first and last neighbours.
        """
        inner, outer = near.radii[[self.first - 1, self.last - 1]].tolist()
        merged = near.nearest(self.last).merged
        return GadResult.from_bars(bars, inner, max(inner, outer), len(self), merged)


THESIS_ANNULI = (
    *(RankAnnulus(first, last) for first in (25, 50) for last in range(250, 1001, 250)),
    *(RankAnnulus(first, last) for first in (100, 150, 200) for last in range(1000, 2001, 250)),
)
"""The 23 annuli of the thesis's features (Triki 2021, section 3.3.2)."""


def classify_on_surface(near: Neighbourhood, annuli: Sequence[RankAnnulus]) -> list[GadResult]:
    """Classify the centre of `near` by GAD once for each annulus, with manifold dimension 2.

    The annuli share one sort of the neighbourhood's edges. `near` must reach the last neighbour of
    each.
    """
    loops = Loops(near.distances())
    return [ring.classify_bars(near, loops.bars(ring.first - 1, ring.last)) for ring in annuli]

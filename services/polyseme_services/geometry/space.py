"""The interface that a model's words, a cloud of points and a distance matrix have in common."""

from collections.abc import Iterator
from typing import Protocol

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats, Ints


class Space(Protocol):
    """A set of points, numbered by row, in which neighbourhoods can be found.

    Copies of a point, exact or but for rounding, count as one. A space names its files and holds
    none of their data, so it can be sent to any worker.
    """

    def __len__(self) -> int:
        """Return the number of points, with their copies."""

    @property
    def size_description(self) -> str:
        """A clause for an error message, such as "the model has 189 words"."""

    @property
    def fewest_neighbours(self) -> int:
        """The fewest neighbours that any point has, as far as that is known without a search."""

    @property
    def search(self) -> str:
        """The name of the neighbour search that is used: "exact" or "scann"."""

    def points(self, rows: Ints) -> Floats:
        """Return the coordinates of the points in `rows`, shape (len(rows), d), if it has any."""

    def distances(self, rows: Ints) -> Floats:
        """Return the distances between the points in `rows`, shape (len(rows), len(rows))."""

    def distinct_rows(self, rows: Ints) -> Ints:
        """Return one row for each different point in `rows`, ascending."""

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        """Yield, for each point in `rows`, up to `size` nearest points that differ from it."""

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[tuple[Ints, int]]:
        """Yield, for each point in `rows`, the rows of the others from `inner` to `outer` away.

        Both radii are included. With the rows comes the number of their copies that were left out.
        """

"""What words and clouds have in common."""

from collections.abc import Iterator
from typing import Protocol

from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.arrays import Floats, Ints


class Space(Protocol):
    """It names its files and holds none of their data, so it can be sent to any worker."""

    def __len__(self) -> int: ...

    @property
    def size_description(self) -> str:
        """Its size, for a message."""

    @property
    def fewest_neighbours(self) -> int:
        """How many neighbours each point has, as far as that is known without a search."""

    @property
    def search(self) -> str:
        """exact or scann."""

    def points(self, rows: Ints) -> Floats: ...

    def neighbourhoods(self, rows: Ints, size: int) -> Iterator[Neighbourhood]:
        """Each point's `size` nearest that differ from it, or as many as there are."""

    def rows_in_annulus(self, rows: Ints, inner: float, outer: float) -> Iterator[Ints]:
        """For each point, the rows of those whose distance from it is within these bounds."""

"""The limits on the degree and the size of persistence diagrams."""

from polyseme.errors import check_range

MAX_DEGREE = 300

_MOST_DEATHS = 2_000_000


def check_deaths(count: int) -> None:
    """Raise `InvalidArgumentError` if a request's diagrams would hold too many points in all."""
    check_range("The number of points in all the diagrams", count, 0, _MOST_DEATHS)

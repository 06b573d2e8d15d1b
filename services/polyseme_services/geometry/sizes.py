"""Checking the numbers of neighbours that a caller asks for."""

from collections.abc import Sequence

from polyseme.errors import MissingDataError, check_range

MAX_NEIGHBOURS = 10_000
MAX_POINTS = 100_000
MAX_COORDINATES = 50_000_000


def checked_sizes(
    field: str, asked: Sequence[int], default: int, least: int, most: int, why: str
) -> list[int]:
    """In ascending order. `why` says where `most` comes from."""
    if most < least:
        raise MissingDataError(f"This needs {least} neighbours besides the word or point: {why}.")
    for size in asked:
        reason = why if most < MAX_NEIGHBOURS else ""
        check_range(field, size, least, min(most, MAX_NEIGHBOURS), reason)
    return sorted(set(asked)) or [min(default, most)]

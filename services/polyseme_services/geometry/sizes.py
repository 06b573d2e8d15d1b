"""The limit on neighbourhoods, and the check of a caller's numbers of neighbours."""

from collections.abc import Sequence

from polyseme.errors import MissingDataError, check_range

MAX_NEIGHBOURS = 10_000
"""The most neighbours of one word or point that a request may ask for."""


def checked_sizes(
    field: str, asked: Sequence[int], default: int, least: int, most: int, why: str
) -> list[int]:
    """Check the numbers of neighbours that were asked for, and return them once each, ascending.

    Args:
        field: The name of the parameter, for an error message.
        asked: The caller's numbers. If there are none, the result holds only the default.
        default: The number to use otherwise, which is lowered to `most` if need be.
        least: The fewest neighbours that the measurement works with.
        most: The most neighbours that are available. `MAX_NEIGHBOURS` is a limit too.
        why: A clause that explains `most`, such as "the model has 189 words".

    Raises:
        MissingDataError: Fewer than `least` neighbours are available.
        InvalidArgumentError: A number is out of range.
    """
    if most < least:
        raise MissingDataError(f"Each word or point needs {least} neighbours, but {why}.")
    reason = why if most < MAX_NEIGHBOURS else ""
    for size in asked:
        check_range(field, size, least, min(most, MAX_NEIGHBOURS), reason)
    return sorted(set(asked)) or [min(default, most)]

"""What a table's cell holds: a number, a missing value, or text."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"[-+−]?(\d+(\.\d*|,\d+)?|[.,]\d+)([eE][-+−]?\d+)?")
_LIKE_NUMBER = re.compile(r"[-+−]?[\d.,]*\d\.?([eE][-+−]?\d+)?%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,]\d{3})+(\.\d+)?")
_AMOUNT = re.compile(r"\W{0,2}\d[\d.,'’\s]*+([eE][-+]?\d+)?(\D*|(?<=\s)\S+)")
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf"}


def as_number(cell: str) -> float | None:
    """Read a number with a decimal point or a decimal comma. Return None for any other cell."""
    return float(cell.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(cell) else None


def looks_like_number(cell: str) -> bool:
    """Tell whether a person would call the cell a number, as with 1.5, 2,442,977 or 12%."""
    return bool(_LIKE_NUMBER.fullmatch(cell))


def looks_like_amount(cell: str) -> bool:
    """Tell whether a cell is a number, perhaps with a unit, as with 1.5, 12 mm, $7 or 3 m/s2."""
    return looks_like_number(cell) or bool(_AMOUNT.fullmatch(cell))


def may_have_thousands(cell: str) -> bool:
    """Tell whether a number's comma or point may stand between thousands, as in 1,234."""
    return bool(_THOUSANDS.fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Tell whether a cell is empty, or has a usual mark for no value, such as NA."""
    return cell.lower() in _MISSING


def is_numeric(column: Iterable[str]) -> bool:
    """Tell whether most of a column's cells look like numbers, leaving out the missing ones."""
    return sum(1 if looks_like_number(cell) else -1 for cell in column if not is_missing(cell)) > 0


def counting(start: int, count: int) -> list[str]:
    """Return `count` consecutive numbers from `start`, as the cells that would hold them."""
    return list(map(str, range(start, start + count)))

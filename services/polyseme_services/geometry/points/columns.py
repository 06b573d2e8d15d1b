"""Which columns of a table of points hold coordinates, and which one holds labels."""

import re
from itertools import takewhile

from polyseme.errors import BadFileError, quoted
from polyseme.tables.cells import as_number, is_missing, looks_like_number
from polyseme.tables.delimited import sample_of
from polyseme.tables.headings import CLASS_HEADINGS, ROW_HEADINGS
from polyseme.tables.reader import UserTable

_MOST_NAMING_COLUMNS = 10
_AMOUNT = re.compile(r"\W{0,2}\d*[.,]\d+\D{0,5}")  # Such as 1.5 mm: no number, but no label either.


def choose_columns(table: UserTable, label_column: str) -> tuple[list[int], list[str]]:
    """Return the places of a table's columns of coordinates, and its rows' labels if it has any.

    A column is no coordinate if it holds text, or if it has no fraction and is headed as names or
    labels. Unless `label_column` names one, the labels are the first text, or else the last such
    column.
    """
    headings, places = _headings(table), range(table.width)

    def has_no_fraction(place: int) -> bool:
        """Tell whether the column has only text and whole numbers."""
        cells = (row.cell(place) for row in table.rows)
        return all(cell.lstrip("-").isdigit() or as_number(cell) is None for cell in cells)

    first = takewhile(
        lambda n: headings[n] in ROW_HEADINGS, range(len(headings))[:_MOST_NAMING_COLUMNS]
    )
    headed = sorted(map(headings.index, CLASS_HEADINGS.intersection(headings)))
    names = [*takewhile(has_no_fraction, first), *filter(has_no_fraction, headed)]
    sample = sample_of(table.rows)
    others = [n for n in places if _is_text([row.cell(n) for row in sample])] + names[::-1]
    if label_column:
        others.insert(0, _named_column(table, headings, label_column))
    labels = [row.cell(others[0]) for row in table.rows] if others else []
    return sorted(set(places) - set(others)), labels


def counting(start: int, count: int) -> list[str]:
    """Return `count` consecutive numbers from `start`, as text."""
    return list(map(str, range(start, start + count)))


def _headings(table: UserTable) -> list[str]:
    """Return a heading for each column, or none. R leaves out the one above its rows' names."""
    if len(table.headings) == table.width - 1 > 1:
        is_counted = [row.cells[0] for row in table.rows] == counting(1, len(table.rows))
        is_quoted = all(row.text.startswith('"') and row.text[-1] != '"' for row in table.rows)
        return ["", *table.headings] * (is_counted or is_quoted)
    return table.headings * (len(table.headings) == table.width)


def _is_text(cells: list[str]) -> bool:
    """Tell whether most of a column's values are neither numbers nor amounts."""
    values = [cell for cell in cells if not is_missing(cell)]
    numbers = sum(bool(looks_like_number(cell) or _AMOUNT.fullmatch(cell)) for cell in values)
    return 2 * numbers < len(values)


def _named_column(table: UserTable, headings: list[str], column: str) -> int:
    """Return the place, from 0, of the column with that heading or that number from 1."""
    if column.lower() in headings:
        return headings.index(column.lower())
    if column in counting(1, table.width):
        return int(column) - 1
    raise BadFileError(
        f"{table.name} has no column {quoted(column)}. For `label_column`, give a heading, or a "
        f"number from 1 to {table.width}."
    )

"""Tables with one point a row, as people save them."""

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme.tables.cells import as_number
from polyseme.tables.reader import UserTable
from polyseme_services.geometry.points.columns import counting
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.work import Progress

_CELL_REMEDY = "Remove columns that are not coordinates, and points that lack one."
_FEWEST_COUNTED_ROWS = 5  # In fewer rows, a coordinate may count upwards by chance.


def read_coordinates(table: UserTable, columns: list[int], progress: Progress) -> Floats:
    """Read the numbers in these `columns` of a table, shape (rows, len(columns))."""
    points = np.empty((len(table.rows), len(columns)))
    for place, row in enumerate(table.rows):
        progress("reading", place / len(points))
        if not columns[-1] < len(row.cells) <= table.width:
            problem = f"other lines have {table.width} values, and this one {len(row.cells)}."
            raise table.error(row, f"{problem} {_CELL_REMEDY}")
        if None in (numbers := [as_number(row.cells[column]) for column in columns]):
            column = columns[numbers.index(None)]
            problem = f"{quoted(row.cells[column])} is not a number. {_CELL_REMEDY}"
            raise BadFileError(f"{table.name}, line {row.line}, column {column + 1}: {problem}")
        points[place] = numbers
    _refuse_ambiguity(table, columns)
    return points


def _refuse_ambiguity(table: UserTable, columns: list[int]) -> None:
    """Refuse a table whose coordinates, in these `columns`, can be read in two ways."""
    rows, top, first = table.rows, table.rows[0], columns[0]
    texts = ["".join(map(row.cells.__getitem__, columns)) for row in rows]
    whole = [{*".,eE"}.isdisjoint(text) for text in texts]
    if not table.preamble and top.cells == counting(0, table.width) and not any(whole[1:]):
        problem = "this may be a point, or the columns' numbers. Delete it, or put headings above."
        raise table.error(top, problem)
    counts = [row.cells[first] for row in rows] in (counting(n, len(rows)) for n in (0, 1))
    if counts and len(rows) >= _FEWEST_COUNTED_ROWS and not all(whole):
        raise BadFileError(
            f"{table.name}, column {first + 1}: this may be a coordinate, or the rows' numbers. "
            "Delete it, or write 1.0 for 1 in a CSV file."
        )
    if 2 * len(table.headings) == table.width > 2 and all(whole):
        problem = "commas seem to separate both values and decimals. Save it with semicolons."
        raise table.error(top, problem)
    point, comma = (next((n for n, text in enumerate(texts) if m in text), None) for m in ".,")
    if point is not None and comma is not None:
        problem = f"a number has a comma, and one on line {rows[point].line} a point."
        raise table.error(rows[comma], f"{problem} Use one decimal mark, and none for thousands.")

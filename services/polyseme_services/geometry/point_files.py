"""Files with one point a row: NumPy's .npy, and tables as people save them."""

import re
from itertools import takewhile

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme.tables.cells import as_number
from polyseme.tables.reader import TableKind, UserTable, read_table
from polyseme_services.geometry.sizes import MAX_COORDINATES, MAX_POINTS
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import table_bytes

_ROW_NAMES = re.compile(r"|id|index|no|nr|row|unnamed: [0-9.]+")
_CELL_REMEDY = "Remove columns that are not coordinates, and points that lack one."
_LARGEST = 1e30  # Distances must fit single precision.
_FEWEST_COUNTED_ROWS = 5  # In fewer rows, a coordinate may count upwards by chance.


def read_points(source: Source) -> Floats:
    """Read a point cloud, shape (points, coordinates), from a .npy file or a table."""
    with source.path.open("rb") as file:
        is_array = file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
    points = _read_array(source) if is_array else _read_table(source)
    if (wild := ~(np.abs(points) <= _LARGEST)).any():
        raise source.error(
            f"point {wild.any(axis=1).argmax()}",
            f"coordinates must be finite, and at most {_LARGEST:g}; got {points[wild][0]}.",
        )
    if 0 < np.ptp(points, axis=0).max() < 1 / _LARGEST:
        raise BadFileError(f"{source.name}: the points lie within {1 / _LARGEST:g}. Scale them up.")
    return points


def _read_array(source: Source) -> Floats:
    """Load a .npy file as doubles, once its header shows a matrix of an allowed size."""
    try:
        array = np.load(source.path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise BadFileError(f"{source.name} is not a whole array of numbers ({error}).") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise BadFileError(
            f"{source.name} must hold real numbers, one point a row; "
            f"it holds {array.dtype.name} in the shape {array.shape}."
        )
    _check_shape(source, *array.shape)
    return np.array(array, np.float64)


def _read_table(source: Source) -> Floats:
    """Read a table with one point a row, leaving out any first columns that name the rows."""
    kind = TableKind(comment="# ", most_rows=MAX_POINTS)
    table = read_table(table_bytes(source), source.name, kind)
    if not any(re.search(r"\d", row.text) for row in table.rows):
        raise BadFileError(f"{source.name} has no numbers. Put one point on each line.")
    first, width = _count_name_columns(table), table.width
    _check_shape(source, len(table.rows), width - first)
    points = np.empty((len(table.rows), width - first))
    for point, row in zip(points, table.rows, strict=True):
        if len(row.cells) != width:
            problem = f"other lines have {width} values, and this one {len(row.cells)}."
            raise table.error(row, f"{problem} {_CELL_REMEDY}")
        numbers = list(map(as_number, row.cells[first:]))
        if None in numbers:
            column = first + numbers.index(None)
            problem = f"{quoted(row.cells[column])} is not a number. {_CELL_REMEDY}"
            raise source.error(f"line {row.line}, column {column + 1}", problem)
        point[:] = numbers
    _refuse_ambiguity(table, first)
    return points


def _count_name_columns(table: UserTable) -> int:
    """Count the first columns that hold the rows' names or numbers, as pandas and R write them.

    Such a column has a heading such as "id", or an empty one. R may give it no heading at all.
    """
    if len(table.headings) == table.width - 1 > 1:
        return int([row.cells[0] for row in table.rows] == _counting(1, len(table.rows)))

    def names_rows(column: int) -> bool:
        """Tell whether a column is headed as the rows' names, and has no fraction."""
        return bool(_ROW_NAMES.fullmatch(table.headings[column])) and all(
            row.cell(column).isdigit() or as_number(row.cell(column)) is None for row in table.rows
        )

    columns = range(table.width if len(table.headings) == table.width else 0)
    return len(list(takewhile(names_rows, columns)))


def _refuse_ambiguity(table: UserTable, first: int) -> None:
    """Refuse a table of numbers that can be read in two ways. Its coordinates start at `first`."""
    rows, top = table.rows, table.rows[0]
    whole = [all(cell.lstrip("+-−").isdigit() for cell in row.cells) for row in rows]
    if not table.preamble and top.cells == _counting(0, table.width) and not any(whole[1:]):
        problem = "this may be a point, or the columns' numbers. Delete it, or put headings above."
        raise table.error(top, problem)
    counts = [row.cells[first] for row in rows] in (_counting(n, len(rows)) for n in (0, 1))
    if counts and len(rows) >= _FEWEST_COUNTED_ROWS and not all(whole):
        raise BadFileError(
            f"{table.name}, column {first + 1}: this may be a coordinate, or the rows' numbers. "
            "Delete it, or write 1.0 for 1 in a CSV file."
        )
    if 2 * len(table.headings) == table.width > 2 and all(whole):
        problem = "commas seem to separate both values and decimals. Save it with semicolons."
        raise table.error(top, problem)
    point, comma = (next((r for r in rows if m in "".join(r.cells[first:])), None) for m in ".,")
    if point and comma:
        raise table.error(
            comma,
            f"a number has a comma, and one on line {point.line} a point. Use one decimal "
            "mark, and nothing between the thousands.",
        )


def _counting(start: int, count: int) -> list[str]:
    """Return `count` consecutive numbers from `start`, as text."""
    return list(map(str, range(start, start + count)))


def _check_shape(source: Source, points: int, coordinates: int) -> None:
    """Refuse a file whose numbers of points and of coordinates are outside a cloud's limits."""
    if not 2 <= points <= MAX_POINTS or coordinates < 2 or points * coordinates > MAX_COORDINATES:
        raise BadFileError(
            f"{source.name} has {points:,} points of {coordinates:,} coordinates. A cloud has 2 to "
            f"{MAX_POINTS:,} points, at least 2 coordinates, and up to {MAX_COORDINATES:,} numbers."
        )

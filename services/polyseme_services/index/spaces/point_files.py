"""Files with one point a row: NumPy's .npy, and tables as people save them."""

import re
from itertools import islice

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme.settings import MAX_COORDINATES, MAX_POINTS
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.sources import Source
from polyseme_services.runtime.tables import MOST_HEADING_LINES, Row, read_rows

_NUMBER = re.compile(r"[-+−]?([0-9]+(\.[0-9]*|,[0-9]+)?|[.,][0-9]+)([eE][-+−]?[0-9]+)?")
_AS_PYTHON = str.maketrans(",−", ".-")
_ROW_NAMES = {"", "id", "index", "no", "nr", "row", "unnamed: 0"}
_LARGEST = 1e30  # Distances must fit single precision.
_ROWS_TRIED = 50


def read_points(source: Source) -> Floats:
    with source.path.open("rb") as file:
        is_array = file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
    points = _read_array(source) if is_array else _read_table(source)
    if (wild := ~(np.abs(points) <= _LARGEST)).any():
        raise source.error(
            f"point {wild.any(axis=1).argmax()}",
            f"coordinates must be finite, and at most {_LARGEST:g}; got {points[wild][0]}.",
        )
    return points


def _read_array(source: Source) -> Floats:
    try:
        array = np.load(source.path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise BadFileError(f"{source.name} is no whole array of numbers ({error}).") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise BadFileError(
            f"{source.name} must hold real numbers, one point a row; "
            f"it holds {array.dtype.name} in the shape {array.shape}."
        )
    _check_shape(source, *array.shape)
    return np.array(array, np.float64)


def _read_table(source: Source) -> Floats:
    rows = [_trimmed(row) for row in max(read_rows(source), key=_plausibility)]
    rows = [row for row in rows if any(row.cells)]
    if not any(_NUMBER.search(row.text) for row in rows):
        raise BadFileError(f"{source.name} has no numbers. Put one point on each line.")
    width = len(rows[-1].cells)
    start = next(
        (n for n, row in enumerate(rows[:MOST_HEADING_LINES]) if not _is_heading(row, width)),
        min(MOST_HEADING_LINES, len(rows) - 1),
    )
    header, rows = rows[start - 1].cells if start else [], rows[start:]
    width = len(rows[0].cells)
    first = int(_has_row_names(header, rows))
    for row in rows:
        if len(row.cells) != width:
            problem = f"the lines before have {width} values, and this one {len(row.cells)}."
            raise source.error(f"line {row.line}", problem)
        for column, cell in enumerate(row.cells[first:], first + 1):
            if not _NUMBER.fullmatch(cell):
                problem = f"{quoted(cell)} is not a number. Keep only the coordinates."
                raise source.error(f"line {row.line}, column {column}", problem)
    _check_shape(source, len(rows), width - first)
    _refuse_ambiguity(source, header, rows)
    return np.array(
        [[float(cell.translate(_AS_PYTHON)) for cell in row.cells[first:]] for row in rows]
    )


def _plausibility(rows: list[Row]) -> int:
    cells = (cell for row in islice(reversed(rows), _ROWS_TRIED) for cell in row.filled)
    return sum(1 if _NUMBER.fullmatch(cell) else -1 for cell in cells)


def _trimmed(row: Row) -> Row:
    while row.cells and not row.cells[-1]:
        row.cells.pop()
    return row._replace(cells=[cell.strip('"') for cell in row.cells])


def _is_heading(row: Row, width: int) -> bool:
    """A point with a mistyped coordinate is none."""
    numbers = [bool(_NUMBER.fullmatch(cell)) for cell in row.cells]
    if row.text.startswith("# ") or row.cells == ["", *_column_numbers(width - 1)]:
        return True
    if any(numbers):
        return not numbers[0] and len(numbers) != width
    return not {cell.lower() for cell in row.cells} <= {"nan", "na", "#n/a", "inf", "-inf"}


def _has_row_names(header: list[str], rows: list[Row]) -> bool:
    """As pandas and R write them. R may leave that column without a heading."""
    names = [row.cells[0] for row in rows]
    if len(header) == len(rows[0].cells) - 1 > 1:
        return names == _column_numbers(len(rows) + 1)[1:]
    return (
        len(header) == len(rows[0].cells)
        and header[0].lower() in _ROW_NAMES
        and all(name.isdigit() or not _NUMBER.fullmatch(name) for name in names)
    )


def _refuse_ambiguity(source: Source, header: list[str], rows: list[Row]) -> None:
    def whole(row: Row) -> bool:
        return all(cell.lstrip("+-−").isdigit() for cell in row.cells)

    width, place = len(rows[0].cells), f"line {rows[0].line}"
    if not header and rows[0].cells == _column_numbers(width) and not any(map(whole, rows[1:])):
        raise source.error(
            place,
            "this may be a point, or the columns' numbers. Delete the line, or write 0.0 for 0.",
        )
    if len(header) > 1 and 2 * len(header) == width and all(map(whole, rows)):
        raise source.error(
            place, "commas seem to part both values and decimals. Save it with semicolons."
        )
    marks = [next((row for row in rows if mark in "".join(row.cells)), None) for mark in ".,"]
    if marks[0] and marks[1]:
        raise source.error(
            f"line {marks[1].line}",
            f"a number has a comma, and one on line {marks[0].line} a point. Use one decimal "
            "mark, and nothing between the thousands.",
        )


def _column_numbers(count: int) -> list[str]:
    return list(map(str, range(count)))


def _check_shape(source: Source, points: int, coordinates: int) -> None:
    if not 2 <= points <= MAX_POINTS or coordinates < 2 or points * coordinates > MAX_COORDINATES:
        raise BadFileError(
            f"{source.name} has {points:,} points of {coordinates:,} coordinates. A cloud has 2 to "
            f"{MAX_POINTS:,} points, at least 2 coordinates, and up to {MAX_COORDINATES:,} numbers."
        )

"""Files with one point a row: NumPy's .npy, and tables as people save them."""

import re
from collections import Counter
from itertools import islice, takewhile

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme_services.geometry.sizes import MAX_COORDINATES, MAX_POINTS
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import (
    MOST_HEADING_LINES,
    Row,
    is_filled,
    read_lines,
    separators,
    split_rows,
)

_NUMBER = re.compile(r"[-+−]?([0-9]+(\.[0-9]*|,[0-9]+)?|[.,][0-9]+)([eE][-+−]?[0-9]+)?")
_AS_PYTHON = str.maketrans(",−", ".-")
_ROW_NAMES = re.compile(r"|id|index|no|nr|row|unnamed: [0-9.]+", re.IGNORECASE)
_CELL_REMEDY = "Remove columns that are no coordinates, and points that lack one."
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
    if 0 < np.ptp(points, axis=0).max() < 1 / _LARGEST:
        raise BadFileError(f"{source.name}: the points lie within {1 / _LARGEST:g}. Scale them up.")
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
    rows = _rows(source)
    width = Counter(map(_filled_width, rows[-_ROWS_TRIED:][::-1])).most_common(1)[0][0]
    rows = [row._replace(cells=row.cells[: max(width, _filled_width(row))]) for row in rows]
    start = next(
        (n for n, row in enumerate(rows[:MOST_HEADING_LINES]) if not _is_heading(row, width)),
        min(MOST_HEADING_LINES, len(rows) - 1),
    )
    header, rows = rows[start - 1].cells if start else [], rows[start:]
    width, first = len(rows[0].cells), _name_columns(header, rows)
    _check_shape(source, len(rows), max(width - first, 2))
    points = np.empty((len(rows), width - first))
    for point, row in zip(points, rows, strict=True):
        if len(row.cells) != width:
            problem = f"the lines before have {width} values, and this one {len(row.cells)}."
            raise source.error(f"line {row.line}", problem)
        for column, cell in enumerate(row.cells[first:], first + 1):
            if not _NUMBER.fullmatch(cell):
                problem = f"{quoted(cell)} is not a number. {_CELL_REMEDY}"
                raise source.error(f"line {row.line}, column {column}", problem)
        point[:] = [float(cell.translate(_AS_PYTHON)) for cell in row.cells[first:]]
    _check_shape(source, *points.shape)
    _refuse_ambiguity(source, header, rows, first)
    return points


def _rows(source: Source) -> list[Row]:
    """As split by the separator that makes the most numbers of the last lines."""
    lines = read_lines(source, "CSV")
    filled = list(islice(filter(is_filled, lines), MAX_POINTS + MOST_HEADING_LINES + 1))
    if len(filled) > MAX_POINTS + MOST_HEADING_LINES:
        raise BadFileError(f"{source.name} has over {MAX_POINTS:,} points. Take a sample.")
    if not any(map(_NUMBER.search, filled)):
        raise BadFileError(f"{source.name} has no numbers. Put one point on each line.")
    last = filled[-_ROWS_TRIED:]

    def plausibility(separator: str) -> int:
        cells = (cell for row in split_rows(source, last, separator) for cell in row.filled)
        return sum(1 if _NUMBER.fullmatch(cell) else -1 for cell in cells)

    rows = split_rows(source, lines, max(separators(last), key=plausibility))
    for row in rows:
        row.cells[:] = [cell.strip('"') for cell in row.cells]
    return [row for row in rows if row.filled]


def _filled_width(row: Row) -> int:
    return len(row.cells) - next(n for n, cell in enumerate(reversed(row.cells)) if cell)


def _is_heading(row: Row, width: int) -> bool:
    """A point with a mistyped coordinate is none."""
    numbers = [bool(_NUMBER.fullmatch(cell)) for cell in row.cells[: _filled_width(row)]]
    if row.text.startswith("# ") or row.cells == ["", *_column_numbers(width - 1)]:
        return True
    if any(numbers):
        return not numbers[0] and len(numbers) != width
    return not {cell.lower() for cell in row.filled} <= {"nan", "na", "#n/a", "inf", "-inf"}


def _name_columns(header: list[str], rows: list[Row]) -> int:
    """How many columns name the rows, as in pandas and R. R may give one no heading."""
    if len(header) == len(rows[0].cells) - 1 > 1:
        return int([row.cells[0] for row in rows] == _column_numbers(len(rows) + 1)[1:])

    def names_rows(column: int) -> bool:
        names = (name for row in rows for name in row.cells[column : column + 1])
        return bool(_ROW_NAMES.fullmatch(header[column])) and all(
            name.isdigit() or not _NUMBER.fullmatch(name) for name in names
        )

    columns = range(len(header) if len(header) == len(rows[0].cells) else 0)
    return len(list(takewhile(names_rows, columns)))


def _refuse_ambiguity(source: Source, header: list[str], rows: list[Row], first: int) -> None:
    def whole(row: Row) -> bool:
        return all(cell.lstrip("+-−").isdigit() for cell in row.cells)

    width, place = len(rows[0].cells), f"line {rows[0].line}"
    if not header and rows[0].cells == _column_numbers(width) and not any(map(whole, rows[1:])):
        raise source.error(
            place,
            "this may be a point, or the columns' numbers. Delete the line, or write 0.0 for 0.",
        )
    counting, column = _column_numbers(len(rows) + 1), [row.cells[first] for row in rows]
    if len(rows) > 4 and column in (counting[1:], counting[:-1]) and not all(map(whole, rows)):
        raise source.error(
            f"column {first + 1}",
            "this may be a coordinate, or the rows' numbers. Delete it, or write 1.0 for 1.",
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

"""Reading a table with one point a row: which columns are coordinates, and which one has labels."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme.garbage import collection_paused
from polyseme.settings import MAX_POINTS, check_cloud_shape
from polyseme.tables.cells import as_number, counting, is_missing, looks_like_amount
from polyseme.tables.delimited import MAX_TABLE_BYTES, sample_of
from polyseme.tables.headings import ROW_HEADINGS, heads_labels
from polyseme.tables.reader import TableKind, UserTable, read_table
from polyseme_services.geometry.points.distances import Labelled, as_distances, square_in_table
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.tables import table_bytes

_CELL_REMEDY = "Remove columns that are not coordinates, and points that lack one."
_IF_LABELS = "Remove units, and name a column of labels with `label_column`."
_FEWEST_COUNTED_ROWS = 5  # In fewer rows, a coordinate may count upwards by chance.
_MOST_NAMING_COLUMNS = 10


@collection_paused()
def read_point_table(
    source: Source, read_as: str, label_column: str, progress: Progress
) -> Labelled:
    """Read a table's coordinates or distances, and its rows' labels if it has any.

    Args:
        read_as: "coordinates" keeps a square table from being tried as a distance matrix.
        label_column: The heading or the number of the column of labels, or "" to find one.

    Raises:
        BadFileError: A cell is no number, the table can be read in two ways, or it is too large.
    """
    if len(data := table_bytes(source)) > MAX_TABLE_BYTES:
        problem = f"is over the limit of {MAX_TABLE_BYTES:,} bytes for a table"
        raise BadFileError(f"{source.name} {problem}. Save the points as .npy.")
    table = read_table(data, source.name, TableKind(comment="# ", most_rows=MAX_POINTS))
    if not any(character.isdigit() for row in table.rows for character in row.text):
        raise BadFileError(f"{source.name} has no numbers. Put one point on each line.")
    square = None if read_as == "coordinates" else square_in_table(table, progress)
    if square and as_distances(square[0], source.name) is not None:
        return square
    if has_count := _starts_with_count(table):
        table = replace(table, rows=table.rows[1:])
    columns, labels = _choose_columns(table, label_column)
    if _is_scan(source.name, len(columns), has_count):
        del columns[3:]
    check_cloud_shape(source.name, len(table.rows), len(columns))
    values, names = _read_coordinates(table, columns, progress), list(map(str.lower, labels))
    headings = {table.headings[c]: n for n, c in enumerate(columns) if c < len(table.headings)}
    if len(names) == len(columns) == len(headings) and headings.keys() == set(names):
        values = values[:, [headings[name] for name in names]]  # Distances, in another order.
    return values, labels


def _is_scan(name: str, width: int, has_count: bool) -> bool:
    """Tell whether a file of `width` columns has normals, colours or intensities after x, y and z.

    Open3D's .xyzn and .xyzrgb do, and so does Leica's .pts, whose first line counts the points.
    """
    name = name.lower().removesuffix(".gz")
    is_leica = name.endswith(".pts") and has_count and width in (4, 6, 7)
    return is_leica or (name.endswith((".xyzn", ".xyzrgb")) and width == 6)


def _starts_with_count(table: UserTable) -> bool:
    """Tell whether the first row counts the points below it, and perhaps their coordinates."""
    count, (top, *rows) = str(len(table.rows) - 1), table.rows
    shapes = [count], [count, str(table.width)], [count, str(table.width - 1)]
    is_plain = len(top.cells) != table.width or (
        top.text.split() == [count, "2"] and all("." in row.text for row in rows)
    )
    return bool(rows) and top.cells in shapes and is_plain


def _choose_columns(table: UserTable, label_column: str) -> tuple[list[int], list[str]]:
    """Return the places of a table's columns of coordinates, and its rows' labels if it has any.

    A column is no coordinate if it holds text, or if it has no fraction and is headed as names or
    labels. Unless `label_column` names one, the labels are the first text, or else the last such
    column.
    """
    headings, places = _headings(table), range(table.width)

    def has_no_fraction(place: int) -> bool:
        """Tell whether the column has only text and whole numbers."""
        return all((as_number(row.cell(place)) or 0.0).is_integer() for row in table.rows)

    first = takewhile(
        lambda n: headings[n] in ROW_HEADINGS, range(len(headings))[:_MOST_NAMING_COLUMNS]
    )
    headed = [n for n, name in enumerate(headings) if heads_labels(name)][:_MOST_NAMING_COLUMNS]
    names = [*takewhile(has_no_fraction, first), *filter(has_no_fraction, headed)]
    sample = sample_of(table.rows)
    others = [n for n in places if _is_text([row.cell(n) for row in sample])] + names[::-1]
    if label_column:
        others.insert(0, _named_column(table, headings, label_column))
    labels = [row.cell(others[0]) for row in table.rows] if others else []
    return sorted(set(places) - set(others)), labels


def _headings(table: UserTable) -> list[str]:
    """Return a heading for each column, or none. R leaves out the one above its rows' names."""
    if len(table.headings) == table.width - 1 > 1:
        is_counted = [row.cells[0] for row in table.rows] == counting(1, len(table.rows))
        is_quoted = all(row.text.startswith('"') and row.text[-1] != '"' for row in table.rows)
        return ["", *table.headings] * (is_counted or is_quoted)
    return table.headings * (len(table.headings) == table.width)


def _is_text(cells: list[str]) -> bool:
    """Tell whether most of a column's values are neither numbers nor amounts such as "12 mm"."""
    values = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(looks_like_amount, values)) < len(values)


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


def _read_coordinates(table: UserTable, columns: list[int], progress: Progress) -> Floats:
    """Read the numbers in these `columns` of a table, shape (rows, len(columns))."""
    points = np.empty((len(table.rows), len(columns)))
    for place, row in enumerate(table.rows):
        progress("reading", place / len(points))
        if not columns[-1] < len(row.cells) <= table.width:
            problem = f"other lines have {table.width} values, and this one {len(row.cells)}."
            raise table.error(row, f"{problem} {_CELL_REMEDY}")
        if None in (numbers := [as_number(row.cells[column]) for column in columns]):
            column = columns[numbers.index(None)]
            problem = f"{quoted(row.cells[column])} is not a number. {_CELL_REMEDY} {_IF_LABELS}"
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

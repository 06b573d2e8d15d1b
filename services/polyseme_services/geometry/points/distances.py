"""Recognising a distance matrix, whole or as a triangle, in an array or in a table."""

import numpy as np

from polyseme.errors import BadFileError
from polyseme.settings import check_cloud_shape
from polyseme.tables.cells import as_number, counting, is_missing
from polyseme.tables.delimited import MOST_HEADING_LINES, TableRow
from polyseme.tables.reader import UserTable
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.work import Progress, tracked

AS_COORDINATES = 'If its rows are meant as coordinates, pass `read_as="coordinates"`.'

_ROUNDING = 0.01
"""The share of the longest distance by which rounding may spoil the diagonal or the symmetry."""
_ARITHMETIC_NOISE = 1e-6
"""The share of a distance up to which the last numbers of a triangle's rows are its diagonal."""
_FEWEST_POINTS = 3
_FEWEST_POINTS_IF_LOPSIDED = 4
"""Fewer points have a zero diagonal or a zero triangle by chance."""

Labelled = tuple[Floats, list[str]]
"""A matrix, and a label for each row or else none."""


def as_distances(values: Floats, name: str) -> Floats | None:
    """Return the symmetric distance matrix that finite `values` stand for, or None if none.

    They must be square, zero on the diagonal and nowhere negative, and either symmetric or zero on
    one side of the diagonal.

    Raises:
        BadFileError: The file `name` is too like a distance matrix to be coordinates, but is none.
    """
    count, slack = len(values), _ROUNDING * values.max()
    if values.shape != (count, count) or count < _FEWEST_POINTS or slack <= 0:
        return None
    if max(np.abs(values.diagonal()).max(), -values.min()) > slack:
        return None
    uneven = np.abs(values - values.T)
    if uneven.max() <= slack:
        matrix = (values + values.T) / 2
    elif count < _FEWEST_POINTS_IF_LOPSIDED or np.count_nonzero(values) < count * (count - 1) / 2.5:
        return None
    elif not (np.triu(values, 1).any() and np.tril(values, -1).any()):
        matrix = values + values.T
    elif np.count_nonzero(values) >= count * (count - 1):
        i, j = divmod(uneven.argmax(), count)
        raise BadFileError(
            f"{name} looks like a distance matrix, but has {values[i, j]:g} from point {i} to "
            f"point {j}, and {values[j, i]:g} back. Make it symmetric. {AS_COORDINATES}"
        )
    else:
        return None
    np.fill_diagonal(matrix, 0)
    _refuse_graph(matrix.clip(0, out=matrix), name)
    return matrix


def _refuse_graph(matrix: Floats, name: str) -> None:
    """Refuse a symmetric matrix in which 0 means that there is no edge, and not the same point."""
    first_zeros = matrix.argmin(axis=1)
    differences = np.abs(matrix - matrix[first_zeros]).max(axis=1)
    if differences.max() > matrix.max() / 4:
        point = differences.argmax()
        raise BadFileError(
            f"{name} looks like a distance matrix, but its points {first_zeros[point]} and {point} "
            f"are 0 apart, and differ in their other distances. Give them all. {AS_COORDINATES}"
        )


def square_in_table(table: UserTable, progress: Progress) -> Labelled | None:
    """Read a table that is laid out as a distance matrix is, or return None for any other.

    That is a triangle, or a square with zeros on its diagonal. Headings and row names become
    labels. The result is square, but `as_distances` has yet to judge it.
    """
    rows = table.preamble + table.rows
    count = max(len(rows) - MOST_HEADING_LINES - 1, 2)
    if 2 * sum(len(row.cells) for row in rows) < count * (count - 1):
        return None  # There are too few cells for even a triangle.
    check_cloud_shape(table.name, count, count)
    return _triangle(rows, progress) or _square(table, 0, progress) or _square(table, 1, progress)


def _square(table: UserTable, named: int, progress: Progress) -> Labelled | None:
    """Read a table's last rows as a square with a zero diagonal, after `named` columns of names."""
    count, every = table.width - named, table.preamble + table.rows
    rows, above = every[-count:], every[-count - 1].cells if len(every) > count else []
    has_corner = named and above and as_number(above[0]) is None
    has_heading = has_corner or len(set(filter(str.isdigit, above))) == len(above) == count
    if not _FEWEST_POINTS <= count <= len(table.rows) <= count + bool(has_heading):
        return None
    if any(len(row.cells) > table.width for row in rows):
        return None
    cells = [[row.cell(named + n) for n in range(count)] for row in rows]
    if (values := _numbers(cells, progress)) is None:
        return None
    if np.abs(values.diagonal()).max() > _ROUNDING * values.max():
        return None
    labels = [row.cells[0] for row in rows] if named else above * (len(above) == count)
    return values, labels


def _triangle(every: list[TableRow], progress: Progress) -> Labelled | None:
    """Read rows that each have one number more than the last, or each one fewer, as a triangle."""
    rows = [row for row in every if as_number(row.cells[-1]) is not None]
    if rows and as_number(rows[-1].filled[0]) is None:  # Then a lone number above is a count.
        rows = [row for row in rows if len(row.filled) > 1]
    steps = np.diff([len(row.filled) for row in rows])
    if not len(steps) or abs(steps[-1]) != 1:
        return None
    start = 1 + np.flatnonzero(steps != steps[-1]).max(initial=-1)
    rows, is_lower = rows[start:], steps[-1] == 1
    cells, top = [row.filled for row in rows][:: steps[-1]], every.index(rows[0])
    names = [row[0] for row in cells]
    is_numbered = top > 0 and names in (counting(0, len(names)), counting(1, len(names)))
    named = int(len(cells[0]) == 2 or is_numbered)
    if len(cells[0]) > 2 or len(rows) < _FEWEST_POINTS or top > MOST_HEADING_LINES:
        return None
    if named and any(not name.isdigit() and as_number(name) is not None for name in names):
        return None
    lower = [row[named:][:: steps[-1]] for row in cells]
    noise = _ARITHMETIC_NOISE * (as_number(lower[-1][0]) or 0)
    if lower[0] and any(abs(as_number(row[-1]) or 0) > noise for row in lower):  # No diagonal.
        lone = every[top - 1] if is_lower else every[-1]
        lower, names = [[], *lower], [lone.filled[0], *names]
    if (values := _numbers(lower, progress)) is None:
        return None
    labels = names * (named and len(set(names)) == len(names))
    return (values + values.T)[:: steps[-1], :: steps[-1]], labels[:: steps[-1]]


def _numbers(cells: list[list[str]], progress: Progress) -> Floats | None:
    """Put rows of cells into a square array, or return None if a distance is no number.

    The whole diagonal may be missing, and so may all on one side of it. Those become 0.
    """
    values = np.full((len(cells), len(cells)), np.nan)
    for place, row in enumerate(tracked(cells, len(cells), "reading", progress)):
        numbers = list(map(as_number, row))
        if not all(is_missing(cell) for cell, n in zip(row, numbers, strict=True) if n is None):
            return None
        values[place, : len(row)] = numbers
    missing, below = np.isnan(values), np.tri(len(values), k=-1, dtype=bool)
    parts = missing[below], missing[below.T], missing.diagonal()
    return None if any(part.any() != part.all() for part in parts) else np.where(missing, 0, values)

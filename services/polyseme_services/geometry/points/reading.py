"""Reading a cloud of points, or the matrix of their distances, from any file that may hold one."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from polyseme.errors import BadFileError
from polyseme.settings import MAX_POINTS, check_cloud_shape
from polyseme.tables.delimited import MAX_TABLE_BYTES
from polyseme.tables.reader import TableKind, UserTable, read_table
from polyseme.tables.workbooks import ZIP_SIGNATURE
from polyseme_services.geometry.points.arrays import read_array, read_npz
from polyseme_services.geometry.points.columns import choose_columns, counting
from polyseme_services.geometry.points.distances import Labelled, as_distances, square_in_table
from polyseme_services.geometry.points.scans import read_scan
from polyseme_services.geometry.points.tables import read_coordinates
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.text.tables import table_bytes
from polyseme_services.vectors.files.matrices.reading import is_matrix_file

_LARGEST = 1e30  # Distances must fit single precision.
_POSITIONS_FIRST = (".xyz", ".xyzn", ".xyzrgb", ".pts")
"""In files with these endings, normals or colours follow the three coordinates."""


@dataclass(frozen=True)
class Cloud:
    """A user's points, as they were given."""

    values: Floats
    """Their coordinates, shape (n, d), or else their distances, shape (n, n)."""
    labels: list[str]
    """A label for each point, or none."""
    is_distances: bool


def read_cloud(
    source: Source, read_as: str = "", label_column: str = "", progress: Progress = silent
) -> Cloud:
    """Read points from an array, a table, a mesh or a scan.

    Args:
        source: The file, which may be compressed.
        read_as: "coordinates" or "distances". By default, what looks like distances is.
        label_column: The heading or number of a table's column of labels, if it is not plain.
        progress: Receives the share that has been read.
    """
    if not (found := _read_other(source, progress)):
        found = _read_table(source, read_as, label_column, progress)
    elif label_column:
        raise BadFileError(f"{source.name} is no table. Give `labels`, and drop `label_column`.")
    values, labels = found
    if not any(labels) or labels == counting(0, len(labels)):
        labels = []
    if (wild := ~(np.abs(values) <= _LARGEST)).any():
        problem = f"coordinates must be finite, and at most {_LARGEST:g}; got {values[wild][0]}."
        raise source.error(f"point {wild.any(axis=1).argmax()}", problem)
    if 0 < np.ptp(values, axis=0).max() < 1 / _LARGEST:
        raise BadFileError(f"{source.name}: the points lie within {1 / _LARGEST:g}. Scale them up.")
    if read_as != "coordinates" and (matrix := as_distances(values, source.name)) is not None:
        return Cloud(matrix, labels, True)
    if read_as == "distances":
        raise BadFileError(
            f"{source.name} is no distance matrix. That has 3 points or more, is square, symmetric "
            "and nowhere negative, and has zeros on its diagonal. One triangle of it will do."
        )
    return Cloud(values, labels, False)


def _read_other(source: Source, progress: Progress) -> Labelled | None:
    """Read a file that its first bytes show to be no table, or else return None."""
    with source.open(progress) as stream:
        if stream.peek().startswith(ZIP_SIGNATURE):
            return read_npz(source, progress)
        values = (read_array if is_matrix_file(stream.peek()) else read_scan)(source, stream)
    return None if values is None else (values, [])


@contextmanager
def _without_collections() -> Iterator[None]:
    """Pause the garbage collector, which would pass over a table's rows again and again."""
    resume = gc.enable if gc.isenabled() else lambda: None
    gc.disable()
    try:
        yield
    finally:
        resume()


@_without_collections()
def _read_table(source: Source, read_as: str, label_column: str, progress: Progress) -> Labelled:
    """Read a table's numbers, and its rows' labels if it has any."""
    if len(data := table_bytes(source)) > MAX_TABLE_BYTES:
        problem = f"is over the limit of {MAX_TABLE_BYTES:,} bytes for a table"
        raise BadFileError(f"{source.name} {problem}. Save the points as .npy.")
    table = read_table(data, source.name, TableKind(comment="# ", most_rows=MAX_POINTS))
    if not any(character.isdigit() for row in table.rows for character in row.text):
        raise BadFileError(f"{source.name} has no numbers. Put one point on each line.")
    square = None if read_as == "coordinates" else square_in_table(table, progress)
    if square and as_distances(square[0], source.name) is not None:
        return square
    table = _without_count(table)
    columns, labels = choose_columns(table, label_column)
    if PurePath(source.name.lower().removesuffix(".gz")).suffix in _POSITIONS_FIRST:
        del columns[3:]
    check_cloud_shape(source.name, len(table.rows), len(columns))
    values, names = read_coordinates(table, columns, progress), list(map(str.lower, labels))
    headings = {table.headings[c]: n for n, c in enumerate(columns) if c < len(table.headings)}
    if len(names) == len(columns) == len(headings) and headings.keys() == set(names):
        values = values[:, [headings[name] for name in names]]  # Distances, in another order.
    return values, labels


def _without_count(table: UserTable) -> UserTable:
    """Drop a first line that gives the number of points below it, and perhaps their dimension."""
    count, (top, *rows) = str(len(table.rows) - 1), table.rows
    shapes = [count], [count, str(table.width)], [count, str(table.width - 1)]
    is_plain = len(top.cells) != table.width or (
        top.text.split() == [count, "2"] and all("." in row.text for row in rows)
    )
    return replace(table, rows=rows) if top.cells in shapes and is_plain and rows else table

"""Reading a cloud of points, or the matrix of their distances, from any file that may hold one."""

from dataclasses import dataclass

import numpy as np

from polyseme.errors import BadFileError
from polyseme.settings import check_cloud_shape
from polyseme.tables.cells import counting
from polyseme.tables.workbooks import ZIP_SIGNATURE
from polyseme_services.geometry.points.distances import Labelled, as_distances
from polyseme_services.geometry.points.meshes import read_mesh
from polyseme_services.geometry.points.tables import read_point_table
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.array_files import (
    StoredArray,
    is_array_file,
    listed,
    open_arrays,
)
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.vectors.files.unread_formats import refuse_known_format

_LARGEST = 1e30  # Distances must fit single precision.
_WAY_OUT = "Save the points as .npy, or as a UTF-8 table with one point a row."
_IF_CONDENSED = " If those are condensed distances, give them to SciPy's squareform first."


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
    """Read points from an array, a table, an OFF mesh or a molecule's XYZ file.

    Args:
        source: The file, which may be compressed.
        read_as: "coordinates" or "distances". By default, what looks like distances is.
        label_column: The heading or number of a table's column of labels, or "" to find one.
        progress: Receives the share that has been read.
    """
    if not (found := _read_other(source, progress)):
        found = read_point_table(source, read_as, label_column, progress)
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
    """Read or refuse a file that is no table, or else return None."""
    with source.open(progress) as stream:
        if stream.peek().startswith(ZIP_SIGNATURE) and _is_workbook(source):
            return None
        if is_array_file(stream.peek()):
            with open_arrays(source, stream, progress) as arrays:
                return _from_arrays(source, arrays)
        if (values := read_mesh(source, stream)) is not None:
            return values, []
        refuse_known_format(source, stream.peek(), _WAY_OUT)
    if (
        source.name.lower().removesuffix(".gz").endswith((".obj", ".stl"))
    ):  # They have no signature.
        raise BadFileError(f"{source.name} is an OBJ or STL mesh. {_WAY_OUT}")
    return None


def _is_workbook(source: Source) -> bool:
    """Tell whether a zip file is an .xlsx workbook or a .npz file, and refuse any other."""
    with open_zip(source) as archive:
        names = archive.namelist()
    if not any(name.endswith((".npy", "xl/workbook.xml")) for name in names):
        raise BadFileError(
            f"{source.name} is a zip file, but no .xlsx workbook or .npz file. Unpack it, or "
            "save the points as .npy. A PyTorch file is a pickle, which is never loaded."
        )
    return "xl/workbook.xml" in names


def _from_arrays(source: Source, arrays: list[StoredArray]) -> Labelled:
    """Read the one matrix among a file's `arrays`.

    If just one other array has a string or a whole number for each row, those are the labels.
    """
    matrices = [one for one in arrays if len(one.shape) == 2 and one.kind not in "US"]
    if len(matrices) != 1:
        is_flat = [len(one.shape) for one in arrays] == [1]
        raise BadFileError(
            f"{source.name} must hold one matrix of real numbers, with one point a row; it holds "
            f"{listed(arrays)}.{_IF_CONDENSED * is_flat}"
        )
    [matrix] = matrices
    check_cloud_shape(source.name, *matrix.shape)
    lists = [one for one in arrays if one.shape == matrix.shape[:1] and one.kind in "USiu"]
    items = lists[0].items() if len(lists) == 1 else []
    labels = [one.decode(errors="replace") if type(one) is bytes else str(one) for one in items]
    return matrix.numbers(np.float64), labels

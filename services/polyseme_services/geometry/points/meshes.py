"""Reading the vertices of an OFF mesh, or the atoms of a molecule's XYZ file, as points.

Both formats are text, with a header that counts the points. Faces and colours are passed over.
"""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain, islice

import numpy as np

from polyseme.errors import BadFileError
from polyseme.settings import check_cloud_shape
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source
from polyseme_services.vectors.files.unread_formats import OFF_START

_XYZ_START = rb"(\xef\xbb\xbf)?\d+[ \t\r]*\n[^\n]*\n[ \t]*[A-Z][a-z]?([ \t]+-?\d*+\.\d\S*){3}\s"


def read_mesh(source: Source, file: BufferedReader) -> Floats | None:
    """Read the points (n, d) of the OFF or XYZ file that `file` opens, or None if it is neither.

    Raises:
        BadFileError: The file is damaged, or past a limit.
    """
    for kind, start, read in (("OFF", OFF_START, _read_off), ("XYZ", _XYZ_START, _read_xyz)):
        if re.match(start, file.peek()):
            try:
                return read(file, source.name)
            except (ValueError, IndexError, StopIteration) as error:
                cause = str(error)[:200] if type(error) is ValueError else "a number is missing"
                problem = f"{source.name} cannot be read as {kind}: {cause}."
                raise BadFileError(f"{problem} Save the points as .npy, or as a table.") from None
    return None


def _read_off(file: BufferedReader, name: str) -> Floats:
    """Read Geomview's OFF: a keyword, the counts of vertices and faces, and a vertex on each line.

    With the keyword "nOFF", the dimension comes before the counts.
    """
    lines = _lines(file)
    variant, _, rest = " ".join(next(lines)).partition("OFF")
    counts = rest.split()  # ModelNet has them on the first line.
    while len(counts) < 2 + ("n" in variant):
        counts += next(lines)
    width = int(counts.pop(0)) if "n" in variant else 3 + ("4" in variant)
    first = next(lines)
    width = width if variant else len(first)  # GUDHI writes any dimension under the plain word.
    check_cloud_shape(name, count := int(counts[0]), width)
    return _points(chain([first], lines), range(width), count)


def _read_xyz(file: BufferedReader, name: str) -> Floats:
    """Read a molecule's XYZ: a count, a line of comment, and then an element and x, y and z."""
    check_cloud_shape(name, count := int(file.readline().decode("utf-8-sig")), 3)
    file.readline(BUFFER_BYTES)
    points = _points(_lines(file), range(1, 4), count)
    if next(_lines(file), None):
        raise ValueError("it has more than its count of atoms, as a file of several frames does")
    return points


def _points(lines: Iterable[list[str]], columns: range, count: int) -> Floats:
    """Convert these `columns` of the next `count` lines to numbers."""
    rows = islice(lines, count)
    numbers = np.fromiter((float(row[column]) for row in rows for column in columns), float)
    if (found := len(numbers) // len(columns)) < count:
        raise ValueError(f"it has {found:,} of the {count:,} points that it declares")
    return numbers.reshape(count, -1)


def _lines(file: BufferedReader) -> Iterator[list[str]]:
    """Yield the fields of each line that has any, without comments, and read no further."""
    while line := file.readline(BUFFER_BYTES):
        if fields := line.partition(b"#")[0].decode("utf-8-sig", "replace").split():
            yield fields

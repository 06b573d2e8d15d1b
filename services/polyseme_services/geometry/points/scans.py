"""The vertices of meshes and the points of scans: OFF, OBJ, PLY, PCD, and XYZ with a count.

Only positions are read. Faces, normals and colours are passed over.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader
from itertools import chain, islice, takewhile
from typing import BinaryIO

import numpy as np

from polyseme.errors import BadFileError
from polyseme.settings import MAX_POINTS, check_cloud_shape
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source

_WAY_OUT = "Save the points as .npy, or as a table with one point a row."
_MOST_HEADER_LINES = 1_000
_MOST_NUMBERS_IN_A_RECORD = 2_000
_TYPES = {
    name: code
    for code, names in {
        "i1": "char int8",
        "u1": "uchar uint8",
        "i2": "short int16",
        "u2": "ushort uint16",
        "i4": "int int32",
        "u4": "uint uint32",
        "i8": "",
        "u8": "",
        "f4": "float float32",
        "f8": "double float64",
    }.items()
    for name in (code.upper(), *names.split())
}
"""NumPy's code for each type of number, by its names in PCD and in PLY."""
_PLY_BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_COMMENTS = rb"(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*[\r\n])*+"
_UNREAD_FORMATS = {
    rb"LASF": "a LAS or LAZ scan",
    rb"ASTM-E57": "an E57 scan",
    rb"glTF": "a glTF model",
    rb"solid[^\n]*\n\s*facet": "an STL mesh",
    rb"# vtk DataFile|(<\?xml[^>]*>\s*)?<VTKFile": "a VTK file",
    rb"MATLAB \d": "a MATLAB file",
    rb"\x89HDF": "an HDF5 file",
    rb"PAR1": "a Parquet file",
    rb"RD[XA]\d\n|X\n\0\0\0": "a file of R's",
    rb"%%MatrixMarket": "a Matrix Market file",
    rb"\x80[\x02-\x05]": "a pickle, which is never loaded",
}


def read_scan(source: Source, file: BufferedReader) -> Floats | None:
    """Read the positions in the mesh or scan that `file` opens, (n, d), or None if it is neither.

    Raises:
        BadFileError: The file is damaged or past a limit, or has a known format that is not read.
    """
    for signature, kind in _UNREAD_FORMATS.items():
        if re.match(signature, file.peek()):
            raise BadFileError(f"{source.name} is {kind}. {_WAY_OUT}")
    if source.name.lower().endswith(".stl"):  # The binary kind has no signature.
        raise BadFileError(f"{source.name} is an STL mesh. {_WAY_OUT}")
    for kind, (signature, read) in _READERS.items():
        if re.match(_COMMENTS + signature, file.peek()):
            try:
                return read(file, source.name)
            except (ValueError, LookupError, TypeError, StopIteration) as error:
                cause = error if isinstance(error, ValueError) else "something in it is missing"
                problem = f"{source.name} cannot be read as {kind}: {str(cause)[:200]}."
                raise BadFileError(f"{problem} {_WAY_OUT}") from None
    return None


def _read_off(file: BinaryIO, name: str) -> Floats:
    """Read the vertices of Geomview's OFF, whose first word says what else each line holds."""
    lines = _lines(file)
    variant, _, rest = " ".join(next(lines)).partition("OFF")
    counts = rest.split()  # ModelNet has them on the first line.
    while len(counts) < 2 + ("n" in variant):
        counts += next(lines)
    width = int(counts.pop(0)) if "n" in variant else 3 + ("4" in variant)
    first = next(lines)
    width = width if variant else len(first)  # GUDHI writes any dimension under the plain word.
    check_cloud_shape(name, count := int(counts[0]), width)
    return _text_points(chain([first], lines), list(range(width)), count)


def _read_obj(file: BinaryIO, name: str) -> Floats:
    """Read the vertices of Wavefront's OBJ, which are the lines that start with v."""
    points = _text_points((words for words in _lines(file) if words[0] == "v"), [1, 2, 3], None)
    if len(points) > MAX_POINTS:
        raise ValueError(f"it has over {MAX_POINTS:,} vertices. Take a sample")
    check_cloud_shape(name, *points.shape)
    return points


def _read_ply(file: BinaryIO, name: str) -> Floats:
    """Read the vertices of Stanford's PLY, as text or binary. They must be its first element."""
    header = list(islice(takewhile(["end_header"].__ne__, _lines(file)), _MOST_HEADER_LINES))
    order = _PLY_BYTE_ORDERS[next(words[1] for words in header if words[0] == "format")]
    first, *others = (n for n, words in enumerate(header) if words[0] == "element")
    if header[first][1] != "vertex":
        raise ValueError("its vertices do not come first")
    own = (words for words in header[first : min(others, default=None)] if words[0] == "property")
    fields = [(words[-1], words[1]) for words in own]
    return _records(file, name, int(header[first][2]), fields, order)


def _read_pcd(file: BinaryIO, name: str) -> Floats:
    """Read the points of the Point Cloud Library's PCD, as text or binary but not compressed."""
    header = {}
    for key, *values in islice(_lines(file), _MOST_HEADER_LINES):
        header[key] = values
        if key == "DATA":
            break
    if header["DATA"] not in (["ascii"], ["binary"]):
        raise ValueError(f"its data is {' '.join(header['DATA'])}, and not ascii or binary")
    repeats = list(map(int, header.get("COUNT", "1" * len(header["FIELDS"]))))
    if sum(map(abs, repeats)) > _MOST_NUMBERS_IN_A_RECORD:
        raise ValueError(f"a point has over {_MOST_NUMBERS_IN_A_RECORD:,} numbers")
    described = zip(header["FIELDS"], header["TYPE"], header["SIZE"], repeats, strict=True)
    fields = [(key, kind + size) for key, kind, size, n in described for _ in range(n)]
    return _records(
        file, name, int(header["POINTS"][0]), fields, "<" * (header["DATA"] != ["ascii"])
    )


def _read_counted(file: BinaryIO, name: str) -> Floats:
    """Read a molecule's XYZ: a count, a line of comment, and then an element and x, y and z."""
    check_cloud_shape(name, count := int(file.readline().decode("utf-8-sig")), 3)
    file.readline(BUFFER_BYTES)
    points = _text_points(_lines(file), [1, 2, 3], count)
    if next(_lines(file), None):
        raise ValueError("it has more than its count of atoms, as a file of several frames does")
    return points


def _records(
    file: BinaryIO, name: str, count: int, fields: list[tuple[str, str]], order: str
) -> Floats:
    """Read x, y and any z from `count` records, whose `fields` are names with their types.

    `order` is the byte order of binary records, "<" or ">", or "" if each is a line of text.
    """
    names = [key for key, _ in fields]
    if not {"x", "y"} <= set(names) or len(names) > _MOST_NUMBERS_IN_A_RECORD:
        raise ValueError("it has no fields x and y among few enough others")
    columns = [names.index(axis) for axis in "xyz" if axis in names]
    check_cloud_shape(name, count, len(names))
    if not order:
        return _text_points(_lines(file), columns, count)
    types = [np.dtype(order + _TYPES[kind]) for _, kind in fields]
    record = np.dtype([("", one) for one in types])
    found = np.frombuffer(file.read(count * record.itemsize), record, count)
    return np.column_stack([found[f"f{column}"] for column in columns]).astype(float)


def _text_points(lines: Iterable[list[str]], columns: list[int], count: int | None) -> Floats:
    """Convert these `columns` of so many lines' words to numbers, or of all up to the limit."""
    rows = islice(lines, count or MAX_POINTS + 1)
    numbers = np.fromiter((float(row[column]) for row in rows for column in columns), float)
    if count and (found := len(numbers) // len(columns)) < count:
        raise ValueError(f"it has {found:,} of the {count:,} points that it declares")
    return numbers.reshape(-1, len(columns))


def _lines(file: BinaryIO) -> Iterator[list[str]]:
    """Yield the words of each line that has any, without comments, and read no further."""
    while line := file.readline(BUFFER_BYTES):
        if words := line.partition(b"#")[0].decode("utf-8-sig", "replace").split():
            yield words


_READERS: dict[str, tuple[bytes, Callable[[BinaryIO, str], Floats]]] = {
    "OFF": (rb"(ST)?C?N?4?n?OFF[\s\d]", _read_off),
    "PLY": (rb"ply\s+(format|comment)", _read_ply),
    "PCD": (rb"VERSION [.\d]+\s+FIELDS|FIELDS x", _read_pcd),
    "OBJ": (rb"((mtllib|usemtl|[ogs]) [^\n]*\n" + _COMMENTS + rb")*+v[ \t]+[-+.\d]", _read_obj),
    "XYZ": (rb"\d+[ \t\r]*\n[^\n]*\n[ \t]*[A-Z][a-z]?([ \t]+-?\d*\.\d\S*){3}\s", _read_counted),
}
"""Each format's name, a pattern for the start of its files after any comments, and its reader."""

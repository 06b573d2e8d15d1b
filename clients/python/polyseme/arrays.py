"""Turning a caller's matrix into the bytes of a .npy file, to upload it.

NumPy need not be installed, and is never imported here: an array is converted by its own methods.
"""

import math
import struct
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from polyseme.arguments import is_several, wrong_type
from polyseme.errors import InvalidArgumentError, named
from polyseme.files import Content
from polyseme.settings import CHUNK_BYTES

_MATRIX = "rows of numbers, such as a matrix"
_NPY_START = b"\x93NUMPY\x01\x00"
_NPY_HEADER_BYTES = 118  # The numbers then start at byte 128, aligned as the format asks.


def as_npy(field: str, matrix: Any, *, single: bool = False, finite: bool = False) -> Content:
    """Describe a matrix as a .npy file, whose bytes are made piece by piece during the upload.

    Args:
        field: The caller's keyword for the matrix, which errors name.
        matrix: An array, tensor or DataFrame of real numbers in any layout, or rows of numbers.
        single: Whether to round the numbers to float32. Otherwise they are float64, unless the
            matrix as a whole has a type that float32 holds exactly.
        finite: Whether to refuse a row with NaN or infinity.

    Raises:
        InvalidArgumentError: It is no matrix of numbers. A bad row is found during the upload.
    """
    if (rows := _as_array(matrix)) is not None:
        if rows.ndim != 2:
            raise InvalidArgumentError(
                f"{named(field)} must be {_MATRIX}; got an array of the shape {rows.shape}."
            )
        count, width = rows.shape
        single = single or rows.itemsize <= (4 if rows.dtype.kind == "f" else 2)
    elif is_several(matrix) and not isinstance(matrix, Mapping):
        rows = _as_rows(matrix)
        count, width = len(rows), _length(rows[0]) if rows else 0
    else:
        raise wrong_type(field, _MATRIX, matrix)
    code = "<f" if single else "<d"
    size = struct.calcsize(code)
    header = repr({"descr": f"<f{size}", "fortran_order": False, "shape": (count, width)})
    start = _NPY_START + struct.pack("<H", _NPY_HEADER_BYTES)
    start += f"{header:{_NPY_HEADER_BYTES - 1}}\n".encode()
    blocks = _blocks(field, rows, width, code)
    blocks = _finite(field, blocks, width, code) if finite else blocks
    return Content(named(field), len(start) + count * width * size, chain([start], blocks))


def _as_array(value: Any) -> Any:
    """Return the NumPy array of real numbers that a value stands for, or None if there is none."""
    if hasattr(value, "detach"):  # A PyTorch tensor may have a gradient, or be on a GPU.
        value = value.detach().cpu().to_dense()
        if value.is_floating_point() and value.element_size() < 4:  # NumPy has no bfloat16.
            value = value.float()
    elif hasattr(value, "toarray"):  # A sparse matrix of SciPy's.
        value = value.toarray()
    elif hasattr(value, "filled"):  # A masked array.
        value = value.astype(float).filled(math.nan)
    try:
        array = value.__array__()
    except (AttributeError, TypeError, RuntimeError):  # The last is PyTorch's, without NumPy.
        return None
    if array.dtype.name.startswith(("bfloat", "float8")):  # JAX and TensorFlow add these to NumPy.
        return array.astype("f")
    return array if array.dtype.kind in "biuf" else None


def _as_rows(matrix: Any) -> list[Any]:
    """List the rows of a matrix that is no array of numbers. Each row is read only once."""
    if hasattr(matrix, "to_numpy"):  # A DataFrame would give its headings.
        matrix = matrix.to_numpy()
    rows = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    return [list(row) if isinstance(row, Iterator) else row for row in rows]


def _length(row: Any) -> int:
    """Count the items of a row, or return 0 for what is no row."""
    return len(row) if is_several(row) and not isinstance(row, Mapping | set) else 0


def _blocks(field: str, rows: Any, width: int, code: str) -> Iterator[bytes]:
    """Yield the numbers of an array or a list of rows, in the type that `struct` calls `code`."""
    step = max(CHUNK_BYTES // struct.calcsize(code) // max(width, 1), 1)
    for first in range(0, len(rows), step):
        block = rows[first : first + step]
        if isinstance(block, list):
            yield b"".join(_pack(field, n, row, width, code) for n, row in enumerate(block, first))
        else:
            yield block.astype(code, copy=False).tobytes()


def _finite(field: str, blocks: Iterator[bytes], width: int, code: str) -> Iterator[bytes]:
    """Pass on the blocks of rows of `width` numbers, but refuse one with NaN or infinity."""
    start = 0
    for block in blocks:
        numbers = struct.unpack(f"<{len(block) // struct.calcsize(code)}{code[1]}", block)
        if not all(map(math.isfinite, numbers)):
            row = (start + list(map(math.isfinite, numbers)).index(False)) // width
            raise InvalidArgumentError(f"{named(field)} must be finite, and row {row} is not.")
        start += len(numbers)
        yield block


def _pack(field: str, index: int, row: Any, width: int, code: str) -> bytes:
    """Return the bytes of the row at `index`, or refuse it unless it has `width` numbers."""
    if (array := _as_array(row)) is not None and array.shape == (width,):
        return array.astype(code, copy=False).tobytes()
    if (length := _length(row)) and length != width:
        raise InvalidArgumentError(
            f"{named(field)} must have rows of one length: row 0 has {width} numbers, "
            f"and row {index} has {length}."
        )
    try:
        if length and getattr(getattr(row, "dtype", None), "kind", "") != "c":
            return struct.pack(f"<{width}{code[1]}", *map(float, row))
    except (TypeError, ValueError, OverflowError):
        pass
    raise wrong_type(f"Row {index} of {named(field)}", "a list of real numbers", row)

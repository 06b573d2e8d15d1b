"""The headers and the numbers of the arrays in NumPy's .npy files and in safetensors files.

The libraries' own loaders allocate what a header promises, and cannot read a compressed stream.
Here memory grows only with the bytes that are there.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader, BytesIO
from typing import Any

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme.garbage import collection_paused
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source
from polyseme_services.vectors.files.rows import MOST_DIMENSIONS
from polyseme_services.vectors.files.unread_formats import PICKLED_ARRAY

NPY_MAGIC = np.lib.format.MAGIC_PREFIX
_MOST_HEADER_BYTES = 16 << 20  # Those of the largest language models take under 1 MiB.
_BFLOAT16 = np.dtype([("upper_half_of_float32", "<u2")])
_SAFETENSORS_TYPES = {"BF16": _BFLOAT16} | {
    f"{kind}{8 * size}": np.dtype(f"<{kind.lower()}{size}")
    for kind, sizes in (("F", (2, 4, 8)), ("I", (1, 2, 4, 8)), ("U", (1, 2, 4, 8)))
    for size in sizes
}


@dataclass(frozen=True)
class Tensor:
    """An array in a file, as its header describes it.

    Attributes:
        name: Its name, or "" if it is all that the file holds.
        shape: Its size along each axis.
        dtype: The type of its items, or None for one that is not read.
        is_by_column: Whether it is in Fortran order.
        offset: How many bytes lie between the header and its items.
    """

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any] | None
    is_by_column: bool = False
    offset: int = 0

    def __str__(self) -> str:
        return f"{quoted(self.name)} ({' x '.join(f'{size:,}' for size in self.shape[:4]) or 1})"

    @property
    def kind(self) -> str:
        """NumPy's letter for the kind of its items, such as "f", "U" or "O", or "" if unknown."""
        return "" if self.dtype is None else "f" if self.dtype == _BFLOAT16 else self.dtype.kind


def is_safetensors(start: bytes) -> bool:
    """Tell whether a file starts as safetensors does: with a length of 8 bytes, and then JSON."""
    return (
        start[8:10] in (b'{"', b"{ ", b"{\n", b"{}")
        and not start[:8].decode("latin-1").isprintable()
    )


def read_npy_header(source: Source, stream: BufferedReader, name: str = "") -> Tensor:
    """Read the header of a .npy file, which leaves the stream at its items."""
    start = BytesIO(stream.peek())
    try:
        is_first = np.lib.format.read_magic(start) == (1, 0)
        read = (
            np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
        )
        shape, is_by_column, dtype = read(start)
    except Exception:  # The header is Python source, whose parser has many kinds of error.
        raise source.error("in its header", "this .npy array is truncated or damaged.") from None
    stream.read(start.tell())
    return Tensor(name, shape, dtype, is_by_column)


@collection_paused()
def read_safetensors_header(source: Source, stream: BufferedReader) -> list[Tensor]:
    """Read the header of a safetensors file, and list its tensors."""
    length, tensors = int.from_bytes(stream.read(8), "little"), []
    try:
        header = json.loads(stream.read(length if length <= _MOST_HEADER_BYTES else 0))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            shape, (start, end) = tuple(entry["shape"]), entry["data_offsets"]
            dtype = _SAFETENSORS_TYPES.get(entry["dtype"])
            if not all(type(size) is int and size >= 0 for size in (start, end, *shape[:64])):
                raise ValueError
            if dtype is not None and end - start != math.prod(shape[:64]) * dtype.itemsize:
                raise ValueError
            tensors.append(Tensor(name, shape[:64], dtype, offset=start))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise source.error("in its header", "this safetensors file is damaged.") from None
    return tensors


def read_matrix(source: Source, stream: BufferedReader, tensor: Tensor) -> Floats:
    """Read a tensor as float32 vectors, shape (rows, d). The stream is just past its header.

    Raises:
        BadFileError: It is no matrix of real numbers, or the file ends within it.
    """
    if tensor.kind == "O":
        raise BadFileError(f"{source.name} holds {PICKLED_ARRAY}")
    if len(tensor.shape) != 2 or not 2 <= tensor.shape[1] <= MOST_DIMENSIONS:
        raise BadFileError(
            f"{source.name} must hold a row of 2 to {MOST_DIMENSIONS:,} numbers for each word; "
            f"its array has the shape {tensor.shape}."
        )
    if tensor.kind not in ("f", "i", "u", "b"):
        raise BadFileError(
            f"{source.name} holds items of a type that is not read ({tensor.dtype or 'unusual'}). "
            "Save the matrix as float32."
        )
    return read_numbers(source, stream, tensor, np.float32)


def read_numbers(source: Source, stream: BufferedReader, tensor: Tensor, dtype: type) -> Floats:
    """Read a tensor of real numbers as an array of `dtype`. The stream is just past its header."""
    numbers = bytearray()
    for items in _blocks(source, stream, tensor):
        if items.dtype == _BFLOAT16:
            items = (items.view("<u2").astype(np.uint32) << 16).view(np.float32)
        with np.errstate(over="ignore", invalid="ignore"):
            numbers += items.astype(dtype, copy=False).tobytes()
    flat: Floats = np.frombuffer(numbers, dtype)
    return np.ascontiguousarray(
        flat.reshape(tensor.shape, order="F" if tensor.is_by_column else "C")
    )


def read_items(source: Source, stream: BufferedReader, tensor: Tensor) -> list[Any]:
    """Read a list of strings or of whole numbers. The stream is just past the tensor's header.

    Raises:
        BadFileError: It is no such list, or the file ends within it.
    """
    if tensor.kind == "O":
        raise BadFileError(f"{source.name} has its words in {PICKLED_ARRAY}")
    if tensor.kind not in ("U", "S", "i", "u") or tensor.shape[1:] not in ((), (1,)):
        raise BadFileError(f"{source.name} holds no list of words. Put one word on each line.")
    items = []
    for block in _blocks(source, stream, tensor):
        if tensor.kind == "U" and block.view(f"{block.dtype.str[0]}u4").max() > 0x10FFFF:
            raise source.error("in its words", "the file is damaged.")
        items += block.tolist()
    return items


def _blocks(source: Source, stream: BufferedReader, tensor: Tensor) -> Iterator[Any]:
    """Yield a tensor's items as flat arrays of about 1 MiB, from just past its header."""
    size = 0 if tensor.dtype is None else tensor.dtype.itemsize
    if not 0 < size <= BUFFER_BYTES or min(tensor.shape, default=0) < 0:
        raise source.error("in its header", "the file is damaged.")
    for wanted, is_skipped in ((tensor.offset, True), (size * math.prod(tensor.shape), False)):
        while wanted:
            step = min(wanted, BUFFER_BYTES // size * size)
            if len(data := stream.read(step)) < step:
                problem = f"the file is truncated. Its header promises the shape {tensor.shape}."
                raise source.error("in its array", problem)
            wanted -= step
            if not is_skipped:
                yield np.frombuffer(data, tensor.dtype)

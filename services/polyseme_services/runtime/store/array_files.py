"""Opening a user's file of arrays: NumPy's .npy or .npz, or safetensors.

An array's shape is known before its items are read, so a caller can choose one and check its size.
No pickle is loaded, and a header that promises more than the file holds takes no memory.
"""

import math
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from polyseme.errors import BadFileError, printable, quoted
from polyseme.garbage import collection_paused
from polyseme.tables.workbooks import ZIP_SIGNATURE
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_member, open_zip
from polyseme_services.runtime.work import Progress

PICKLED_ARRAY = (
    "an array of Python objects. That is a pickle, which is never loaded, since that could run any "
    "program. If you trust it, load it with numpy.load(FILE, allow_pickle=True), and save it again "
    "with dtype=str for words, or dtype=float for numbers."
)
"""The end of a message, which says what NumPy's array of objects is, and how to convert it."""

_MOST_LISTED_ARRAYS = 8
_HEADER_BYTES = 1 << 14  # NumPy refuses a header of over 10,000.
_REAL_TYPES = {"BF16", "F16", "F32", "F64", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64"}
"""The names in safetensors of the types that are read."""


@dataclass(frozen=True)
class StoredArray:
    """An array in an open file, whose items have not been read yet.

    Attributes:
        source: The file.
        name: The array's name, or "" in a .npy file.
        shape: Its size along each axis.
        kind: NumPy's letter for the kind of its items, such as "f", "U" or "O".
        load: Reads it, or maps it into memory.
    """

    source: Source
    name: str
    shape: tuple[int, ...]
    kind: str
    load: Callable[[], Any]

    def numbers(self, dtype: type) -> Floats:
        """Read real numbers into a new array of `dtype`, or raise `BadFileError` for others."""
        array = self._read("biuf", "real numbers. Save the matrix as float32")
        with np.errstate(over="ignore", invalid="ignore"):
            return np.array(array, dtype, order="C")

    def items(self) -> list[Any]:
        """Read a list of strings or of whole numbers, or raise `BadFileError` for anything else."""
        if self.shape[1:] not in ((), (1,)):
            raise BadFileError(f"{self.source.name} holds no list. Put one word on each line.")
        array = self._read("USiu", "words. Put one word on each line").ravel()
        if self.kind == "U" and array.view(f"{array.dtype.str[0]}u4").max(initial=0) > 0x10FFFF:
            raise self.source.error("in its words", "the file is damaged.")  # Past Unicode's end.
        return array.tolist()

    def _read(self, kinds: str, expected: str) -> Any:
        """Load the array if its items are of one of these `kinds`, which `expected` describes."""
        if self.kind == "O":
            raise BadFileError(f"{self.source.name} holds {PICKLED_ARRAY}")
        if self.kind not in kinds:
            raise BadFileError(f"{self.source.name} holds items that are not read as {expected}.")
        try:
            return self.load()
        except (ValueError, OverflowError, TypeError) as error:
            raise _damaged(self.source, error) from None


def is_array_file(start: bytes) -> bool:
    """Tell from its first bytes whether a file is .npy, safetensors, or a zip file as .npz is."""
    # A safetensors file starts with its header's length in 8 bytes, and then that header in JSON.
    has_json = start[8:10] in (b'{"', b"{ ", b"{\n", b"{}") and b"\0" in start[:8]
    return has_json or start.startswith((npy.MAGIC_PREFIX, ZIP_SIGNATURE))


def listed(arrays: list[StoredArray]) -> str:
    """List the names and shapes of the arrays that have the most rows, for a message."""
    longest = sorted(arrays, key=lambda one: one.shape[:1], reverse=True)[:_MOST_LISTED_ARRAYS]
    shown = ", ".join(
        f"{quoted(one.name) if one.name else 'one'} of the shape {one.shape[:4]}" for one in longest
    )
    return (shown or "nothing") + ", and more" * (len(arrays) > len(longest))


@contextmanager
def open_arrays(
    source: Source, stream: BufferedReader, progress: Progress
) -> Iterator[list[StoredArray]]:
    """List the arrays of a file for which `is_array_file` holds. Read them in the `with` block.

    `stream` gives the file's bytes from the start, decompressed. A zip file has an array for each
    member that ends in .npy, but for the hidden copies that macOS adds.

    Raises:
        BadFileError: The file is truncated or damaged.
    """
    start = stream.peek()[:_HEADER_BYTES]
    with ExitStack() as opened:
        if start.startswith(ZIP_SIGNATURE):
            archive = opened.enter_context(open_zip(source))
            members = [one for one in archive.infolist() if Path(one.filename).match("[!.]*.npy")]
            yield [_npz_array(source, archive, member, progress) for member in members]
            return
        with source.path.open("rb") as stored:
            path, is_packed = source.path, stored.read(len(start)) != start
        if is_packed:  # Only a plain file can be mapped into memory.
            shutil.copyfileobj(stream, copy := opened.enter_context(NamedTemporaryFile()))
            copy.flush()
            path = Path(copy.name)
        if start.startswith(npy.MAGIC_PREFIX):
            load = partial(np.load, path, mmap_mode="r", allow_pickle=False)
            yield [_npy_array(source, "", start, path.stat().st_size, load)]
        else:
            yield _tensors(source, path)


def _npy_array(
    source: Source, name: str, start: bytes, size: int, load: Callable[[], Any]
) -> StoredArray:
    """Describe the array in a .npy file or member of `size` bytes, from its `start`."""
    try:
        is_first = npy.read_magic(header := BytesIO(start)) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, _, dtype = read_header(header)
    except Exception:  # The header is Python source, whose parser has many kinds of error.
        raise _damaged(source, "its header cannot be read") from None
    if math.prod(shape) * max(dtype.itemsize, 1) > size and not dtype.hasobject:
        raise _damaged(source, f"its header promises the shape {shape}")
    return StoredArray(source, name, shape, dtype.kind, load)


def _npz_array(
    source: Source, archive: ZipFile, member: ZipInfo, progress: Progress
) -> StoredArray:
    """Describe the array in a `member` of a .npz file, which cannot be mapped into memory."""

    def load() -> Any:
        """Read the array in pieces."""
        with open_member(source, archive, member, progress) as stream:
            return npy.read_array(stream, allow_pickle=False)

    progress("reading", 0)
    with archive.open(member) as file:
        name, start = member.filename.removesuffix(".npy"), file.read(_HEADER_BYTES)
    return _npy_array(source, name, start, member.file_size, load)


@collection_paused()
def _tensors(source: Source, path: Path) -> list[StoredArray]:
    """Describe the tensors of the safetensors file at `path`. All real types have the kind "f"."""
    import ml_dtypes  # noqa: F401 - it adds bfloat16 to NumPy's types.
    from safetensors import SafetensorError, safe_open

    try:
        file: Any = safe_open(path, "numpy")
    except SafetensorError as error:
        raise _damaged(source, error) from None
    arrays = []
    for name in file.keys():  # noqa: SIM118 - it is no dict.
        header = file.get_slice(name)
        kind = "f" if header.get_dtype() in _REAL_TYPES else "V"
        load = partial(file.get_tensor, name)
        arrays.append(StoredArray(source, name, tuple(header.get_shape()), kind, load))
    return arrays


def _damaged(source: Source, cause: object) -> BadFileError:
    """Create the error for a file of arrays that cannot be read."""
    return BadFileError(f"{source.name} is truncated or damaged ({printable(str(cause)[:200])}).")

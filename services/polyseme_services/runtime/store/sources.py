"""Opening a user's file, which may be compressed, and naming it in errors."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from xopen import xopen

from polyseme.errors import BadFileError
from polyseme_services.runtime.work import Progress, silent

BUFFER_BYTES = 1 << 20
_SIGNATURE_BYTES = 16
_UNCHECKED_BYTES = 128 << 20
"""A file may decompress to this size, however small it is."""
_MAX_EXPANSION = 100
"""How many times its size a larger file may decompress to. Real text expands up to tenfold."""


@dataclass(frozen=True)
class Source:
    """A file on disk, and the name by which its user knows it."""

    path: Path
    name: str

    @contextmanager
    def open(self, progress: Progress = silent) -> Iterator[io.BufferedReader]:
        """Open the file for reading bytes, decompressing it if it is compressed.

        The share that has been read is reported to `progress`. The reader's `peek` sees the first
        `BUFFER_BYTES`.
        """
        with self.path.open("rb") as stored, xopen(stored, "rb", threads=0) as plain:
            yield io.BufferedReader(CheckedReader(self, stored, plain, progress), BUFFER_BYTES)

    def is_compressed(self) -> bool:
        """Tell whether `open` gives other bytes than those on disk."""
        with self.path.open("rb") as stored, self.open() as plain:
            return stored.read(_SIGNATURE_BYTES) != plain.read(_SIGNATURE_BYTES)

    def check_expansion(self, plain_bytes: int, stored_bytes: int) -> None:
        """Raise `BadFileError` for a decompression bomb: a small file that becomes a huge one.

        `stored_bytes` of the file have decompressed to `plain_bytes`.
        """
        if plain_bytes > max(_UNCHECKED_BYTES, _MAX_EXPANSION * stored_bytes):
            raise BadFileError(
                f"{self.name} decompresses to over {_MAX_EXPANSION} times its size, which is the "
                f"limit past {_UNCHECKED_BYTES >> 20} MiB. If that is right, decompress it first."
            )

    def error(self, place: str, problem: str) -> BadFileError:
        """Create the error for a `problem` at a `place` in this file, such as "line 12"."""
        return BadFileError(f"{self.name}, {place}: {problem}")


class CheckedReader(io.RawIOBase):
    """A stream of a file's decompressed bytes, which reports progress and names the file in errors.

    `stored` is the file as it is on disk, and `plain` is the decompressor that reads from it.
    """

    def __init__(self, source: Source, stored: BinaryIO, plain: Any, progress: Progress) -> None:
        self._source, self._stored, self._plain, self._progress = source, stored, plain, progress
        self._size = max(source.path.stat().st_size, 1)
        self._read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Fill `buffer` with decompressed bytes, report progress, and return how many were read.

        Raises:
            BadFileError: The file is damaged, or decompresses to too much.
        """
        self._progress("reading", self._stored.tell() / self._size)
        try:
            count = int(self._plain.readinto(buffer))
        except Exception as error:  # Each decompressor has exceptions of its own.
            place = f"byte {self._stored.tell():,}"
            raise self._source.error(place, f"truncated or damaged ({error}).") from None
        self._read += count
        self._source.check_expansion(self._read, self._stored.tell())
        return count

"""A user's file, as the readers see it."""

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
_ALWAYS_ALLOWED, _MOST_EXPANSION = 128 << 20, 100


@dataclass(frozen=True)
class Source:
    """A file on disk, and the name by which its user knows it."""

    path: Path
    name: str

    @contextmanager
    def open(self, progress: Progress = silent) -> Iterator[io.BufferedReader]:
        """The file's bytes, decompressed if need be. `peek` sees the first `BUFFER_BYTES`."""
        with self.path.open("rb") as stored, xopen(stored, "rb", threads=0) as plain:
            yield io.BufferedReader(_Watched(self, stored, plain, progress), BUFFER_BYTES)

    def check_expansion(self, plain_bytes: int, stored_bytes: int) -> None:
        """Refuse a small file that would become a huge one. Real text shrinks up to tenfold."""
        if plain_bytes > max(_ALWAYS_ALLOWED, _MOST_EXPANSION * stored_bytes):
            raise BadFileError(
                f"{self.name} decompresses to over {_MOST_EXPANSION} times its size, which is the "
                f"limit past {_ALWAYS_ALLOWED >> 20} MiB. If that is right, decompress it first."
            )

    def error(self, place: str, problem: str) -> BadFileError:
        return BadFileError(f"{self.name}, {place}: {problem}")


class _Watched(io.RawIOBase):
    """Reports how far the stored file has been read, and names it when decompression fails."""

    def __init__(self, source: Source, stored: BinaryIO, plain: Any, progress: Progress) -> None:
        self._source, self._stored, self._plain, self._progress = source, stored, plain, progress
        self._size = max(source.path.stat().st_size, 1)
        self._read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._progress("reading", self._stored.tell() / self._size)
        try:
            count = int(self._plain.readinto(buffer))
        except Exception as error:  # Each decompressor has exceptions of its own.
            place = f"byte {self._stored.tell():,}"
            raise self._source.error(place, f"truncated or damaged ({error}).") from None
        self._read += count
        self._source.check_expansion(self._read, self._stored.tell())
        return count

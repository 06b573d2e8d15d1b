"""Finding the documents in a user's file: the file itself, or the members of an archive."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source
from polyseme_services.runtime.store.zips import check_member_count
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.text.documents import detection as kinds
from polyseme_services.text.documents.archives import members as archives
from polyseme_services.text.documents.faults import FaultTally, as_damage
from polyseme_services.text.documents.formats import reader_of

MAX_DEPTH = 3
"""The most archives that may lie one within another."""

_MEMBERS_OF = {kinds.ZIP: archives.zip_members, kinds.TAR: archives.tar_members}


def documents_in(
    source: Source, scratch: Path, faults: FaultTally, progress: Progress
) -> Iterator[Source]:
    """Yield a file itself or, if it is a zip or tar archive, each visible file in it.

    A member, or a compressed document whose reader must seek, is unpacked into the folder `scratch`
    until the next is asked for. What cannot be unpacked is counted in `faults`, and costs no other
    member, unless it passes a limit that holds for the whole archive.
    """
    return _Unpacker(source, scratch, faults).documents(source, 0, progress)


@dataclass(frozen=True)
class _Unpacked(Source):
    """A scratch file from within a user's file, with which it shares the limit on expansion."""

    unpacker: "_Unpacker"

    def check_expansion(self, plain_bytes: int, stored_bytes: int) -> None:
        """Raise `BadFileError` if this file, or all so far together, decompress to too much."""
        super().check_expansion(plain_bytes, stored_bytes)
        self.unpacker.count_bytes(self.path, plain_bytes)


class _Unpacker:
    """Unpacks one of the user's files, and holds it and all within it to one set of limits."""

    def __init__(self, source: Source, scratch: Path, faults: FaultTally) -> None:
        self._source, self._scratch, self._faults = source, scratch, faults
        self._stored_bytes = source.path.stat().st_size
        self._sizes: dict[Path, int] = {}
        self._bytes = self._members = 0

    def documents(self, source: Source, depth: int, progress: Progress) -> Iterator[Source]:
        """Yield the documents in a file that lies within `depth` archives."""
        with self._failing_alone(source.name):
            with source.open() as stream:
                head = stream.read(kinds.HEAD_BYTES)
            kind = kinds.kind_of(source, head)
            must_seek = kind in (kinds.ZIP, ".parquet") or reader_of(kind, head)
            if (
                must_seek
                and kind != kinds.WIKI_DUMP
                and depth <= MAX_DEPTH
                and source.is_compressed()
            ):
                yield from self._unpack(source.name, source.open, depth + 1, progress)
            elif kind not in _MEMBERS_OF:
                yield source
            elif depth >= MAX_DEPTH:
                raise BadFileError(f"{source.name} lies within {MAX_DEPTH} archives. Unpack those.")
            else:
                for name, opener in _MEMBERS_OF[kind](source, progress):
                    self._members += 1
                    check_member_count(self._source, self._members)
                    self._source.check_expansion(self._bytes, self._stored_bytes)
                    if opener:
                        yield from self._unpack(name, opener, depth + 1, silent)

    def count_bytes(self, path: Path, size: int) -> None:
        """Record that the scratch file at `path` expands to `size` bytes, and check the total."""
        self._bytes += max(size - self._sizes[path], 0)
        self._sizes[path] = max(size, self._sizes[path])
        self._source.check_expansion(self._bytes, self._stored_bytes)

    def _unpack(
        self, name: str, opener: Callable[[], Any], depth: int, progress: Progress
    ) -> Iterator[Source]:
        """Copy the stream that `opener` gives to a scratch file, and yield the documents in it."""
        with self._failing_alone(name), NamedTemporaryFile(dir=self._scratch) as file:
            self._sizes[path := Path(file.name)] = 0
            with opener() as stream:
                while data := stream.read(BUFFER_BYTES):
                    self.count_bytes(path, file.tell() + len(data))
                    file.write(data)
            file.flush()
            yield from self.documents(_Unpacked(path, name, self), depth, progress)

    @contextmanager
    def _failing_alone(self, name: str) -> Iterator[None]:
        """Count the file `name` as unreadable if the `with` block fails, and go on after it."""
        try:
            with as_damage(name):
                yield
        except BadFileError as error:
            self._faults.refuse(error)

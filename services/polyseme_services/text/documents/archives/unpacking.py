"""Finding the documents in a user's file: the file itself, or the members of an archive."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source
from polyseme_services.runtime.store.zips import check_member_count
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.text.documents.archives.members import tar_members, zip_members
from polyseme_services.text.documents.detection import TAR, ZIP, format_of
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.passages import FoundDocument

MAX_DEPTH = 3
"""The most archives that may lie one within another."""

_MEMBERS_OF = {ZIP: zip_members, TAR: tar_members}


@dataclass(frozen=True)
class _Unpacked(Source):
    """A scratch file from within a user's file, with which it shares the limit on expansion."""

    unpacker: "Unpacker"

    def check_expansion(self, plain_bytes: int, stored_bytes: int) -> None:
        """Raise `BadFileError` if this file, or all so far together, decompress to too much."""
        super().check_expansion(plain_bytes, stored_bytes)
        self.unpacker.count_bytes(self.path, plain_bytes)


@dataclass
class Unpacker:
    """Unpacks one of the user's files, and holds it and all within it to one set of limits."""

    source: Source
    scratch: Path
    """The folder into which each member is unpacked, until the next is asked for."""
    faults: FaultTally
    """Receives each file that holds no prose or cannot be unpacked. It costs no other member."""
    holds_vectors: Callable[[bytes], bool]
    """Tells from a file's first bytes whether it is a file of word vectors."""
    is_alone: bool
    """Whether the user gave no other file, so that this one is read whatever its name."""
    _sizes: dict[Path, int] = field(default_factory=dict)
    _bytes: int = 0
    _members: int = 0

    def documents(self, progress: Progress) -> Iterator[FoundDocument]:
        """Yield the file itself or, if it is a zip or tar archive, each visible document in it."""
        return self._documents(self.source, 0, progress)

    def _documents(self, source: Source, depth: int, progress: Progress) -> Iterator[FoundDocument]:
        """Yield the documents in a file that lies within `depth` archives."""
        with self.faults.failing_alone(source.name):
            found = format_of(source, self.holds_vectors, self.is_alone and not depth)
            if found.must_seek and depth <= MAX_DEPTH and source.is_compressed():
                yield from self._unpack(source.name, source.open, depth + 1, progress)
            elif found.read:
                yield FoundDocument(source, found.read, progress)
            elif found.note:
                self.faults.add(found.note, source.name)
            elif depth >= MAX_DEPTH:
                raise BadFileError(f"{source.name} lies within {MAX_DEPTH} archives. Unpack those.")
            else:
                for name, opener in _MEMBERS_OF[found](source, progress):
                    self._members += 1
                    check_member_count(self.source, self._members)
                    self.source.check_expansion(self._bytes, self.source.path.stat().st_size)
                    if opener:
                        yield from self._unpack(name, opener, depth + 1, silent)

    def count_bytes(self, path: Path, size: int) -> None:
        """Record that the scratch file at `path` expands to `size` bytes, and check the total."""
        self._bytes += max(size - self._sizes[path], 0)
        self._sizes[path] = max(size, self._sizes[path])
        self.source.check_expansion(self._bytes, self.source.path.stat().st_size)

    def _unpack(
        self, name: str, opener: Callable[[], Any], depth: int, progress: Progress
    ) -> Iterator[FoundDocument]:
        """Copy the stream that `opener` gives to a scratch file, and yield the documents in it."""
        with self.faults.failing_alone(name), NamedTemporaryFile(dir=self.scratch) as file:
            self._sizes[path := Path(file.name)] = 0
            with opener() as stream:
                while data := stream.read(BUFFER_BYTES):
                    self.count_bytes(path, file.tell() + len(data))
                    file.write(data)
            file.flush()
            yield from self._documents(_Unpacked(path, name, self), depth, progress)

"""Opening a user's zip file, such as an archive or a Word file, within the limits on its size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import BUFFER_BYTES, CheckedReader, Source
from polyseme_services.runtime.work import Progress

MAX_MEMBERS = 100_000
"""The most files and folders that an archive may hold."""

_ENCRYPTED = 0x1  # The bit of a member's flags.


class _CheckedZip(ZipFile):
    """A zip file of which no member unpacks to more than the size that its entry declares."""

    def read(self, name: str | ZipInfo, pwd: bytes | None = None) -> bytes:
        """Return a member's bytes. `ZipFile.read` would unpack all there is before it checks."""
        info = name if isinstance(name, ZipInfo) else self.getinfo(name)
        with self.open(info) as member:
            return member.read(info.file_size + 1)


@contextmanager
def open_zip(source: Source) -> Iterator[ZipFile]:
    """Open a zip file, once its list of members shows that it is within the limits.

    Read a member with `read`, or in pieces from `open`. Its name is never safe to use as a path.

    Raises:
        BadFileError: The file is damaged, which may show only while a member is read in the `with`
            block. Or it is encrypted, has too many members, or unpacks to too much.
    """
    try:
        with _CheckedZip(source.path) as archive:
            _check_members(source, archive.infolist())
            yield archive
    except (BadZipFile, EOFError, NotImplementedError, OSError, zlib.error) as error:
        raise BadFileError(f"{source.name}: truncated or damaged ({error}).") from None


def open_member(
    source: Source, archive: ZipFile, member: ZipInfo, progress: Progress
) -> BufferedReader:
    """Open a member of the zip file `source` as `Source.open` opens a file, with its progress."""
    stored: Any = archive.fp
    return BufferedReader(
        CheckedReader(source, stored, archive.open(member), progress), BUFFER_BYTES
    )


def check_member_count(source: Source, count: int) -> None:
    """Raise `BadFileError` if `count` members are more than an archive may have."""
    if count > MAX_MEMBERS:
        raise BadFileError(f"{source.name} has over {MAX_MEMBERS:,} members. Unpack it first.")


def _check_members(source: Source, members: list[ZipInfo]) -> None:
    """Raise `BadFileError` unless these members of a zip file can be unpacked within the limits."""
    check_member_count(source, len(members))
    source.check_expansion(sum(member.file_size for member in members), source.path.stat().st_size)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise BadFileError(f"{source.name} is encrypted. Save a copy without a password.")
    # `zipfile` sets no bound on what one read of its other methods, bzip2 and LZMA, unpacks to.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise BadFileError(f"{source.name} is not compressed with Deflate. Unpack it first.")

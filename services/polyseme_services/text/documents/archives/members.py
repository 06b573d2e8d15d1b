"""Listing the members of zip and tar archives, each as a name and a way to read its bytes.

A member's name is only ever shown, and never used as a path, so no archive can write anywhere.
"""

import stat
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from polyseme.errors import printable
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip
from polyseme_services.runtime.work import Progress

_LONGEST_NAME = 300

Member = tuple[str, Callable[[], Any] | None]
"""A member's name, and a function that opens it. A folder, a link or a hidden file has None."""


def zip_members(source: Source, progress: Progress) -> Iterator[Member]:
    """Yield the members of a zip archive. One that is damaged fails only when it is read.

    Raises:
        BadFileError: The archive is damaged, encrypted, or past a limit.
    """
    with open_zip(source) as archive:
        for done, member in enumerate(members := archive.infolist()):
            progress("reading", done / len(members))
            is_file = not (member.is_dir() or stat.S_ISLNK(member.external_attr >> 16))
            yield _member(source, member.filename, is_file, partial(archive.open, member))


def tar_members(source: Source, progress: Progress) -> Iterator[Member]:
    """Yield the members of a tar archive, which may be compressed. Each must be read in its turn.

    Raises:
        BadFileError: The archive's compression is damaged, or it is past the limit on expansion.
        tarfile.TarError: The archive is truncated or damaged.
    """
    with source.open(progress) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            opener = partial(archive.extractfile, member)
            yield _member(source, member.name, member.isfile(), opener)
        # `tarfile` takes a missing or damaged header for the end, which really has zeros.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("the archive lacks its end")


def _member(archive: Source, path: str, is_file: bool, opener: Callable[[], Any]) -> Member:
    """Describe a member, named as if its archive were a folder, as in "manuals.zip/pumps/a.pdf".

    It is hidden if it or one of its folders starts with a dot, or is the one that macOS adds.
    """
    parts = [part for part in path.replace("\\", "/").split("/") if part.strip(".")]
    is_hidden = any(part[0] == "." or part == "__MACOSX" for part in parts)
    name = f"{archive.name}/{printable('/'.join(parts)[-_LONGEST_NAME:])}"
    return name, opener if is_file and not is_hidden else None

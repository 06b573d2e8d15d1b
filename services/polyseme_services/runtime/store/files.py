"""Uploads and exports. Clients know them by id, so the gateway opens no path that they name."""

import fcntl
import os
import re
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from polyseme.errors import InvalidArgumentError, NotFoundError, check_range, quoted
from polyseme.settings import CHUNK_BYTES, MAX_UPLOAD_BYTES
from polyseme.v1.files_pb2 import File
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.store.sources import Source

_UPLOAD_KEPT_SECONDS = 6 * 3600
_EXPORT_KEPT_SECONDS = 7 * 24 * 3600
_JOB_MARK = "job"
"""The file in an export's folder that holds the id of the job that made it. Uploads have none."""
MAX_NAME_LENGTH = 500


def new_id() -> str:
    """Return a random id of 32 hexadecimal digits."""
    return uuid4().hex


def find_by_id(folder: Path, kind: str, given: str) -> Path:
    """Return the subfolder of `folder` that the id `given` names, or raise `NotFoundError`.

    `kind`, such as "job", is for the message. Only a well-formed id is looked up, so that a
    client's text cannot name another path.
    """
    if not (re.fullmatch("[0-9a-f]{32}", given) and (folder / given).is_dir()):
        hint = (
            "It may have expired or been deleted."
            if len(given) == 32
            else "Ids have 32 characters."
        )
        raise NotFoundError(f"There is no {kind} with id {quoted(given)}. {hint}")
    return folder / given


@dataclass(frozen=True)
class Files:
    """The uploads and exports of one store. Each is a subfolder of `folder`, named by its id."""

    folder: Path

    def create(self, name: str) -> str:
        """Create an empty file, and return its id. `name` is what error messages will call it."""
        folder = self.folder / new_id()
        folder.mkdir(parents=True)
        try:
            (folder / "data").touch()
            (folder / "name").write_text(name[-MAX_NAME_LENGTH:] or "upload", encoding="utf-8")
        except OSError:
            self.delete(folder.name)
            raise
        return folder.name

    def offer(self, path: Path) -> File:
        """Move the current job's finished file among the exports, and return its id and size."""
        file_id = self.create(path.name)
        (self.folder / file_id / _JOB_MARK).write_text(CALL.get().job)
        return File(id=file_id, size=path.replace(self.source(file_id).path).stat().st_size)

    def source(self, file_id: str) -> Source:
        """Return the stored file with this id, or raise `NotFoundError`."""
        folder = find_by_id(self.folder, "file", file_id)
        return Source(folder / "data", (folder / "name").read_text(encoding="utf-8"))

    def source_if_any(self, file_id: str) -> Source | None:
        """Return the stored file with this id, or None if the id is empty."""
        return self.source(file_id) if file_id else None

    def append(self, file_id: str, offset: int, data: bytes) -> int:
        """Append a chunk that begins at byte `offset` to an upload, and return the new size.

        A chunk may be sent again after all or part of it was written: only the missing bytes are
        added.

        Raises:
            InvalidArgumentError: The chunk does not continue the file, or makes it too large.
        """
        check_range("An upload's size in bytes", offset + len(data), 0, MAX_UPLOAD_BYTES)
        with self.source(file_id).path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            file.seek(offset)
            if not 0 <= size - offset <= len(data) or not data.startswith(file.read()):
                raise InvalidArgumentError(
                    f"`offset` must be the size so far, {size}; got {offset}."
                )
            file.write(data[size - offset :])
            return file.tell()

    def read(self, file_id: str, offset: int) -> bytes:
        """Return the chunk of a file that begins at byte `offset`. Past the end it is empty."""
        path = self.source(file_id).path
        with path.open("rb") as file:
            file.seek(min(offset, path.stat().st_size))
            return file.read(CHUNK_BYTES)

    def delete(self, file_id: str) -> None:
        """Delete the file with this id, if there is one."""
        with suppress(NotFoundError):
            shutil.rmtree(find_by_id(self.folder, "file", file_id), ignore_errors=True)

    def delete_exports(self, jobs: Collection[str]) -> None:
        """Delete the files that the jobs with these ids have offered."""
        for mark in self.folder.glob(f"*/{_JOB_MARK}"):
            with suppress(FileNotFoundError):
                if mark.read_text() in jobs:
                    self.delete(mark.parent.name)

    def delete_forgotten(self, in_use: Collection[str]) -> None:
        """Delete the uploads and exports that have expired, except those with ids in `in_use`."""
        for data in self.folder.glob("*/data"):
            is_export = (data.parent / _JOB_MARK).exists()
            oldest = time.time() - (_EXPORT_KEPT_SECONDS if is_export else _UPLOAD_KEPT_SECONDS)
            with suppress(FileNotFoundError):
                if data.parent.name not in in_use and data.stat().st_mtime < oldest:
                    self.delete(data.parent.name)

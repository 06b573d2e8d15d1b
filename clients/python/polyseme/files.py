"""Finding a user's files, moving them to and from the store in chunks, and saving them safely."""

import bz2
import gzip
import lzma
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from google.protobuf.message import Message

from polyseme.arguments import as_path, items_of, wrong_type
from polyseme.errors import (
    AlreadyExistsError,
    BadFileError,
    InvalidArgumentError,
    PolysemeError,
    check_range,
)
from polyseme.progress import ProgressBar
from polyseme.settings import CHUNK_BYTES, EXPORT_FORMATS, MAX_UPLOAD_BYTES
from polyseme.v1 import store_pb2

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Send = Callable[[Message], Any]

_COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class Content:
    """The bytes of a file to upload, which need not be on a disk, nor all in memory at once.

    Attributes:
        name: What errors call the file.
        size: The number of bytes.
        pieces: The bytes, in pieces of any size.
    """

    name: str
    size: int
    pieces: Iterable[bytes]


def files_under(paths: Paths) -> list[Path]:
    """List the files that one or more paths stand for, each file once.

    A folder stands for all the files under it that are not hidden.

    Raises:
        BadFileError: A path does not exist or cannot be read, or a folder holds no files.
    """
    found: dict[Path, Path] = {}
    for given in items_of("paths", paths):
        with as_bad_file(path := as_path("Each of `paths`", given)):
            is_folder = stat.S_ISDIR(path.stat().st_mode)
            inside = list(_visible_files(path, set())) if is_folder else [path]
        if not inside:
            raise BadFileError(f"{path}: the folder holds no files.")
        found.update((file.resolve(), file) for file in inside)
    return list(found.values())


def named_files(
    paths: Paths, upload: Callable[[Path], str], from_data: bool, except_for: Path | None = None
) -> dict[str, Any]:
    """Return the field of a request that names the files under some paths, `except_for` one.

    The files are uploaded, unless `from_data` says that they lie in the operator's data folder.
    """
    if from_data:
        return {"data_paths": list(map(str, items_of("paths", paths)))}
    left_out = except_for and except_for.resolve()
    return {"files": [upload(file) for file in files_under(paths) if file.resolve() != left_out]}


def _visible_files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the files under a folder by name, skipping those and the folders that start with a dot.

    Symbolic links are followed. `seen` collects the folders visited, so that each is entered once.
    """
    seen.add(folder.resolve())
    for path in sorted(entry for entry in folder.iterdir() if entry.name[0] != "."):
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from _visible_files(path, seen)


@contextmanager
def uploader(send: Send, show_progress: bool) -> Iterator[Callable[..., str]]:
    """Yield a function that uploads a file with `send`, and returns the upload's id.

    The function takes a path or a `Content`, the caller's keyword for it, and optionally what
    errors should call the file instead of its path. Given None, it uploads nothing and returns "".
    If the `with` block fails, all that it uploaded is deleted from the store.
    """
    ids: list[str] = []

    def upload(given: PathLike | Content | None, keyword: str = "paths", name: str = "") -> str:
        if given is None:
            return ""
        if isinstance(given, Content):
            return send_content(given)
        path = as_path(keyword, given)
        with as_bad_file(path), path.open("rb") as file:
            name = name or os.fsencode(given).decode(errors="replace")
            pieces = iter(lambda: file.read(CHUNK_BYTES), b"")
            return send_content(Content(name, path.stat().st_size, pieces))

    def send_content(content: Content) -> str:
        size = max(content.size, 1)
        check_range(f"{content.name}: the size in bytes", size, 1, MAX_UPLOAD_BYTES)
        stored = send(store_pb2.UploadFileRequest(name=content.name))
        ids.append(stored.id)
        for piece in content.pieces:
            for start in range(0, len(piece), CHUNK_BYTES):
                data = piece[start : start + CHUNK_BYTES]
                stored = send(
                    store_pb2.UploadFileRequest(id=stored.id, offset=stored.size, data=data)
                )
                bar.show("uploading", stored.size / size)
        return ids[-1]

    try:
        with ProgressBar(show_progress) as bar:
            yield upload
    except BaseException:
        with suppress(PolysemeError):
            for file_id in ids:
                send(store_pb2.DeleteFileRequest(id=file_id))
        raise


def export_format(path: PathLike) -> str:
    """Choose the vector format for a file's name: binary word2vec for .bin, and otherwise text."""
    return "word2vec-binary" if ".bin" in Path(path).suffixes[-2:] else EXPORT_FORMATS[0]


def file_kind(path: Path, kinds: tuple[str, ...]) -> str:
    """Return the extension of a file's name, such as "csv", and refuse one that is not in `kinds`.

    A last extension of compression, such as .gz, is passed over.
    """
    kind = (path.with_suffix("") if path.suffix in _COMPRESSORS else path).suffix[1:].lower()
    if kind not in kinds:
        endings = " or ".join(f".{one}" for one in kinds)
        raise InvalidArgumentError(f"The file's name must end in {endings}; got {path}.")
    return kind


def check_free(path: Path, replace: bool) -> None:
    """Refuse to save to `path` if it is no ordinary file, or exists and `replace` is not set."""
    if replace not in (True, False, None):  # Or the string "no" would overwrite the file.
        raise wrong_type("replace", "True or False", replace)
    if path.is_dir():
        raise BadFileError(f"{path} is a folder. Name a file.")
    # Saving renames a finished file into place, which would do away with a pipe or a device.
    if path == Path("-") or (path.exists() and not path.is_file()):
        raise BadFileError(
            f"{path}: cannot save to standard output, a pipe or a device. Name a file."
        )
    if path.exists() and not replace:
        raise AlreadyExistsError(f"{path} exists. Choose another path, or pass `replace=True`.")


def fetch(send: Send, file_id: str, file: BinaryIO) -> None:
    """Download the store's file `file_id` into an empty open `file`, and delete the original."""
    while data := send(store_pb2.DownloadFileRequest(id=file_id, offset=file.tell())).data:
        file.write(data)
    send(store_pb2.DeleteFileRequest(id=file_id))


@contextmanager
def saving(path: Path, replace: bool) -> Iterator[BinaryIO]:
    """Open a file to write, which appears at `path` only if the `with` block succeeds.

    The file is compressed if its name ends in .gz, .bz2 or .xz. It overwrites one that exists only
    if `replace` is set, and then takes that file's permissions.
    """
    check_free(path, replace)
    target = Path(os.path.realpath(path))  # So that a link, such as /dev/stdout, stays one.
    partial = target.parent / f".{uuid4().hex}.partial"
    with as_bad_file(path):
        try:
            # Until it has the old file's permissions, nobody else may open the new one.
            partial.touch(0o600 if target.exists() else 0o666)
            with _COMPRESSORS.get(path.suffix, open)(partial, "wb") as file:
                yield file
            if target.exists():
                _copy_permissions(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _copy_permissions(old: Path, new: Path) -> None:
    """Give a file the mode of the one that it replaces and, where allowed, its owner and group."""
    wanted = old.stat()
    for owner in (-1, wanted.st_uid):  # Anyone may set a group of theirs, and only root the owner.
        with suppress(OSError, AttributeError):  # Windows has no owners of this kind.
            os.chown(new, owner, wanted.st_gid)
    mode = stat.S_IMODE(wanted.st_mode)
    with suppress(PermissionError):  # A file system such as FAT has no modes.
        new.chmod(mode if new.stat().st_gid == wanted.st_gid else mode & ~stat.S_IRWXG)


@contextmanager
def as_bad_file(path: PathLike) -> Iterator[None]:
    """Turn an `OSError` in the `with` block into a `BadFileError` that names `path`."""
    try:
        yield
    except FileNotFoundError:
        raise BadFileError(f"{path}: No such file or folder. A file's path is expected.") from None
    except OSError as error:
        raise BadFileError(f"{path}: {error.strerror}.") from None

"""Publishing, finding and deleting the folders in the store.

Something is published by pointing a symbolic link at a finished, hidden folder, so it appears
whole or not at all, and is never changed afterwards.
"""

import fcntl
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from polyseme.errors import (
    AlreadyExistsError,
    InvalidArgumentError,
    MissingDataError,
    NotFoundError,
    UnavailableError,
    quoted,
)
from polyseme.settings import MAX_BATCH
from polyseme_services.runtime.store.manifest import MANIFEST
from polyseme_services.runtime.work import Progress

DEFAULT_HOME = Path("~/.polyseme")
PUBLISHING = "publishing"

R = TypeVar("R")

_FOLLOWED: ContextVar[list[tuple[Path, Path, bool]] | None] = ContextVar("followed", default=None)
_MOST_READINGS = 3
_LISTED = 20
_VERSION = re.compile(r"\.(.+)\.[0-9a-f]{32}")
_NAME = re.compile(r"\w[\w.-]{0,49}")


def default_home() -> Path:
    return Path(os.environ.get("POLYSEME_HOME") or DEFAULT_HOME).expanduser().resolve()


@dataclass(frozen=True)
class Destination:
    """The link under which a job will publish a folder. One job at a time may hold it."""

    link: Path
    title: str
    """What messages call it, such as: The model "ours"."""
    replace: bool

    def check_free(self) -> None:
        if self.link.exists() and not self.replace:
            raise AlreadyExistsError(
                f"{self.title} exists. To overwrite it, pass replace (--replace)."
            )

    def check_usable(self, draft: Path, flaw: Callable[[Path], str]) -> None:
        """Refuse to replace a usable folder with a draft that is not.

        `flaw` says why a folder is unusable, and returns "" for a usable one.
        """
        if self.link.exists() and (why := flaw(draft)) and not flaw(self.link):
            raise MissingDataError(
                f"{self.title} was kept, since what should replace it is unusable. {why}"
            )

    def publish(self, draft: Path, progress: Progress) -> Path:
        """Move a finished folder behind the link, and return where it now lies."""
        link = self.link
        # Otherwise a power cut could leave a link to files that never reached the disk.
        for path in (*draft.rglob("*"), draft):
            _sync(path)
        progress(PUBLISHING, 0)  # The last chance to cancel.
        # Nothing is added to a model that was replaced or deleted, whose folder would come back.
        if all(above.exists() for above in link.parents if _VERSION.fullmatch(above.name)):
            link.parent.mkdir(parents=True, exist_ok=True)
        with _changing(link):
            self.check_free()
            version, pointer = draft.rename(_hidden_beside(link)), _hidden_beside(link)
            pointer.symlink_to(version.name)
            if link.is_dir() and not link.is_symlink():
                # A model's first predictor, or part of a store that was copied without its links.
                link.rename(_hidden_beside(link))
            pointer.replace(link)
        return version


@dataclass(frozen=True)
class Shelf:
    """The published folders of one kind, by name."""

    kind: str
    folder: Path
    bundled: dict[str, Path]

    def names(self) -> list[str]:
        published = (path.parent.name for path in self.folder.glob(f"[!.]*/{MANIFEST}"))
        return sorted({*self.bundled, *published})

    def page(self, token: str, size: int) -> tuple[list[str], str]:
        return page_of(self.names(), token, size)

    def find(self, name: str) -> Path:
        """The folder that the name stands for now. A later replacement gets another folder."""
        if name in self.bundled:
            return self.bundled[name]
        if not ((link := self.link(name)) / MANIFEST).exists():
            names = self.names()
            known = ", ".join(names[:_LISTED]) or "none"
            known += f", and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
            raise NotFoundError(f"There is no {self.kind} {quoted(name)}. The store has: {known}.")
        return resolve_link(link)

    def additions_folder(self, name: str, found: Path) -> Path:
        """The folder for what is added later. A bundled one's is in the store, for each release."""
        if name not in self.bundled:
            return found
        release = zlib.crc32((self.bundled[name] / MANIFEST).read_bytes())
        return self.folder / f".{name}.{release:08x}"

    def destination(self, name: str, replace: bool) -> Destination:
        """Where a job can publish under that name. Raises if the name is malformed or taken."""
        self.check_own(name)
        destination = Destination(self.link(name), f"The {self.kind} {quoted(name)}", replace)
        destination.check_free()
        return destination

    def delete(self, name: str) -> None:
        self.check_own(name)
        self.find(name)
        with _changing(link := self.link(name)):
            link.rename(_hidden_beside(link))

    def check_own(self, name: str) -> None:
        if name in self.bundled:
            raise InvalidArgumentError(
                f"The {self.kind} {quoted(name)} comes with Polyseme, and cannot be changed. "
                f"Name a {self.kind} of your own."
            )

    def link(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InvalidArgumentError(
                f"A {self.kind}'s name is 1 to 50 letters, digits, dots, hyphens or underscores, "
                f"and starts with no dot or hyphen; got {quoted(name)}."
            )
        return self.folder / name


def page_of(keys: list[str], token: str, size: int) -> tuple[list[str], str]:
    """The sorted keys after `token`, and the next page's token, which is empty on the last."""
    keys = [key for key in keys if key > token]
    page = keys[: min(size or MAX_BATCH, MAX_BATCH)]
    return page, page[-1] if len(page) < len(keys) else ""


def resolve_link(link: Path) -> Path:
    """The folder that a link stands for now, noted for `read_consistently`."""
    folder = link.resolve()
    if (links := _FOLLOWED.get()) is not None:
        links.append((link, folder, folder.exists()))
    return folder


@contextmanager
def recording_links() -> Iterator[list[tuple[Path, Path, bool]]]:
    """Collect each link that the block follows, with its folder and whether that existed."""
    links: list[tuple[Path, Path, bool]] = []
    token = _FOLLOWED.set(links)
    try:
        yield links
    finally:
        _FOLLOWED.reset(token)


def recorded_links() -> list[Path]:
    """The links that were followed so far within `recording_links`: what a call has opened."""
    return [link for link, _, _ in _FOLLOWED.get() or ()]


def read_consistently(read: Callable[[], R]) -> R:
    """Call `read`, and again if something that it found was replaced or deleted meanwhile.

    A link changes before its old folder goes, so a reader whose links stayed saw whole folders.
    """
    for _ in range(_MOST_READINGS):
        try:
            with recording_links() as links:
                result = read()
        except Exception:
            if _unchanged(links):
                raise
        else:
            if _unchanged(links):
                return result
    raise UnavailableError("The model kept being replaced during the call. Try again.")


def _unchanged(links: list[tuple[Path, Path, bool]]) -> bool:
    return all(link.resolve() == folder and folder.exists() == was for link, folder, was in links)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other thread or process on the store is in such a block for the folder."""
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:  # Closing would not free it, if a child was forked meanwhile.
            fcntl.flock(lock, fcntl.LOCK_UN)


@contextmanager
def _changing(link: Path) -> Iterator[None]:
    """Once the block has changed a link, its other versions go, with any that a crash left."""
    with locked(link.parent):
        before = link.resolve().name
        yield
        _sync(link.parent)
        entries = list(link.parent.iterdir())
        in_use = {entry.resolve().name for entry in entries if not entry.name.startswith(".")}
        for entry in entries:
            version = _VERSION.fullmatch(entry.name)
            if (
                version
                and entry.name not in in_use
                and (version[1] == link.name or entry.name == before)
            ):
                entry.unlink() if entry.is_symlink() else shutil.rmtree(entry, ignore_errors=True)


def _hidden_beside(link: Path) -> Path:
    return link.with_name(f".{link.name}.{uuid4().hex}")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

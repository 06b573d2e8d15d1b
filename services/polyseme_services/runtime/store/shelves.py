"""Publishing, finding and deleting the folders in the store.

Something is published by pointing a symbolic link at a finished, hidden folder, called a version.
So it appears whole or not at all, and is never changed afterwards.
"""

import fcntl
import os
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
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
from polyseme_services.runtime.work import Progress, R

DEFAULT_HOME = Path("~/.polyseme")
PUBLISHING = "publishing"
"""The stage of a job from which it can no longer be cancelled."""


_ResolvedLinks = list[tuple[Path, Path, bool]]
"""For each link that was resolved: the link, its folder, and whether that folder existed."""
_RESOLVED: ContextVar[_ResolvedLinks | None] = ContextVar("resolved", default=None)
_MAX_READ_ATTEMPTS = 3
_MAX_NAMES_IN_ERROR = 20
_NAME_LOCKS = 256
_DRAFT = ".draft-"
_DRAFT_SECONDS = 3600
"""A call's draft that is older than this was left by a crash."""
_VERSION_NAME = re.compile(r"\.(.+)\.[0-9a-f]{32}")
_NAME = re.compile(r"\w[\w.-]{0,49}")


def default_home() -> Path:
    """Return the store's folder as an absolute path: POLYSEME_HOME, or else ~/.polyseme."""
    return Path(os.environ.get("POLYSEME_HOME") or DEFAULT_HOME).expanduser().resolve()


@dataclass(frozen=True)
class Destination:
    """The link under which a job will publish a folder. One job at a time may hold it."""

    link: Path
    title: str
    """What error messages call it. It begins their sentence, so it starts with a capital."""
    replace: bool

    def check_free(self) -> None:
        """Raise `AlreadyExistsError` if something is published here and may not be replaced."""
        if self.link.exists() and not self.replace:
            raise AlreadyExistsError(f"{self.title} exists. To overwrite it, pass `replace=True`.")

    def check_usable(self, draft: Path, why_unusable: Callable[[Path], str]) -> None:
        """Raise `MissingDataError` if an unusable draft would replace a usable published folder.

        `why_unusable` takes a folder and says what is wrong with it, or returns "" for a usable
        one.
        """
        if self.link.exists() and (why := why_unusable(draft)) and not why_unusable(self.link):
            raise MissingDataError(
                f"{self.title} was kept, since what should replace it is unusable. {why}"
            )

    def publish(self, draft: Path, progress: Progress) -> Path:
        """Publish a finished draft folder under the link, atomically, and return its new path.

        The files are flushed first, or a power cut could leave a link to files that never reached
        the disk. `progress` is then called, which is the last chance to cancel. Any version that
        the link pointed at before is deleted.

        A link may lie inside another published folder. If that has been replaced or deleted
        meanwhile, it is not created again, and this raises `FileNotFoundError`.
        """
        link = self.link
        for path in (*draft.rglob("*"), draft):
            _sync(path)
        progress(PUBLISHING, 0)
        if all(above.exists() for above in link.parents if _VERSION_NAME.fullmatch(above.name)):
            link.parent.mkdir(parents=True, exist_ok=True)
        with _changing_link(link):
            self.check_free()
            version, pointer = draft.rename(_new_hidden_path(link)), _new_hidden_path(link)
            pointer.symlink_to(version.name)
            if link.is_dir() and not link.is_symlink():
                # It was built inside its parent, or the store was copied without its links.
                link.rename(_new_hidden_path(link))
            pointer.replace(link)
        return version


@dataclass(frozen=True)
class Shelf:
    """The published folders of one kind, each under its name in `folder`."""

    kind: str
    """What error messages call one of them."""
    folder: Path
    bundled: dict[str, Path]
    """The read-only folders of this kind that come with Polyseme, by name."""

    def names(self) -> list[str]:
        """List the names of the bundled and the published folders, sorted."""
        published = (path.parent.name for path in self.folder.glob(f"[!.]*/{MANIFEST}"))
        return sorted({*self.bundled, *published})

    def page(self, token: str, size: int) -> tuple[list[str], str]:
        """Return up to `size` names that sort after `token`, and the next page's token."""
        return page_of(self.names(), token, size)

    def find(self, name: str) -> Path:
        """Return the folder that a name stands for now, or raise `NotFoundError`.

        A later replacement gets another folder, so the contents of this one can be cached by its
        path.
        """
        if name in self.bundled:
            return self.bundled[name]
        if not ((link := self.link(name)) / MANIFEST).exists():
            names = self.names()
            shown, rest = names[:_MAX_NAMES_IN_ERROR], names[_MAX_NAMES_IN_ERROR:]
            known = (", ".join(shown) or "none") + (f", and {len(rest)} more" if rest else "")
            raise NotFoundError(f"There is no {self.kind} {quoted(name)}. The store has: {known}.")
        return resolve_link(link)

    def additions_folder(self, name: str, found: Path) -> Path:
        """Return the folder in which to store what is derived later from the one called `name`.

        That is `found`, the folder that `find` gave, unless it is bundled and so read-only. Then it
        is a hidden folder in the store, named by the manifest's checksum, so that each release has
        its own.
        """
        if name not in self.bundled:
            return found
        release = zlib.crc32((self.bundled[name] / MANIFEST).read_bytes())
        return self.folder / f".{name}.{release:08x}"

    def destination(self, name: str, replace: bool) -> Destination:
        """Return where a job can publish under `name`.

        Raises:
            InvalidArgumentError: The name is malformed, or that of a bundled folder.
            AlreadyExistsError: The name is taken, and `replace` is false.
        """
        self.check_own(name)
        destination = Destination(self.link(name), f"The {self.kind} {quoted(name)}", replace)
        destination.check_free()
        return destination

    def delete(self, name: str) -> None:
        """Delete the published folder of this name. A bundled or unknown name raises an error."""
        self.check_own(name)
        self.find(name)
        with self.holding(name), _changing_link(link := self.link(name)):
            link.rename(_new_hidden_path(link))

    @contextmanager
    def holding(self, name: str) -> Iterator[Path | None]:
        """Yield a name's folder, or None if it has none, while no other holder changes it.

        Whoever edits, replaces or deletes a model holds its name meanwhile, so no edit is lost.
        Names share a few locks, so hold only one at a time.
        """
        if name in self.bundled:
            yield self.bundled[name]
            return
        link, number = self.link(name), zlib.crc32(name.encode()) % _NAME_LOCKS
        self.folder.mkdir(exist_ok=True)
        with locked(self.folder, f".lock-{number}"):
            yield resolve_link(link) if (link / MANIFEST).exists() else None

    def check_own(self, name: str) -> None:
        """Raise `InvalidArgumentError` if the name is that of a bundled, read-only folder."""
        if name in self.bundled:
            raise InvalidArgumentError(
                f"The {self.kind} {quoted(name)} comes with Polyseme, and cannot be changed. "
                f"Name a {self.kind} of your own."
            )

    def link(self, name: str) -> Path:
        """Return the path of a name's link, which need not exist. A malformed name is refused."""
        if not _NAME.fullmatch(name):
            raise InvalidArgumentError(
                f"A {self.kind}'s name is 1 to 50 letters, digits, dots, hyphens or underscores, "
                f"and starts with no dot or hyphen; got {quoted(name)}."
            )
        return self.folder / name


def page_of(keys: list[str], token: str, size: int) -> tuple[list[str], str]:
    """Return one page of the sorted `keys`, and the next page's token, which is "" on the last.

    The page holds the first `size` keys after `token`. A size of 0 asks for the largest page
    allowed.
    """
    keys = [key for key in keys if key > token]
    page = keys[: min(size or MAX_BATCH, MAX_BATCH)]
    return page, page[-1] if len(page) < len(keys) else ""


def resolve_link(link: Path) -> Path:
    """Return the folder that a link points at now, and record that if `recording_links` is on."""
    folder = link.resolve()
    if (links := _RESOLVED.get()) is not None:
        links.append((link, folder, folder.exists()))
    return folder


@contextmanager
def recording_links() -> Iterator[_ResolvedLinks]:
    """Collect each link that the block resolves, with its folder and whether that existed."""
    links: _ResolvedLinks = []
    token = _RESOLVED.set(links)
    try:
        yield links
    finally:
        _RESOLVED.reset(token)


def recorded_links() -> list[Path]:
    """List the links that have been resolved so far in the enclosing `recording_links` block."""
    return [link for link, _, _ in _RESOLVED.get() or ()]


def read_consistently(read: Callable[[], R]) -> R:
    """Return `read()`, calling it again if a link that it resolved was changed in the meantime.

    A link changes before its old folder is deleted, so a reader whose links stayed as they were saw
    whole folders. An exception from `read` is passed on only if no link changed.

    Raises:
        UnavailableError: A link changed during every attempt.
    """
    for _ in range(_MAX_READ_ATTEMPTS):
        try:
            with recording_links() as links:
                result = read()
        except Exception:
            if _unchanged(links):
                raise
        else:
            if _unchanged(links):
                return result
    raise UnavailableError("What the call reads kept being replaced. Try again.")


def _unchanged(links: _ResolvedLinks) -> bool:
    """Return whether each link still points at the same folder, which exists if it did before."""
    return all(link.resolve() == folder and folder.exists() == was for link, folder, was in links)


@contextmanager
def locked(folder: Path, name: str = ".lock") -> Iterator[None]:
    """Hold a folder's exclusive lock for the block, against every other thread and process."""
    with (folder / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:  # Closing would not free it, if a child was forked meanwhile.
            fcntl.flock(lock, fcntl.LOCK_UN)


@contextmanager
def _changing_link(link: Path) -> Iterator[None]:
    """Lock a link's folder while the block changes the link, and then delete its old versions.

    Versions that a crash left behind are deleted too. One that a visible link points at stays.
    """
    with locked(link.parent):
        before = link.resolve().name
        yield
        _sync(link.parent)
        entries = list(link.parent.iterdir())
        in_use = {entry.resolve().name for entry in entries if not entry.name.startswith(".")}
        for entry in entries:
            version = _VERSION_NAME.fullmatch(entry.name)
            is_own = version and (version[1] == link.name or entry.name == before)
            if is_own and entry.name not in in_use:
                entry.unlink() if entry.is_symlink() else shutil.rmtree(entry, ignore_errors=True)
        for entry in link.parent.glob(f"{_DRAFT}*"):
            with suppress(FileNotFoundError):
                if entry.stat().st_mtime < time.time() - _DRAFT_SECONDS:
                    shutil.rmtree(entry)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Yield an empty hidden folder within another, which is deleted unless it is published."""
    with TemporaryDirectory(prefix=_DRAFT, dir=folder, ignore_cleanup_errors=True) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft


def make_replaceable(folder: Path) -> None:
    """Turn a folder within a draft into a link to a version, which one rename can replace."""
    folder.symlink_to(folder.rename(_new_hidden_path(folder)).name)


def _new_hidden_path(link: Path) -> Path:
    """Return an unused path beside a link, for a version of it: .<name>.<random id>."""
    return link.with_name(f".{link.name}.{uuid4().hex}")


def _sync(path: Path) -> None:
    """Flush a file, or a folder's list of entries, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

"""The folder that holds models and corpora.

Something is published by pointing a symbolic link at a finished, hidden folder, so it appears
whole or not at all, and is never changed afterwards.
"""

import fcntl
import os
import re
import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from polyseme.errors import AlreadyExistsError, InvalidArgumentError, NotFoundError, quoted
from polyseme.settings import MAX_BATCH, MODEL
from polyseme_services.runtime.manifest import MANIFEST
from polyseme_services.runtime.work import Progress

STARTER = Path(__file__).resolve().parents[1] / "starter"

_LISTED = 20
_NAME = re.compile(r"\w[\w.-]{0,49}")


def default_home() -> Path:
    return Path(os.environ.get("POLYSEME_HOME") or "~/.polyseme").expanduser().resolve()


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
        """The names after `token`, and the next page's token, which is empty on the last."""
        names = [name for name in self.names() if name > token]
        page = names[: min(size or MAX_BATCH, MAX_BATCH)]
        return page, page[-1] if len(page) < len(names) else ""

    def find(self, name: str) -> Path:
        """The folder that the name stands for now. A later replacement gets another folder."""
        if name in self.bundled:
            return self.bundled[name]
        if not ((link := self._link(name)) / MANIFEST).exists():
            names = self.names()
            known = ", ".join(names[:_LISTED]) or "none"
            known += f", and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
            raise NotFoundError(f"There is no {self.kind} {quoted(name)}. The store has: {known}.")
        return link.resolve()

    def additions(self, name: str) -> Path:
        """The folder for what is added later. A bundled one's is in the store, for each release."""
        if name not in self.bundled:
            return self.find(name)
        release = zlib.crc32((self.bundled[name] / MANIFEST).read_bytes())
        return self.folder / f".{name}.{release:08x}"

    def check_free(self, name: str, replace: bool) -> None:
        if name in self.bundled:
            raise InvalidArgumentError(
                f"The {self.kind} {quoted(name)} comes with Polyseme, and cannot be changed. "
                f"Name a {self.kind} of your own."
            )
        check_free(self._link(name), replace, self._title(name))

    def publish(self, draft: Path, name: str, replace: bool, progress: Progress) -> Path:
        return publish(draft, self._link(name), replace, self._title(name), progress)

    def _title(self, name: str) -> str:
        return f"The {self.kind} {quoted(name)}"

    def _link(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InvalidArgumentError(
                f"A {self.kind}'s name is 1 to 50 letters, digits, dots, hyphens or underscores, "
                f"and starts with no dot or hyphen; got {quoted(name)}."
            )
        return self.folder / name


def model_shelf(home: Path) -> Shelf:
    return Shelf("model", home / "models", {MODEL: STARTER})


def corpus_shelf(home: Path) -> Shelf:
    return Shelf("corpus", home / "corpora", {})


def check_free(link: Path, replace: bool, title: str) -> None:
    if link.exists() and not replace:
        raise AlreadyExistsError(f"{title} exists. To overwrite it, pass replace (--replace).")


def publish(draft: Path, link: Path, replace: bool, title: str, progress: Progress) -> Path:
    """Move a finished folder behind `link`, and return where it now lies."""
    _flush(draft)
    progress("publishing", 0)  # The last chance to cancel.
    link.parent.mkdir(parents=True, exist_ok=True)
    with (link.parent / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        check_free(link, replace, title)
        if link.is_dir() and not link.is_symlink():
            # A model's first predictor, or part of a store that was copied without its links.
            old = link.rename(_hidden_beside(link))
        else:
            old = link.resolve()
        version, pointer = draft.rename(_hidden_beside(link)), _hidden_beside(link)
        pointer.symlink_to(version.name)
        pointer.replace(link)
    if old.parent == link.parent.resolve() and old.name.startswith("."):
        shutil.rmtree(old, ignore_errors=True)
    return version


def _hidden_beside(link: Path) -> Path:
    return link.with_name(f".{link.name}.{uuid4().hex}")


def _flush(folder: Path) -> None:
    """Otherwise a power cut could leave a link to files that never reached the disk."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                os.fsync(file.fileno())

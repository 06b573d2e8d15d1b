"""Keeping a model's senses from changing, and taking a copy of them that shares their files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from polyseme.errors import NotFoundError
from polyseme_services.runtime.store.shelves import Shelf, locked

_LOCK = ".editing"


@contextmanager
def holding(models: Shelf, name: str) -> Iterator[Path | None]:
    """Yield a model's folder, or None if there is none, while nobody else changes its senses.

    Whoever makes a revision or replaces the model holds it meanwhile, so no edit is ever lost.
    """
    while True:
        try:
            folder = models.find(name)
        except NotFoundError:
            folder = None
        with ExitStack() as held:
            if folder and name not in models.bundled:
                with suppress(FileNotFoundError):
                    (folder / _LOCK).mkdir(exist_ok=True)
                    held.enter_context(locked(folder / _LOCK))
                if models.link(name).resolve() != folder:  # It was replaced during the wait.
                    continue
            yield folder
            return


def share_files(source: Path, target: Path, *left_out: str, is_bundled: bool = False) -> None:
    """Copy a published folder without its hidden files, as hard links unless it `is_bundled`."""
    copy = shutil.copyfile if is_bundled else os.link
    target.mkdir(exist_ok=True)
    for path in source.iterdir():
        if path.name.startswith(".") or path.name in left_out:
            continue
        if path.is_dir():
            share_files(path, target / path.name, is_bundled=is_bundled)
        else:
            copy(path, target / path.name)

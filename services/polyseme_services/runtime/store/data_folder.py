"""The folder that an operator offers to clients, so that large corpora need no upload."""

import os
from collections.abc import Iterable
from pathlib import Path

from polyseme.errors import BadFileError, InvalidArgumentError, MissingDataError, quoted
from polyseme.files import files_under
from polyseme_services.runtime.store.sources import Source


def data_sources(paths: Iterable[str]) -> list[Source]:
    """The files at these paths under POLYSEME_DATA. Neither a path nor a link may lead out."""
    found: dict[Path, Source] = {}
    for given in paths:
        if not (folder := os.environ.get("POLYSEME_DATA")):
            raise MissingDataError(
                "POLYSEME_DATA is not set. Set it (for the gateway, if any), or drop from_data."
            )
        root = Path(folder).expanduser().resolve()
        if "\0" in given or Path(given).is_absolute() or ".." in Path(given).parts:
            raise _outside(given)
        try:
            _resolved(root / given, root, given)
            files = files_under(root / given)
        except (BadFileError, OSError):
            raise BadFileError(f"The data folder has no files at {quoted(given)}.") from None
        for file in files:
            name = os.fsencode(file.relative_to(root)).decode(errors="replace")
            path = _resolved(file, root, name)
            found.setdefault(path, Source(path, name))
    return list(found.values())


def _resolved(path: Path, root: Path, name: str) -> Path:
    if not (real := Path(os.path.realpath(path))).is_relative_to(root):
        raise _outside(name)
    return real


def _outside(name: str) -> InvalidArgumentError:
    return InvalidArgumentError(
        f"{quoted(name)} is not within the data folder. Give a path relative to that folder."
    )

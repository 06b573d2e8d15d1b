"""The folder that an operator offers to clients, so that large files need no upload."""

import os
from collections.abc import Iterable
from pathlib import Path

from polyseme.errors import BadFileError, InvalidArgumentError, MissingDataError, quoted
from polyseme.files import files_under
from polyseme_services.runtime.store.sources import Source


def data_sources(paths: Iterable[str]) -> list[Source]:
    """List the files at or under these paths, which are relative to POLYSEME_DATA, each once.

    Raises:
        MissingDataError: POLYSEME_DATA is not set.
        InvalidArgumentError: A path, or a symbolic link, leads out of the data folder.
        BadFileError: There are no files at a path.
    """
    found: dict[Path, Source] = {}
    for given in paths:
        if not (folder := os.environ.get("POLYSEME_DATA")):
            raise MissingDataError(
                "POLYSEME_DATA is not set. Set it (for the gateway, if any), or drop `from_data`."
            )
        root = Path(folder).expanduser().resolve()
        if "\0" in given or Path(given).is_absolute() or ".." in Path(given).parts:
            raise _outside_error(given)
        try:
            _resolve_within(root / given, root, given)
            files = files_under(root / given)
        except (BadFileError, OSError):
            raise BadFileError(f"The data folder has no files at {quoted(given)}.") from None
        for file in files:
            name = os.fsencode(file.relative_to(root)).decode(errors="replace")
            path = _resolve_within(file, root, name)
            found.setdefault(path, Source(path, name))
    return list(found.values())


def _resolve_within(path: Path, root: Path, name: str) -> Path:
    """Resolve the symbolic links in `path`, and refuse it, as `name`, if it is outside `root`."""
    if not (real := Path(os.path.realpath(path))).is_relative_to(root):
        raise _outside_error(name)
    return real


def _outside_error(name: str) -> InvalidArgumentError:
    """Create the error for a path that leads out of the data folder."""
    return InvalidArgumentError(
        f"{quoted(name)} is not within the data folder. Give a path relative to that folder."
    )

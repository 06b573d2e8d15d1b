"""The permissions that keep other users of a machine out of the store.

Everything in a store lies in one of a few folders, so closing those closes all of it. The store's
own folder may be one that the user also keeps other things in, and is then left as it is.
"""

import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from polyseme_services.runtime.store.shelves import DEFAULT_HOME

_SHARED_WITH_GROUP = stat.S_ISGID | stat.S_IWGRP
"""The bits that give a folder to a group, as Kubernetes's fsGroup and `chmod g+rws` set them."""


def create_store(home: Path, names: Iterable[str]) -> None:
    """Create the store's folder and those of its named subfolders that it lacks, all private."""
    home.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    for name in names:
        if not (home / name).exists():
            (home / name).mkdir(stat.S_IRWXU, exist_ok=True)
            (home / name).chmod(_private_mode(home))


def make_store_private(home: Path, names: Iterable[str]) -> None:
    """Take other users' access away from the named subfolders of a store, where this user may.

    The store's own folder is closed too if it is the default one, which holds nothing else.
    """
    folders = [home / name for name in names]
    if home == DEFAULT_HOME.expanduser().resolve():
        folders.append(home)
    for folder in folders:
        with suppress(OSError):  # It is absent, read-only, or another user's.
            mode = stat.S_IMODE(folder.stat().st_mode)
            if (closed := mode & _private_mode(home)) != mode:
                folder.chmod(closed)


def _private_mode(home: Path) -> int:
    """Return the mode for a store's subfolder: open to its owner, and to a group that shares it."""
    is_shared = home.stat().st_mode & _SHARED_WITH_GROUP == _SHARED_WITH_GROUP
    return stat.S_IRWXU | (stat.S_IRWXG | stat.S_ISGID if is_shared else 0)

"""Taking a copy of a published folder that shares its files."""

import os
import shutil
from pathlib import Path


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

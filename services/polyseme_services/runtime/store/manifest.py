"""The manifest that describes every published folder."""

import json
from pathlib import Path
from typing import Any

from polyseme.errors import BadFileError

FORMAT_VERSION = 3
MANIFEST = "manifest.json"


def write_manifest(folder: Path, **entries: Any) -> None:
    """Write a folder's manifest.json, with `entries` and the current format version."""
    text = json.dumps({"format_version": FORMAT_VERSION, **entries}, indent=2)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> dict[str, Any]:
    """Read a folder's manifest.json. Raise `BadFileError` if its format is newer than ours."""
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format_version"] > FORMAT_VERSION:
        raise BadFileError(
            f"The store holds data in format {manifest['format_version']}, and this Polyseme "
            f"reads formats up to {FORMAT_VERSION}. Upgrade Polyseme."
        )
    return manifest

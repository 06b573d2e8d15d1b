"""The manifest that describes every published folder."""

import json
from pathlib import Path
from typing import Any

from polyseme.errors import BadFileError

FORMAT_VERSION = 2
MANIFEST = "manifest.json"


def write_manifest(folder: Path, **entries: Any) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **entries}, indent=2)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format_version"] > FORMAT_VERSION:
        raise BadFileError(
            f"The store holds data in format {manifest['format_version']}, and this Polyseme "
            f"reads formats up to {FORMAT_VERSION}. Upgrade Polyseme."
        )
    return manifest

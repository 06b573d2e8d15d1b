"""This module keeps what takes long in a folder, so that a build that was stopped can go on."""

import pickle
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from polyseme_services.runtime.arrays import Floats

T = TypeVar("T")


class Work:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Return the result that is kept under `name`, computing it first if there is none."""
        path = self.folder / f"{name}.pickle"
        if not path.exists():
            print(f"Computing {name}", flush=True)
            self._keep(path, compute())
        return pickle.loads(path.read_bytes())

    def vectors(
        self, name: str, items: Sequence[Hashable], encode: Callable[[list[Any]], Floats]
    ) -> Floats:
        """Return a vector for each item, encoding only those that are not yet kept under `name`."""
        rows, kept = self.once(name, lambda: ({}, []))
        if new := [item for item in dict.fromkeys(items) if item not in rows]:
            print(f"Encoding {len(new):,} {name}", flush=True)
            rows |= {item: row for row, item in enumerate(new, len(rows))}
            kept.append(encode(new).astype(np.float16))
            self._keep(self.folder / f"{name}.pickle", (rows, kept))
        return np.concatenate(kept)[[rows[item] for item in items]].astype(np.float32)

    def _keep(self, path: Path, value: object) -> None:
        partial = self.folder / "partial"
        partial.write_bytes(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        partial.replace(path)

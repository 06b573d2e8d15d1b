"""Features that are measured once: each task keeps its words' values, so a job can resume."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.geometry.words import WordSpace
from polyseme_services.research.thesis.features import FeatureGroup, feature_set
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.store.files import new_id
from polyseme_services.runtime.store.manifest import MANIFEST, write_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.topology.measurements import Columns


@dataclass(frozen=True)
class FeatureCache:
    words: WordSpace
    additions: Path
    """The folder for what is added to the model."""
    compute: Compute
    progress: Progress

    def set_columns(self, name: str, rows: Ints) -> Columns:
        return feature_set(name, lambda group: self.group_values(group, rows))

    def group_values(self, group: FeatureGroup, rows: Ints) -> Floats:
        """One row of values for each of `rows`, which are distinct."""
        folder = self.additions / "features" / f"{group.name}-{self.words.search}"
        for level in (folder.parent, folder):  # No more, or a replaced model's would come back.
            level.mkdir(exist_ok=True)
        if not (folder / MANIFEST).exists():
            write_manifest(folder, columns=group.columns, neighbours=group.neighbours)
        places = np.full(len(self.words), -1)
        places[rows] = np.arange(len(rows))
        values = np.empty((len(rows), len(group.columns)), np.float32)
        missing = np.ones(len(rows), bool)
        for kept, part in _parts(folder):
            wanted = places[kept] >= 0
            values[places[kept[wanted]]], missing[places[kept[wanted]]] = part[wanted], False

        left, step = rows[missing], group.words_at_once
        blocks = [left[start : start + step] for start in range(0, len(left), step)]
        task = partial(_measure_and_keep, group, self.words, folder)
        with closing(self.compute.tasks()) as tasks:
            parts = tasks.map(task, blocks, f"measuring {group.name} features", self.progress)
            for block, part in zip(blocks, parts, strict=True):
                values[places[block]] = part
        return values


def _parts(folder: Path) -> Iterator[tuple[Ints, Floats]]:
    for path in folder.glob("*.npz"):
        with np.load(path) as part:
            yield part["rows"], part["values"]


def _measure_and_keep(group: FeatureGroup, words: WordSpace, folder: Path, rows: Ints) -> Floats:
    with threadpool_limits(1):
        values = group.measure(words, rows)
    path = folder / f"{new_id()}.partial"
    with path.open("wb") as file:
        np.savez(file, rows=rows, values=values)
        file.flush()
        os.fsync(file.fileno())
    path.rename(path.with_suffix(".npz"))
    return values

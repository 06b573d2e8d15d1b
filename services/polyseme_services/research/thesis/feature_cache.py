"""A cache of the thesis's features on disk. Each task saves its values, so a job can resume."""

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
from polyseme_services.runtime.arrays import Floats, Ints, blocks_of
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.store.files import new_id
from polyseme_services.runtime.store.manifest import MANIFEST, write_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.topology.measurements import Columns


@dataclass(frozen=True)
class FeatureCache:
    """Measures the thesis's features of a model's words once, and keeps them in the store.

    Attributes:
        words: The model, with the neighbour search to use.
        additions: The folder for what is added to the model, under which the cache lies.
        compute: Runs the tasks that measure words.
        progress: Is told how far the measuring has come.
    """

    words: WordSpace
    additions: Path
    compute: Compute
    progress: Progress

    def feature_columns(self, name: str, rows: Ints) -> Columns:
        """Return the features of the set `name` for the words in `rows`, each of shape (n,).

        The name is "cheap", "thesis" or "full". Words that are not cached yet are measured.
        """
        return feature_set(name, lambda group: self.group_values(group, rows))

    def group_values(self, group: FeatureGroup, rows: Ints) -> Floats:
        """Return a group's features for the words in `rows`, shape (n, len(group.columns)).

        The rows must be distinct. Cached values are read from disk. The other words are measured in
        parallel tasks, each of which adds its block to the cache.
        """
        folder = self.additions / "features" / f"{group.name}-{self.words.search}"
        for level in (folder.parent, folder):  # No parents, or a replaced model's would come back.
            level.mkdir(exist_ok=True)
        if not (folder / MANIFEST).exists():
            write_manifest(folder, columns=group.columns, neighbours=group.neighbours)
        positions = np.full(len(self.words), -1)
        positions[rows] = np.arange(len(rows))
        values = np.empty((len(rows), len(group.columns)), np.float32)
        missing = np.ones(len(rows), bool)
        for cached_rows, part in _cached_blocks(folder):
            at = positions[cached_rows]
            values[at[at >= 0]], missing[at[at >= 0]] = part[at >= 0], False

        blocks = blocks_of(rows[missing], group.words_at_once)
        task = partial(_measure_and_save, group, self.words, folder)
        with closing(self.compute.tasks()) as tasks:
            parts = tasks.map(task, blocks, f"measuring {group.name} features", self.progress)
            for block, part in zip(blocks, parts, strict=True):
                values[positions[block]] = part
        return values


def _cached_blocks(folder: Path) -> Iterator[tuple[Ints, Floats]]:
    """Yield the words' rows and their features from each finished file in a group's `folder`."""
    for path in folder.glob("*.npz"):
        with np.load(path) as part:
            yield part["rows"], part["values"]


def _measure_and_save(group: FeatureGroup, words: WordSpace, folder: Path, rows: Ints) -> Floats:
    """Measure a group's features for the words in `rows`, save them in `folder`, and return them.

    The file gets its final name only once it is on disk, so no reader meets half a block.
    """
    with threadpool_limits(1):
        values = group.measure(words, rows)
    path = folder / f"{new_id()}.partial"
    with path.open("wb") as file:
        np.savez(file, rows=rows, values=values)
        file.flush()
        os.fsync(file.fileno())
    path.rename(path.with_suffix(".npz"))
    return values

"""A clustering in the store: words or points in named clusters, and the trials of its search."""

import json
from collections import Counter
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme_services.clustering.items import Items
from polyseme_services.clustering.search import GridResult, ScoredSetting
from polyseme_services.clustering.validation import NOISE, centroids
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.manifest import read_manifest, write_manifest
from polyseme_services.runtime.store.shelves import Shelf
from polyseme_services.vectors.model import Model

_NAMING_WORDS = 3
"""The number of central words that make up a cluster's name."""


def number_clusters(points: Floats, labels: Ints, is_unit: bool = True) -> tuple[Ints, Ints]:
    """Renumber clusters by size, and order the points for a listing.

    Args:
        points: Their coordinates, shape (n, d).
        labels: Each point's label from an algorithm, with −1 for noise, shape (n,).
        is_unit: Whether the points are unit vectors.

    Returns:
        Two arrays of shape (n,). The first has each point's cluster, from 1 for the largest, with 0
        for noise. The second has the points' indices, cluster by cluster with the most central
        first, and the noise last.
    """
    kept = labels != NOISE
    _, first, numbered, sizes = np.unique(
        labels[kept], return_index=True, return_inverse=True, return_counts=True
    )
    clusters, centrality = np.zeros(len(points), np.intp), np.zeros(len(points))
    clusters[kept] = np.argsort(np.lexsort((first, -sizes)))[numbered] + 1
    means = centroids(points[kept], numbered)[numbered]
    # Rounded, so that the two words of a pair tie, and stay in the order given.
    if is_unit:
        centrality[kept] = np.einsum("ij,ij->i", points[kept], means, dtype=float).round(4)
    else:
        centrality[kept] = -np.linalg.norm(points[kept] - means, axis=1).astype(np.float32)
    return clusters, np.lexsort((-centrality, clusters, ~kept))


def cluster_name(central_first: list[str]) -> str:
    """Name a cluster by its first few words, given with the most central first."""
    return ", ".join(dict.fromkeys(central_first[:_NAMING_WORDS]))


def write_clustering(
    folder: Path,
    items: Items,
    rows: Ints | None,
    outcome: GridResult,
    unknown: list[str],
    seed: int,
) -> None:
    """Create `folder`, and write a search's best clustering and all its trials there.

    `rows` are the model's rows of the clustered `items`. If that is None they are a user's points,
    and are stored too. The manifest records the best trial, the requested words that are `unknown`
    to the model, and the `seed`.
    """
    clusters, order = number_clusters(items.points, outcome.labels, items.is_unit)
    tree: dict[str, Any] = {} if outcome.tree is None else {"tree": outcome.tree}
    folder.mkdir()
    if rows is None:
        items.save(folder)
        rows = np.arange(len(clusters))
    np.savez(folder / "clusters.npz", rows=rows, clusters=clusters, order=order, **tree)
    trials = [trial_fields(trial) for trial in outcome.trials]
    (folder / "trials.json").write_text(json.dumps(trials), encoding="utf-8")
    write_manifest(folder, words=len(rows), best=trials[0], unknown=unknown, seed=seed)


def trial_fields(trial: ScoredSetting) -> dict[str, Any]:
    """Convert a trial to the fields of a `Trial` message, which are also what is stored."""
    return {
        "algorithm": trial.setting.algorithm,
        "options": ", ".join(f"{key}={value}" for key, value in trial.setting.options.items()),
        "clusters": trial.clusters,
        "noise": trial.noise,
        **(asdict(trial.scores) if trial.scores else {}),
    }


class StoredClustering:
    """A clustering of a model's words or of a user's points, read from its folder in the store."""

    def __init__(self, folder: Path, model: Model) -> None:
        """Read the clustering in `folder`, which is stored with `model`.

        `rows` are the words' rows in ascending order, `clusters` and `order` are as
        `number_clusters` returns them, and `tree` is the linkage matrix if there is one.
        `cloud` holds the points, unless they are the model's words.
        """
        self._folder, self._model, self.manifest = folder, model, read_manifest(folder)
        with np.load(folder / "clusters.npz") as stored:
            self.rows, self.clusters = stored["rows"], stored["clusters"]
            self.order = stored["order"]
            self.tree: Floats | None = stored.get("tree")
        self.cloud = Items.load(folder) if (folder / "points.npy").exists() else None

    @property
    def trials(self) -> list[dict[str, Any]]:
        """The fields of each trial of the search, with the best first, read from their file."""
        return list(json.loads((self._folder / "trials.json").read_bytes()))

    @property
    def items(self) -> Items:
        """The words or points that were clustered, in the order of `rows`."""
        return self.cloud or Items.of_words(self._model, self.rows)

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """The rows of each cluster's members, most central first. Cluster 0 is the noise."""
        found: dict[int, list[int]] = {}
        for row, cluster in np.column_stack([self.rows, self.clusters])[self.order].tolist():
            found.setdefault(cluster, []).append(row)
        return found

    @property
    def central_first(self) -> Ints:
        """The words' rows: each cluster's most central word, then each one's second, and so on."""
        clusters = self.clusters[self.order]
        _, starts, own = np.unique(clusters, return_index=True, return_inverse=True)
        ranks = np.arange(len(clusters)) - starts[own]
        return self.rows[self.order[np.argsort(ranks, kind="stable")]]

    def name_of(self, cluster: int) -> str:
        """Return the name of the cluster with this number, which is empty for the noise, 0."""
        return self._cluster_names[cluster] if cluster else ""

    @cached_property
    def _cluster_names(self) -> dict[int, str]:
        """Each cluster's name. Points may share labels, so equal names get the cluster's number."""
        names = {
            n: cluster_name(self.names(rows[:_NAMING_WORDS])) for n, rows in self.members.items()
        }
        uses = Counter(names.values())
        return {n: name if uses[name] == 1 else f"{n}: {name}" for n, name in names.items()}

    def names(self, rows: list[int]) -> list[str]:
        """Return the words in these rows, or the points' labels or numbers."""
        names = self.cloud.names if self.cloud else self._model.words
        return [names[row] for row in rows]


def clustering_shelf(models: Shelf, model: Model) -> Shelf:
    """Return the shelf of the store that holds a model's clusterings."""
    folder = models.additions_folder(model.name, model.folder) / "clusterings"
    return Shelf("clustering", folder, {})


def open_clustering(models: Shelf, model: Model, name: str) -> StoredClustering:
    """Open the model's stored clustering `name`, which stays cached with the model."""
    return model.derived(StoredClustering, clustering_shelf(models, model).find(name), model)

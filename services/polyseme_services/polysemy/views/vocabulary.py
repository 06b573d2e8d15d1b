"""A model's frequent words on a map, with their clusters and ambiguity."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from polyseme.progress import check_abandoned
from polyseme.settings import ATLAS_WORDS
from polyseme_services.clustering.drawing.projection import MOST_WORDS_FOR_PCA
from polyseme_services.clustering.stored import cluster_name
from polyseme_services.geometry.words import WordSpace
from polyseme_services.polysemy.views.limits import MAX_ATLAS_WORDS
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import run_in_subprocess
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_NAMING_CANDIDATES = 100
_LAYOUT_SIZES = (2_000, 10_000, ATLAS_WORDS, MAX_ATLAS_WORDS)

Layout = tuple[Floats, Ints, list[str]]
"""Each word's place in the unit square, each word's cluster, and the clusters' names."""


def vocabulary_map(model: Model, inventory: Inventory | None, top: int) -> dict[str, Any]:
    """The fields of an `Atlas` of the `top` most frequent words.

    A large layout takes seconds, so only a few sizes are computed, each once. The words keep
    their places in the smallest layout that has them all.
    """
    rows = model.derived(Frequencies, model).order[:top]
    if len(rows) <= MOST_WORDS_FOR_PCA:
        places, clusters, names = _layout(WordSpace(model.folder, model.name), rows)
    else:
        size = min(len(model), *(size for size in _LAYOUT_SIZES if size >= len(rows)))
        places, clusters, names = model.derived(_large_layout, model, size)
    ambiguity = np.full(len(rows), -1.0)
    if inventory:
        ambiguity = np.where(inventory.counts[rows] > 0, expit(inventory.log_odds[rows]), -1)
    x, y = places[: len(rows)].astype(float).round(5).T.tolist()
    return {
        "words": [model.words[row] for row in rows.tolist()],
        "x": x,
        "y": y,
        "clusters": clusters[: len(rows)].tolist(),
        "ambiguity": ambiguity.round(4).tolist(),
        "cluster_names": names,
    }


def _large_layout(model: Model, size: int) -> Layout:
    """Compute the layout in a process of its own, which is ended if the caller leaves."""
    rows = model.derived(Frequencies, model).order[:size]
    work = partial(_layout, WordSpace(model.folder, model.name), rows)
    return run_in_subprocess(work, ThisMachine(), "", lambda *_, **__: check_abandoned())


def _layout(words: WordSpace, rows: Ints) -> Layout:
    from polyseme_services.clustering.drawing.atlas import atlas

    points = words.points(rows)
    places, clusters = atlas(points)
    names, middle = [], points.mean(axis=0)
    for cluster in range(clusters.max() + 1):
        # Of its frequent words, since the most central of all are obscure.
        members = np.flatnonzero(clusters == cluster)
        frequent = members[:_NAMING_CANDIDATES]
        centrality = points[frequent] @ (points[members].mean(axis=0) - middle)
        central_first = rows[frequent[np.argsort(-centrality, kind="stable")]]
        names.append(cluster_name([words.model.words[row] for row in central_first.tolist()]))
    return places, clusters, names

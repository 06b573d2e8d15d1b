"""A model's frequent words on a map, with their clusters and ambiguity."""

from functools import partial
from typing import Any

import numpy as np

from polyseme.progress import check_abandoned
from polyseme.settings import ATLAS_WORDS
from polyseme_services.clustering.drawing.projection import MOST_WORDS_FOR_PCA
from polyseme_services.clustering.stored import cluster_name
from polyseme_services.geometry.words import WordSpace
from polyseme_services.polysemy.views.limits import MAX_ATLAS_WORDS
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import run_in_subprocess
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.senses.inventory.describing import ambiguity_of_word
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_NAMING_CANDIDATES = 100
"""A cluster is named from this many of its most frequent words, as others are obscure."""
_LAYOUT_SIZES = (2_000, 10_000, ATLAS_WORDS, MAX_ATLAS_WORDS)
"""The numbers of words for which a large layout is computed and cached."""

Layout = tuple[Floats, Ints, list[str]]
"""Each word's place in the unit square, each word's cluster, and the clusters' names."""


def vocabulary_map(model: Model, inventory: Inventory | None, top: int) -> dict[str, Any]:
    """Return the fields of an `Atlas` of the model's `top` most frequent words.

    A word's ambiguity runs from 0 to 1, and is −1 if `inventory` has no senses for it. A large
    layout takes seconds, so only a few sizes are computed, each once. The words keep their places
    in the smallest layout that has them all.
    """
    rows = model.derived(Frequencies, model).order[:top]
    if len(rows) <= MOST_WORDS_FOR_PCA:
        places, clusters, names = _layout(WordSpace(model.folder, model.name), rows)
    else:
        size = min(len(model), *(size for size in _LAYOUT_SIZES if size >= len(rows)))
        places, clusters, names = model.derived(_large_layout, model, size)
    words = model.words_at(rows)
    x, y = places[: len(rows)].astype(float).round(5).T.tolist()
    return {
        "words": words,
        "x": x,
        "y": y,
        "clusters": clusters[: len(rows)].tolist(),
        "ambiguity": [
            round(ambiguity_of_word(inventory, word), 4) if inventory else -1 for word in words
        ],
        "cluster_names": names,
    }


def _large_layout(model: Model, size: int) -> Layout:
    """Lay out the `size` most frequent words in a subprocess, which ends if the caller leaves."""
    rows = model.derived(Frequencies, model).order[:size]
    work = partial(_layout, WordSpace(model.folder, model.name), rows)
    return run_in_subprocess(work, ThisMachine(), "", lambda *_, **__: check_abandoned())


def _layout(words: WordSpace, rows: Ints) -> Layout:
    """Place the words in `rows`, given most frequent first, on a map, and cluster them.

    A cluster is named by those of its frequent words that lie furthest in its direction from the
    mean of all the words.

    Returns:
        The places in the unit square, shape (n, 2), each word's cluster from 0, shape (n,), and the
        clusters' names.
    """
    from polyseme_services.clustering.drawing.atlas import atlas

    points = words.points(rows)
    places, clusters = atlas(points)
    names, middle = [], points.mean(axis=0)
    for cluster in range(clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        frequent = members[:_NAMING_CANDIDATES]
        centrality = points[frequent] @ (points[members].mean(axis=0) - middle)
        central_first = rows[frequent[np.argsort(-centrality, kind="stable")]]
        names.append(cluster_name(words.model.words_at(central_first)))
    return places, clusters, names

"""A model's frequent words on a map, with their clusters and ambiguity."""

from typing import Any

import numpy as np
from scipy.special import expit

from polyseme_services.clustering.drawing.atlas import atlas
from polyseme_services.clustering.stored import cluster_name
from polyseme_services.corpus.frequency import Frequencies
from polyseme_services.index.model import Model
from polyseme_services.polysemy.senses.inventory import Inventory

_NAMING_CANDIDATES = 100


def vocabulary_map(model: Model, inventory: Inventory | None, top: int) -> dict[str, Any]:
    """The fields of an `Atlas`."""
    rows = Frequencies(model).order[:top]
    points, words = model.vectors.unit(rows), [model.words[row] for row in rows.tolist()]
    places, clusters = atlas(points)
    names, middle = [], points.mean(axis=0)
    for cluster in range(clusters.max() + 1):
        # Of its frequent words, since the most central of all are obscure.
        members = np.flatnonzero(clusters == cluster)
        frequent = members[:_NAMING_CANDIDATES]
        centrality = points[frequent] @ (points[members].mean(axis=0) - middle)
        central_first = frequent[np.argsort(-centrality, kind="stable")]
        names.append(cluster_name([words[place] for place in central_first]))
    ambiguity = np.full(len(rows), -1.0)
    if inventory:
        ambiguity = np.where(inventory.counts[rows] > 0, expit(inventory.log_odds[rows]), -1)
    x, y = places.astype(float).round(5).T.tolist()
    return {
        "words": words,
        "x": x,
        "y": y,
        "clusters": clusters.tolist(),
        "ambiguity": ambiguity.round(4).tolist(),
        "cluster_names": names,
    }

"""A word's neighbours on a plane, with the sense that each belongs to."""

from typing import Any

import numpy as np

from polyseme_services.clustering.drawing.projection import principal_plane
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.inventory.stored import NAMES, Inventory
from polyseme_services.vectors.centred import NO_WORD, unit
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import cosine

_WORDS = 60
_BINS = 30


def surroundings(model: Model, inventory: Inventory | None, row: int) -> list[dict[str, Any]]:
    """The fields of each `NearWord`, nearest first.

    A word's own neighbours are mostly of its main sense, so each sense brings in its own.
    """
    senses = inventory.vectors.in_model(row) if inventory and inventory.counts[row] else None
    centres = model.vectors.unit(np.array([row])) if senses is None else unit(senses)
    near = model.search().nearest(centres, min(_WORDS // len(centres) + 1, len(model)))
    if inventory and len(centres) > 1:
        near = np.hstack([near, inventory.neighbours[inventory.numbers(row), :NAMES]])
    rows: Ints = np.setdiff1d(near, [row, NO_WORD])
    points, similarities = model.vectors.unit(rows), cosine(model.vectors, np.array(row), rows)
    nearest = (points @ centres.T).argmax(axis=1) + (senses is not None)
    places = principal_plane(points).round(4)
    return [
        {
            "word": model.words[rows[i]],
            "x": places[i, 0],
            "y": places[i, 1],
            "similarity": similarities[i],
            "sense": nearest[i],
        }
        for i in np.argsort(-similarities, kind="stable").tolist()
    ]


def standing(value: float, typical: Floats) -> dict[str, Any]:
    """The fields of a `Standing` among the `typical` values."""
    typical = np.append(typical[np.isfinite(typical)], value)
    low, high = np.quantile(typical, [0.002, 0.998])
    counts, edges = np.histogram(typical.clip(low, high), _BINS)
    return {
        "value": value,
        "share_below": (typical < value).mean(),
        "low": edges[0],
        "high": edges[-1],
        "counts": counts.tolist(),
    }

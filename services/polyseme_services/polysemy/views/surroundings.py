"""A word among others: its neighbours on a plane, and how its measurements compare."""

from typing import Any

import numpy as np

from polyseme_services.clustering.drawing.projection import principal_plane
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.inventory.entries import NAMING_WORDS
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.vectors import in_model_space, naming_rows
from polyseme_services.vectors.centred import NO_WORD, unit
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import cosine

_SHOWN_NEIGHBOURS = 60
"""About this many neighbours are shown around a word."""
_HISTOGRAM_BINS = 30


def neighbour_fields(model: Model, inventory: Inventory | None, row: int) -> list[dict[str, Any]]:
    """Return the fields of a `NearWord` for each neighbour of the word in `row`, nearest first.

    A word's own neighbours are mostly of its main sense, so an equal share is found around each
    sense's vector, and the words that name the senses are added. All are placed along their first
    two principal components. Each gets the number, from 1, of the sense nearest to it, or 0 if the
    word has no senses.
    """
    senses, own = inventory.senses(model.words[row]) if inventory else [], model.vectors.matrix[row]
    found = [in_model_space(inventory, one.entry, one.sense) for one in senses] if inventory else []
    centres = unit(np.array([one if len(one) else own for one in found] or [own]))
    near = model.search().nearest(centres, min(_SHOWN_NEIGHBOURS // len(centres) + 1, len(model)))
    if len(senses) > 1:
        near = np.hstack(
            [near, naming_rows(model, [one.sense for one in senses])[:, :NAMING_WORDS]]
        )
    rows: Ints = np.setdiff1d(near, [row, NO_WORD])
    points, similarities = model.vectors.unit(rows), cosine(model.vectors, np.array(row), rows)
    sense_numbers = (points @ centres.T).argmax(axis=1) + bool(senses)
    places = principal_plane(points).round(4)
    return [
        {
            "word": model.words[rows[i]],
            "x": places[i, 0],
            "y": places[i, 1],
            "similarity": similarities[i],
            "sense": sense_numbers[i],
        }
        for i in np.argsort(-similarities, kind="stable").tolist()
    ]


def standing_fields(value: float, typical: Floats) -> dict[str, Any]:
    """Return the fields of a `Standing`, which compares a word's `value` with `typical` ones.

    `typical` holds the same measurement of other words, shape (n,), where NaN is ignored. The
    fields are the share of the values that are lower, and a histogram in which the most extreme
    0.2% on each side are clipped into the outer bins.
    """
    typical = np.append(typical[np.isfinite(typical)], value)
    low, high = np.quantile(typical, [0.002, 0.998])
    counts, edges = np.histogram(typical.clip(low, high), _HISTOGRAM_BINS)
    return {
        "value": value,
        "share_below": (typical < value).mean(),
        "low": edges[0],
        "high": edges[-1],
        "counts": counts.tolist(),
    }

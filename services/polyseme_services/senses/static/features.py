"""What speaks for a part of a word's vector being a sense of its own.

A violinist is a musician and a person, but so is a cellist. Only "bass" is near both guitars and
fish. So most figures ask how much of a part the words around the word's main sense lack.
"""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.measurements import DIMENSION_COLUMN, TPS_COLUMN, Columns
from polyseme_services.vectors.centred import NO_WORD, inner_products

_RIDGE = 2


def part_features(
    words: Floats, parts: Floats, neighbours: Ints, circle: Ints, points: Floats, measured: Columns
) -> Columns:
    """Each of shape (w, p), for the directions of `words` (w, d) and of their `parts` (w, p, d).

    `neighbours` (w, p, n) and `circle` (w, m), more of the heaviest part's, are places
    in `points`. Those are in order of frequency.
    """
    shares, word = _shares(neighbours), words[:, None]
    means = (shares[:, :, None] @ points[neighbours])[:, :, 0]
    around = points[circle] * (circle != NO_WORD)[..., None]
    gram = inner_products(around, around) + _RIDGE * np.eye(circle.shape[1], dtype=np.float32)
    remainder = (
        word - np.linalg.solve(gram, inner_products(around, word)).transpose(0, 2, 1) @ around
    )
    of_words = {
        "nearest neighbour": measured["similarity/neighbour 1"],
        "tps": measured[TPS_COLUMN],
        "dimension": np.log(measured[DIMENSION_COLUMN]),
    }
    return {
        "peers in remainder": np.vecdot(means, remainder),
        "part beyond circle": np.vecdot(parts, word - _shares(circle)[:, None] @ around),
        "peers beyond peers": np.vecdot(means, word)
        - most_of_heavier(inner_products(means, means)),
        "peers near heavier part": most_of_heavier(inner_products(means, parts)),
        "rarity of peers": np.where(
            shares[..., 0], np.vecdot(shares, np.log(neighbours + 10)), np.nan
        ),
        **{name: values[:, None].repeat(parts.shape[1], 1) for name, values in of_words.items()},
    }


def _shares(places: Ints) -> Floats:
    """The weights of a mean over the places that are filled."""
    filled = places != NO_WORD
    return (filled / np.maximum(filled.sum(axis=-1, keepdims=True), 1)).astype(np.float32)


def most_of_heavier(between_parts: Floats) -> Floats:
    return np.where(np.tri(between_parts.shape[1], k=-1, dtype=bool), between_parts, -1).max(axis=2)

"""The features that speak for a part of a word's vector being a sense of its own.

A violinist is a musician and a person, but so is a cellist. Only "bass" is near both guitars and
fish. So most features ask how much of a part the words around the word's main sense lack.
"""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.measurements import DIMENSION_COLUMN, TPS_COLUMN, Columns
from polyseme_services.vectors.centred import NO_WORD, inner_products

_RIDGE = 2
"""The penalty of the ridge regression that explains a word by its main sense's neighbours."""


def part_features(
    words: Floats, parts: Floats, neighbours: Ints, circle: Ints, points: Floats, measured: Columns
) -> Columns:
    """Compute the features from which a logistic model decides whether a part is a sense.

    Args:
        words: The unit directions of w words, shape (w, d).
        parts: The unit directions of their p parts, heaviest first, shape (w, p, d).
        neighbours: Each part's neighbours, as indices into `points`, shape (w, p, n).
        circle: A longer list of the heaviest part's neighbours, likewise, shape (w, m).
        points: The directions of the reference words, most frequent first.
        measured: The words' geometric features, from `measure_words`.

    Returns:
        The features, each of shape (w, p). Their names are written to the manifest, and call the
        neighbours "peers". The "remainder" is what a regression on the circle leaves of the word.
    """
    shares, word = _mean_weights(neighbours), words[:, None]
    means = (shares[:, :, None] @ points[neighbours])[:, :, 0]
    around = points[circle] * (circle != NO_WORD)[..., None]
    gram = inner_products(around, around) + _RIDGE * np.eye(circle.shape[1], dtype=np.float32)
    coefficients = np.linalg.solve(gram, inner_products(around, word))
    remainder = word - coefficients.transpose(0, 2, 1) @ around
    overlap = most_of_heavier(inner_products(means, means))
    log_rank = np.vecdot(shares, np.log(neighbours + 10))
    of_words = {
        "nearest neighbour": measured["similarity/neighbour 1"],
        "tps": measured[TPS_COLUMN],
        "dimension": np.log(measured[DIMENSION_COLUMN]),
    }
    return {
        "peers in remainder": np.vecdot(means, remainder),
        "part beyond circle": np.vecdot(parts, word - _mean_weights(circle)[:, None] @ around),
        "peers beyond peers": np.vecdot(means, word) - overlap,
        "peers near heavier part": most_of_heavier(inner_products(means, parts)),
        "rarity of peers": np.where(shares[..., 0], log_rank, np.nan),
        **{name: values[:, None].repeat(parts.shape[1], 1) for name, values in of_words.items()},
    }


def _mean_weights(places: Ints) -> Floats:
    """Return weights that average over the entries of `places` that are not `NO_WORD`.

    They have the shape of `places`, and sum to 1 along its last axis, or to 0 if it is all padding.
    """
    filled = places != NO_WORD
    return (filled / np.maximum(filled.sum(axis=-1, keepdims=True), 1)).astype(np.float32)


def most_of_heavier(between_parts: Floats) -> Floats:
    """Return, for each part of each word, its greatest value with any heavier part.

    `between_parts` has shape (words, parts, parts), with the heaviest part first. The result has
    shape (words, parts), and is never below −1, which is what the heaviest part gets.
    """
    return np.where(np.tri(between_parts.shape[1], k=-1, dtype=bool), between_parts, -1).max(axis=2)

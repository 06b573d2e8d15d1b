"""A word as a sum of a few topics, and those topics gathered into the parts of its meaning."""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.static.topics import Corrections
from polyseme_services.vectors.centred import inner_products, top_indices, unit

STEPS = 5
_RUNNERS_UP = 7
_SWEEPS = 10
_SAME_FIELD = 0.5


def matching_pursuit(
    words: Floats, centres: Floats, corrections: Corrections
) -> tuple[Ints, Floats]:
    """Non-negative and orthogonal. Words (w, d) and topics' centres (t, d) give two arrays.

    One has each step's topic and then its runners-up. The other has that topic's weighted centre.
    """
    topics = []
    atoms = np.zeros((len(words), STEPS, words.shape[1]), np.float32)
    weights = np.zeros((len(words), STEPS), np.float32)
    residuals = words
    for step in range(STEPS):
        fits = residuals @ centres.T
        fits[corrections.words, corrections.topics] = np.vecdot(
            corrections.centres, residuals[corrections.words]
        )
        topics.append(top_indices(fits, 1 + _RUNNERS_UP))
        chosen = topics[-1][:, 0]
        atoms[:, step] = centres[chosen]
        corrected = chosen[corrections.words] == corrections.topics
        atoms[corrections.words[corrected], step] = corrections.centres[corrected]
        _least_squares(words, atoms, weights)
        residuals = words - (weights[:, None] @ atoms)[:, 0]
    return np.stack(topics, axis=1), weights[..., None] * atoms


def _least_squares(words: Floats, atoms: Floats, weights: Floats) -> None:
    """Improve the non-negative `weights` in place, by coordinate descent on all words at once."""
    gram, targets = inner_products(atoms, atoms), np.vecdot(atoms, words[:, None])
    for _ in range(_SWEEPS):
        for i in range(STEPS):
            change = targets[:, i] - np.vecdot(gram[:, i], weights)
            weights[:, i] = np.maximum(weights[:, i] + change, 0)


def field_map(points: Floats) -> Floats:
    """After this matrix, two directions' cosine is how their nearness to the points correlates.

    "keyboard" and "joystick" are not close, but the same words are near both: they share a field.
    """
    variances, axes = np.linalg.eigh(points.T @ points)
    return axes * np.sqrt(np.maximum(variances, 0))


def gather(terms: Floats, to_fields: Floats) -> Floats:
    """Add each term to the nearest earlier one of the same field. The longest sum comes first."""
    fields = unit(terms.reshape(-1, terms.shape[2]) @ to_fields).reshape(terms.shape)
    links, each = inner_products(fields, fields), np.arange(len(terms))
    groups = np.tile(np.arange(STEPS), (len(terms), 1))
    for step in range(1, STEPS):
        nearest = links[:, step, :step].argmax(axis=1)
        joins = links[each, step, nearest] > _SAME_FIELD
        groups[joins, step] = groups[joins, nearest[joins]]
    parts = (groups[:, None] == np.arange(STEPS)[:, None]).astype(np.float32) @ terms
    return parts[each[:, None], np.argsort(-np.vecdot(parts, parts), axis=1, kind="stable")]

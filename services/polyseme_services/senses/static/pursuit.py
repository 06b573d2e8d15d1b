"""A word as a sum of a few topics, and those topics gathered into the parts of its meaning."""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.static.topics import Corrections
from polyseme_services.vectors.centred import inner_products, top_indices, unit

STEPS = 5
"""The number of topics that make up a word, and so the most senses that it can have."""
_RUNNERS_UP = 7
"""The number of next-best topics that each step also reports."""
_SWEEPS = 10
"""The number of passes of coordinate descent over the weights after each step."""
_SAME_FIELD = 0.5
"""Two topics form one part if the reference words' nearness to them correlates above this."""


def matching_pursuit(
    words: Floats, centres: Floats, corrections: Corrections
) -> tuple[Ints, Floats]:
    """Write each word as a sum of `STEPS` topics, by non-negative orthogonal matching pursuit.

    Each step adds the topic that best fits what is left of the word, and refits all the weights. A
    word's vector is close to such a sum (Arora et al. 2018).

    Args:
        words: Unit directions, shape (w, d).
        centres: The topics' centres, shape (t, d).
        corrections: Centres that replace some of those for particular words.

    Returns:
        Each step's topic and then its runners-up, shape (w, STEPS, up to 8), and each chosen centre
        times its weight, shape (w, STEPS, d).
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
    """Improve the non-negative `weights` (w, STEPS) in place, by coordinate descent.

    They are to make each word's weighted sum of its `atoms` (w, STEPS, d), which have length 1 or
    0, as near as possible to its vector in `words` (w, d).
    """
    gram, targets = inner_products(atoms, atoms), np.vecdot(atoms, words[:, None])
    for _ in range(_SWEEPS):
        for i in range(STEPS):
            change = targets[:, i] - np.vecdot(gram[:, i], weights)
            weights[:, i] = np.maximum(weights[:, i] + change, 0)


def field_map(points: Floats) -> Floats:
    """Return a (d, d) matrix that maps directions to a space where cosine means a shared field.

    After it, two directions' cosine is how their nearness to `points` (n, d) correlates. "keyboard"
    and "joystick" are not close, but the same words are near both.
    """
    variances, axes = np.linalg.eigh(points.T @ points)
    return axes * np.sqrt(np.maximum(variances, 0))


def gather(terms: Floats, to_fields: Floats) -> Floats:
    """Add up each word's weighted topics into parts, one for each field of meaning.

    Each of `terms` (w, STEPS, d) joins the nearest earlier one if they share a field, as measured
    after the matrix `to_fields` from `field_map`. The result has the same shape, with the longest
    part first and zeros at the end.
    """
    fields = unit(terms.reshape(-1, terms.shape[2]) @ to_fields).reshape(terms.shape)
    links, each = inner_products(fields, fields), np.arange(len(terms))
    groups = np.tile(np.arange(STEPS), (len(terms), 1))
    for step in range(1, STEPS):
        nearest = links[:, step, :step].argmax(axis=1)
        joins = links[each, step, nearest] > _SAME_FIELD
        groups[joins, step] = groups[joins, nearest[joins]]
    parts = (groups[:, None] == np.arange(STEPS)[:, None]).astype(np.float32) @ terms
    return parts[each[:, None], np.argsort(-np.vecdot(parts, parts), axis=1, kind="stable")]

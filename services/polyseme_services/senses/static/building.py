"""Finding the senses of a model that has no text, from its vectors alone."""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.inventory.entries import NAMING_WORDS
from polyseme_services.senses.inventory.succession import FoundSenses
from polyseme_services.senses.inventory.table import SENSE_NEIGHBOURS, SenseTable
from polyseme_services.senses.static import evidence
from polyseme_services.senses.static.candidates import (
    Candidates,
    Parts,
    find_candidates,
)
from polyseme_services.topology.measurements import Measure
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import Model

_RELATED_COSINE = 0.15
"""A pruned part gives its weight to a sense only if their cosine is above this."""


def senses_in_vectors(model: Model, measure: Measure, progress: Progress) -> FoundSenses:
    """Find the senses of a model's frequent words as the parts of their vectors.

    `measure` gives the geometric features of the words in some rows.
    """
    found = find_candidates(model, measure, progress)
    table = sense_table(model, found)
    entries = list(filter(None, map(table.entry, model.words_at(np.flatnonzero(table.counts)))))
    manifest = {"topics": found.topics if found else 0, "weights": evidence.WEIGHTS}
    return FoundSenses(entries, table.centre, {}, manifest)


def sense_table(model: Model, found: Candidates | None) -> SenseTable:
    """Decide which candidates are senses.

    A word keeps its heaviest part, and any other with log odds above zero. If that leaves one
    sense, the word's own nearest neighbours name it. With `found` None, no word gets a sense.
    """
    counts, log_odds = np.zeros(len(model), np.intp), np.zeros(len(model))
    weights: Floats = np.empty(0)
    neighbours: Ints = np.empty((0, SENSE_NEIGHBOURS), np.int32)
    if found:
        odds = evidence.log_odds(found)
        kept = odds > 0
        kept[:, 0] = True
        counts[found.rows] = kept.sum(axis=1)
        log_odds[found.rows] = evidence.ambiguity(odds, model.spellings_at(found.rows))
        weights, neighbours = _sense_weights(found.parts, kept), found.parts.neighbours.copy()
        alone = kept.sum(axis=1) == 1
        is_name = np.arange(SENSE_NEIGHBOURS) < NAMING_WORDS
        neighbours[alone, 0] = np.where(is_name, found.parts.word_neighbours[alone], NO_WORD)
        words, places = np.nonzero(kept)
        order = np.lexsort([-weights[words, places], found.rows[words]])
        weights, neighbours = weights[kept][order], neighbours[kept][order]
    centre = found.space.centre if found else np.zeros(model.manifest["dimensions"], np.float32)
    return SenseTable(
        model, counts, log_odds, weights.astype(float).round(4).clip(1e-4), neighbours, centre
    )


def _sense_weights(parts: Parts, kept: Mask) -> Floats:
    """Share each word's weight among the parts that are `kept`, shape (words, parts).

    A part that is not kept adds its weight to the nearest kept one if the two are related, and is
    otherwise dropped as noise. Each word's weights sum to 1.
    """
    links = np.where(kept[:, None], parts.links, -1)
    joins = (links == links.max(axis=2, keepdims=True)) & (links > _RELATED_COSINE)
    totals = (parts.weights[..., None] * joins).sum(axis=1) + 1e-9 * kept
    return totals / totals.sum(axis=1, keepdims=True)

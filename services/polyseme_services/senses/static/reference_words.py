"""The reference words: the frequent words that topics are made of, and that name senses."""

import numpy as np

from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.inventory.stored import use_counts
from polyseme_services.vectors.centred import CentredVectors
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_MOST_REFERENCE_WORDS = 40_000
_FEWEST_USES = 10
"""The fewest occurrences of a reference word, unless no word has so many."""


def frequent_rows(model: Model, uses: int) -> Ints:
    """Return the rows of the words that occur at least `uses` times, most frequent first.

    A repeated sentence counts once. A model without counts has no word that is known to be rare,
    so all its rows are returned.
    """
    if (counts := use_counts(model)) is None:
        return Frequencies(model).order
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= uses)]


def reference_space(model: Model) -> tuple[CentredVectors, Ints]:
    """Choose a model's reference words, and centre its vectors on their mean.

    They are its most frequent single words. Phrases count too if single words are no more than a
    quarter of the frequent entries.

    Returns:
        The centred vectors, and the reference words' rows, most frequent first.
    """
    rows = frequent_rows(model, _FEWEST_USES)[: 4 * _MOST_REFERENCE_WORDS]
    rows = rows if len(rows) else frequent_rows(model, 0)
    single = rows[["_" not in word for word in model.spellings_at(rows)]]
    rows = (single if 4 * len(single) > len(rows) else rows)[:_MOST_REFERENCE_WORDS]
    return CentredVectors(model.vectors, model.vectors.unit(rows).mean(axis=0)), rows

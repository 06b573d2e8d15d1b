"""The words that topics are made of, and that name senses."""

from polyseme_services.runtime.arrays import Ints
from polyseme_services.vectors.centred import CentredVectors
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_MOST_REFERENCE_WORDS = 40_000
_FEWEST_USES = 10


def frequent_rows(model: Model, uses: int) -> Ints:
    """Most frequent first. A model without counts has no word that is known to be rare."""
    order = Frequencies(model).order
    return order if model.counts is None else order[model.counts[order] >= uses]


def reference_space(model: Model) -> tuple[CentredVectors, Ints]:
    """The space around the anchors' centre, and their rows: single words, where those are most."""
    rows = frequent_rows(model, _FEWEST_USES)[: 4 * _MOST_REFERENCE_WORDS]
    rows = rows if len(rows) else frequent_rows(model, 0)
    single = rows[["_" not in model.words[row] for row in rows.tolist()]]
    reference_rows = (single if 4 * len(single) > len(rows) else rows)[:_MOST_REFERENCE_WORDS]
    return CentredVectors(
        model.vectors, model.vectors.unit(reference_rows).mean(axis=0)
    ), reference_rows

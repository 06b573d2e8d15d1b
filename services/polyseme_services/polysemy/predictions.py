"""A word's whole prediction: its predicted number of senses, joined with the senses found."""

from typing import Any

from polyseme_services.catalogue.descriptions import PREDICTOR, why_no_senses
from polyseme_services.polysemy.counts.predictor import Predictor
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.shelves import resolve_link
from polyseme_services.senses.inventory.stored import inventory_if_any
from polyseme_services.vectors.model import Model


def prediction_fields(model: Model, rows: Ints) -> list[dict[str, Any]]:
    """Return the fields of a `Prediction` message, but for `word`, for each word in `rows`.

    They join the predictor's answer with the word's stored senses, and the notes of both. If the
    model has no senses, the note says how to find them.
    """
    inventory, results = inventory_if_any(model), open_predictor(model).predict(rows)
    for row, fields in zip(rows.tolist(), results, strict=True):
        senses = inventory.of_word(row) if inventory else {"note": why_no_senses(model.name)}
        fields.update(senses, note=f"{senses.get('note', '')} {fields['note']}".strip())
    return results


def open_predictor(model: Model) -> Predictor:
    """Return the model's cached `Predictor`, which gives measurements alone if none was fitted."""
    link = model.folder / PREDICTOR
    return model.derived(Predictor, model, resolve_link(link) if link.exists() else None)

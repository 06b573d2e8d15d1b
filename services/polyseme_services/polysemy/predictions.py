"""A word's whole prediction: the dictionary's count as predicted, and the senses as found."""

from typing import Any

from polyseme_services.catalogue.descriptions import PREDICTOR, why_no_senses
from polyseme_services.polysemy.counts.predictor import Predictor
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.shelves import resolve_link
from polyseme_services.senses.inventory.stored import inventory_if_any
from polyseme_services.vectors.model import Model


def predictions(model: Model, rows: Ints) -> list[dict[str, Any]]:
    """The fields of each word's `Prediction`."""
    inventory, results = inventory_if_any(model), open_predictor(model).predict(rows)
    for row, fields in zip(rows.tolist(), results, strict=True):
        senses = inventory.of_word(row) if inventory else {"note": why_no_senses(model.name)}
        fields.update(senses, note=f"{senses.get('note', '')} {fields['note']}".strip())
    return results


def open_predictor(model: Model) -> Predictor:
    link = model.folder / PREDICTOR
    return model.derived(Predictor, model, resolve_link(link) if link.exists() else None)

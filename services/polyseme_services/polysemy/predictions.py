"""A word's whole prediction: its predicted number of senses, joined with the senses looked up."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from polyseme_services.catalogue.descriptions import PREDICTOR, why_no_senses
from polyseme_services.polysemy.counts.predictor import Predictor
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.shelves import resolve_link
from polyseme_services.senses.inventory.describing import word_fields
from polyseme_services.senses.inventory.stored import inventory_if_any
from polyseme_services.vectors.model import Model

Counter = Callable[[Ints], list[dict[str, Any]]]
"""Gives the fields of a `Prediction` that are about the count, for the words in some rows."""

_NO_VECTOR = "A word that the model has no vector for has its senses, but no predicted count."


def word_finder(model: Model) -> Callable[[str, bool], str]:
    """Return the function that spells a typed word as the model or its dictionary does."""
    if inventory := inventory_if_any(model):
        return inventory.find
    return lambda typed, suggest: model.words[model.vocabulary.find(typed, suggest)]


def prediction_fields(model: Model, words: Sequence[str], count: Counter) -> list[dict[str, Any]]:
    """Return the fields of a `Prediction` message for each of the words that `word_finder` gave.

    They join the answer of `count` with the word's stored senses, and the notes of both. If the
    model has no senses, the note says how to find them.
    """
    inventory, rows = inventory_if_any(model), list(map(model.vocabulary.rows.get, words))
    counts, results = iter(count(np.array([row for row in rows if row is not None], np.intp))), []
    for word, row in zip(words, rows, strict=True):
        fields = {"note": _NO_VECTOR} if row is None else next(counts)
        senses = word_fields(inventory, word) if inventory else {"note": why_no_senses(model.name)}
        note = f"{senses.get('note', '')} {fields['note']}".strip()
        results.append({"word": word, **fields, **senses, "note": note})
    return results


def open_predictor(model: Model) -> Predictor:
    """Return the model's cached `Predictor`, which gives measurements alone if none was fitted."""
    link = model.folder / PREDICTOR
    return model.derived(Predictor, model, resolve_link(link) if link.exists() else None)

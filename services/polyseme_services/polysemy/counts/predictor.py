"""A model's answers: looked up for its frequent words, and computed for the rest.

A look-up needs NumPy alone, which keeps the first prediction of a process quick.
"""

import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.settings import DIMENSION_SIZE, TPS_SIZE
from polyseme_services.catalogue.descriptions import ANSWERS, why_no_predictor
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.vectors.model import Model

ANSWER_FIELDS = (
    "probability",
    "sense_count",
    "sense_count_low",
    "sense_count_high",
    "tps",
    "dimension",
    "frequency",
)
STORED_WORDS = 50_000
_DECIMALS = 4
_SAMPLE = 300
_UNMEASURED = (
    f"TPS needs {TPS_SIZE} other words with distinct vectors, and dimension {DIMENSION_SIZE}."
)


class Predictor:
    def __init__(self, model: Model, folder: Path | None) -> None:
        """Without a `folder`, it gives the measurements, and says why it gives no more."""
        self._model, self._folder = model, folder
        self._places = np.full(len(model), -1, np.int32)
        if folder:
            with np.load(folder / ANSWERS) as stored:
                self._answers, self._senses = stored["answers"], stored["senses"]
                self._places[stored["rows"]] = np.arange(len(self._answers))
            manifest = read_manifest(folder)
            self._stored_search, self._note = manifest["search"], manifest["warning"]
        else:
            self._answers = np.empty((1, len(ANSWER_FIELDS)), np.float32)
            self._senses = np.zeros(len(model), np.int16)
            self._stored_search, self._note = "", why_no_predictor(model.name, model.folder)

    def predict(self, rows: Ints) -> list[dict[str, Any]]:
        """The fields of each word's `Prediction`."""
        places = self._places[rows]
        answers = self._answers[places]
        if (missing := places < 0).any():
            answers[missing] = self._compute(rows[missing])
        rounded = answers.astype(float).round(_DECIMALS).tolist()
        return list(map(self._fields, rounded, self._senses[rows].tolist(), missing.tolist()))

    def typical(self, field: str) -> Floats:
        """That field of the stored answers or, if there are none, of a sample of words."""
        return (self._answers if self._folder else self._sample)[:, ANSWER_FIELDS.index(field)]

    @cached_property
    def _sample(self) -> Floats:
        words = min(len(self._model), STORED_WORDS)
        return self._compute(np.arange(0, words, words // _SAMPLE + 1))

    def _fields(self, answer: list[float], senses: int, computed: bool) -> dict[str, Any]:
        known = {
            name: value
            for name, value in zip(ANSWER_FIELDS, answer, strict=True)
            if not math.isnan(value)
        }
        return {
            **known,
            "dictionary_senses": senses or None,
            "search": self._model.search().name if computed else self._stored_search,
            "note": self._note if "dimension" in known else f"{_UNMEASURED} {self._note}".strip(),
        }

    @cached_property
    def _compute(self) -> Callable[[Ints], Floats]:
        from polyseme_services.polysemy.counts.on_demand import Measurer, OnDemandPredictor

        return (
            OnDemandPredictor(self._model, self._folder) if self._folder else Measurer(self._model)
        ).answers

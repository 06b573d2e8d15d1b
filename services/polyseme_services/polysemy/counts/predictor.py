"""Predicting numbers of senses, by look-up for frequent words and by computation for the rest.

A look-up needs NumPy alone, which keeps the first prediction of a process quick.
"""

import math
from collections.abc import Callable
from functools import cached_property, partial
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
"""The columns of a table of answers, in their stored order. Each is a field of `Prediction`."""
STORED_WORDS = 50_000
"""This many of a model's most frequent words have their answers stored."""
_DECIMALS = 4
_TYPICAL_SAMPLE = 300
"""The most words that are measured to find typical values, in a model without a predictor."""
_SIZE_NOTE = (
    f"TPS needs {TPS_SIZE} other words with distinct vectors, and dimension {DIMENSION_SIZE}."
)
"""The note on a word that has too few neighbours to be measured."""


class Predictor:
    """Predicts the number of senses of a model's words, from stored answers where there are any."""

    def __init__(self, model: Model, folder: Path | None) -> None:
        """Load the answers and labels that are stored in a predictor's `folder`.

        Without a `folder`, predictions hold only TPS, dimension and frequency, and a note that says
        why the model has no predictor.
        """
        self._model, self._folder = model, folder
        self._answer_index = np.full(len(model), -1, np.int32)
        if folder:
            with np.load(folder / ANSWERS) as stored:
                self._answers, self._senses = stored["answers"], stored["senses"]
                self._answer_index[stored["rows"]] = np.arange(len(self._answers))
            manifest = read_manifest(folder)
            self._stored_search, self._note = manifest["search"], manifest["warning"]
        else:
            self._answers = np.empty((1, len(ANSWER_FIELDS)), np.float32)
            self._senses = np.zeros(len(model), np.int16)
            self._stored_search, self._note = "", why_no_predictor(model.name, model.folder)

    def predict(self, rows: Ints) -> list[dict[str, Any]]:
        """Return the predictor's fields of a `Prediction` message for each word in `rows`.

        A word's answer is looked up if it is stored, and computed otherwise.
        """
        index = self._answer_index[rows]
        answers = self._answers[index]
        if (missing := index < 0).any():
            answers[missing] = self._compute(rows[missing])
        rounded = answers.astype(float).round(_DECIMALS).tolist()
        return list(map(self._fields, rounded, self._senses[rows].tolist(), missing.tolist()))

    def typical_values(self, field: str) -> Floats:
        """Return many words' values of one of the `ANSWER_FIELDS`, to compare a word with.

        They are those of the stored answers or, without a fitted predictor, of a sample of words.
        """
        answers = self._answers if self._folder else self._sampled_answers
        return answers[:, ANSWER_FIELDS.index(field)]

    @cached_property
    def _sampled_answers(self) -> Floats:
        """The answers for a few hundred words, evenly spaced over the model's first rows."""
        words = min(len(self._model), STORED_WORDS)
        return self._compute(np.arange(0, words, words // _TYPICAL_SAMPLE + 1))

    def _fields(self, answer: list[float], senses: int, computed: bool) -> dict[str, Any]:
        """Convert one word's answer to the fields of a `Prediction`, leaving out any that is NaN.

        Args:
            answer: A value for each of the `ANSWER_FIELDS`.
            senses: The dictionary's number of senses, or 0 if it lacks the word.
            computed: Whether the answer was computed just now, with the model's present neighbour
                search, and not looked up.
        """
        pairs = zip(ANSWER_FIELDS, answer, strict=True)
        known = {name: value for name, value in pairs if not math.isnan(value)}
        return {
            **known,
            "dictionary_senses": senses or None,
            "search": self._model.search().name if computed else self._stored_search,
            "note": self._note if "dimension" in known else f"{_SIZE_NOTE} {self._note}".strip(),
        }

    @cached_property
    def _compute(self) -> Callable[[Ints], Floats]:
        """The function that computes the answers for some rows, shape (n, len(ANSWER_FIELDS)).

        It is built on first use, since its libraries are slow to import.
        """
        from polyseme_services.polysemy.counts import on_demand

        if self._folder:
            return on_demand.OnDemandPredictor(self._model, self._folder).answers
        return partial(on_demand.measurements_alone, self._model)

"""A vector for a sentence or a document: the average of its words', weighted by their rarity."""

from collections.abc import Iterator

import numpy as np

from polyseme_services.runtime.arrays import Floats
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_LONGEST_PHRASE = 4


class TextVectors:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._weights = Frequencies(model).sif_weights()

    def rows(self, text: str) -> tuple[list[int], list[str]]:
        """The rows of the text's phrases and words, and the distinct words that have none."""
        found = list(self._longest_matches(self._model.normalise(text)))
        unknown = dict.fromkeys(word for word, row in found if row is None)
        return [row for _, row in found if row is not None], list(unknown)

    def average(self, rows: list[int]) -> Floats:
        """Of unit length."""
        distinct, times = np.unique(rows, return_counts=True)
        total = (times * self._weights[distinct]) @ self._model.vectors.matrix[distinct]
        return total / (np.linalg.norm(total) or 1)

    def _longest_matches(self, words: list[str]) -> Iterator[tuple[str, int | None]]:
        start = 0
        while start < len(words):
            for size in range(min(_LONGEST_PHRASE, len(words) - start), 0, -1):
                row = self._model.vocabulary.folded_rows.get("_".join(words[start : start + size]))
                if row is not None:
                    break
            yield words[start], row
            start += size

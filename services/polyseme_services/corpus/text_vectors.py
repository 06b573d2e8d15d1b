"""Vectors of sentences and documents, as weighted averages of their words' vectors."""

from collections.abc import Iterator

import numpy as np

from polyseme_services.runtime.arrays import Floats
from polyseme_services.text.spelling import untied
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_LONGEST_PHRASE = 4


class TextVectors:
    """Embeds texts with a model's vectors, weighting each word by smooth inverse frequency."""

    def __init__(self, model: Model) -> None:
        """Compute each word's smooth inverse frequency, and the pairs that start a phrase."""
        self._model = model
        self._weights = Frequencies(model).sif_weights()
        phrases = (word for word in map(untied, model.words) if "_" in word)
        self._phrase_starts = {"_".join(phrase.lower().split("_")[:2]) for phrase in phrases}

    def rows(self, text: str) -> tuple[list[int], list[str]]:
        """Look up a text's words and phrases in the model, preferring the longest phrase.

        Returns:
            The row of each that was found, in order, and the distinct words that the model lacks.
        """
        found = list(self._longest_matches(self._model.normalise(text)))
        unknown = dict.fromkeys(word for word, row in found if row is None)
        return [row for _, row in found if row is not None], list(unknown)

    def average(self, rows: list[int]) -> Floats:
        """Return the weighted sum of the vectors in `rows`, scaled to unit length, shape (d,).

        The weights are smooth inverse frequencies (Arora, Liang and Ma 2017).
        """
        distinct, times = np.unique(rows, return_counts=True)
        total = (times * self._weights[distinct]) @ self._model.vectors.matrix[distinct]
        return total / (np.linalg.norm(total) or 1)

    def _longest_matches(self, words: list[str]) -> Iterator[tuple[str, int | None]]:
        """Match words to the model's longest phrases, greedily from the left.

        Yields:
            The first word of each match with the match's row, or an unknown word with None.
        """
        start, vocabulary = 0, self._model.vocabulary
        while start < len(words):
            pair = "_".join(words[start : start + 2])
            longest = 1 if pair.isascii() and pair not in self._phrase_starts else _LONGEST_PHRASE
            for size in range(min(longest, len(words) - start), 0, -1):
                run = words[start : start + size]
                row = vocabulary.phrase_row(run) if size > 1 else vocabulary.word_row(run[0])
                if row is not None:
                    break
            yield words[start], row
            start += size

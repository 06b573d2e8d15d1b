"""Finding the rows of the words that a user asked to cluster or draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from polyseme.errors import InvalidArgumentError, PolysemeError, check_range, quoted
from polyseme.settings import MAX_CLUSTERED_WORDS
from polyseme_services.handlers.requests import field_or_default
from polyseme_services.runtime.arrays import Ints
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

_MOST_NAMED = 5
"""The most unknown words that an error message names."""


@dataclass(frozen=True)
class WordSelection:
    """The requested words that a model has, as rows, and those that it lacks."""

    rows: Ints
    """Each row once, in the model's order, so that a list's own order changes no result."""
    unknown: list[str]

    @classmethod
    def of(cls, model: Model, words: Sequence[str], top: int | None, fewest: int) -> Self:
        """Select the listed `words` of a model, or else its `top` most frequent.

        Raises:
            InvalidArgumentError: Both or neither are given, there are too many, or the model has
                fewer than `fewest` of them.
        """
        if bool(words) == (top is not None):
            raise InvalidArgumentError("Give words, or else `top` for the most frequent ones.")
        if top is not None:
            check_range("top", top, fewest, MAX_CLUSTERED_WORDS)
            rows, unknown = Frequencies(model).order[:top], []
        else:
            check_range("The number of words", len(words), 0, MAX_CLUSTERED_WORDS)
            rows = find_rows(model, words)
            unknown = unknown_words(words, rows)
        rows = np.unique(rows[rows >= 0])
        if len(rows) < fewest:
            lacking = (
                f" It lacks {', '.join(map(quoted, unknown[:_MOST_NAMED]))}." if unknown else ""
            )
            lacking += " In a file, put one on each line." * any(" " in word for word in unknown)
            raise InvalidArgumentError(
                f"This needs {fewest} or more words, and model {quoted(model.name)} has "
                f"{len(rows)} of those given.{lacking}"
            )
        return cls(rows, unknown)


def requested_words(model: Model, request: Any, fewest: int) -> WordSelection:
    """Select at least `fewest` words of a model by a request's fields `words` and `top`."""
    return WordSelection.of(model, request.words, field_or_default(request, "top", None), fewest)


def find_rows(model: Model, words: Sequence[str]) -> Ints:
    """Return each word's row in the model, with −1 for a word that the model lacks."""

    def row(word: str) -> int:
        """Return the word's row, or −1 if it is unknown or malformed."""
        try:
            return model.vocabulary.find(word, suggest=False)
        except PolysemeError:
            return -1

    return np.array(list(map(row, words)), np.intp)


def unknown_words(words: Sequence[str], rows: Ints) -> list[str]:
    """List, once each, the words whose entry in `rows` is negative.

    They are stripped and cut to `MAX_WORD_LENGTH`, and blank ones are left out.
    """
    lacking = (word.strip() for word, row in zip(words, rows, strict=True) if row < 0)
    return list(dict.fromkeys(word[:MAX_WORD_LENGTH] for word in lacking if word))

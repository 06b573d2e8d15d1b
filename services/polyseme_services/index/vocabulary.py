"""Finding a model's word from what a user typed."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

from polyseme.errors import InvalidArgumentError, UnknownWordError, quoted
from polyseme.settings import MAX_WORD_LENGTH

SUGGESTED = 20
"""How many failures in a batch get near spellings, which take milliseconds each."""

_SPELLING_CANDIDATES = 200_000
_SUGGESTIONS = 3
_NORMALISED = " Its text had numbers and contractions written out, and frequent phrases joined."


class Vocabulary:
    def __init__(
        self, words: list[str], model_name: str, normalise: Callable[[str], list[str]] | None = None
    ) -> None:
        """`normalise` is how a text became these words, for a model that was trained here."""
        self.words = words
        self.rows = {word: row for row, word in enumerate(words)}
        self._model_name, self._normalise = model_name, normalise

    def find(self, typed: str, suggest: bool = True) -> int:
        """The row of the word as typed or, failing that, whatever its case and spacing."""
        if (row := self.rows.get(typed)) is not None:
            return row
        if not typed.strip():
            raise InvalidArgumentError("word is empty. Give a word such as solution.")
        if len(typed) > MAX_WORD_LENGTH:
            raise InvalidArgumentError(
                f"word must be at most {MAX_WORD_LENGTH} characters long; got {len(typed)}."
            )
        for spelling in (typed.strip(), _tidy(typed), folded(typed)):
            if (row := self.rows.get(spelling)) is not None:
                return row
        if (row := self.folded_rows.get(folded(typed))) is not None:
            return row
        # "St. Louis" and "Apollo 11" are phrases, but "C++" must not pass for the letter.
        parts = self._normalise(typed) if self._normalise else []
        if len(parts) > 1 and (row := self.rows.get("_".join(parts))) is not None:
            return row
        near = ", ".join(self._suggestions(folded(typed))) if suggest else ""
        raise UnknownWordError(
            f"{quoted(typed.strip())} is not in model {quoted(self._model_name)}."
            + (_NORMALISED if self._normalise and not typed.strip().isalpha() else "")
            + (f" Did you mean: {near}?" if near else "")
        )

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(folded, self.words))

    @cached_property
    def folded_rows(self) -> dict[str, int]:
        """The first row of each `folded` word."""
        return {word: row for row, word in reversed(list(enumerate(self._folded)))}

    def _suggestions(self, typed: str) -> list[str]:
        from rapidfuzz import distance, process

        matches = process.extract(
            typed,
            self._folded[:_SPELLING_CANDIDATES],
            scorer=distance.OSA.distance,
            score_cutoff=1 if len(typed) < 5 else 2,
            limit=_SUGGESTIONS,
        )
        return [self.words[row] for _, _, row in matches]


def folded(word: str) -> str:
    """What a word's spellings have in common, whatever their case and spacing."""
    return _tidy(word).lower()


def _tidy(word: str) -> str:
    return re.sub(r"\s+", "_", unicodedata.normalize("NFC", word).strip())

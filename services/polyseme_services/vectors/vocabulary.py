"""Finding a model's word from what a user typed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from polyseme.errors import InvalidArgumentError, UnknownWordError, quoted
from polyseme_services.text.spelling import folded, tidy
from polyseme_services.vectors.mapped_words import MappedRows, MappedWords

MAX_WORD_LENGTH = 1_000

SUGGESTION_BUDGET = 20
"""How many failures in a batch get near spellings, which take milliseconds each."""

_SPELLING_CANDIDATES = 200_000
_SUGGESTIONS = 3
_NORMALISED = " Its text had numbers and contractions written out, and frequent phrases joined."


class Vocabulary:
    def __init__(
        self,
        words: Sequence[str],
        model_name: str,
        normalise: Callable[[str], list[str]] | None = None,
    ) -> None:
        """`normalise` is how a text became these words, for a model that was trained here."""
        self.words = words
        self.rows = self._rows_by(str)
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
        for spelling in (typed.strip(), tidy(typed), folded(typed)):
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

    def completions(self, typed: str) -> Iterator[str]:
        """The word as typed, if there is one, and then the first words that start so."""
        prefix = folded(typed)
        own = self.rows.get(typed, self.folded_rows.get(prefix))
        longer = (row for row, word in enumerate(self._candidates) if word.startswith(prefix))
        yield from [] if own is None else [self.words[own]]
        yield from (self.words[row] for row in longer if row != own)

    @cached_property
    def folded_rows(self) -> Mapping[str, int]:
        """The first row of each `folded` word."""
        return self._rows_by(folded)

    def _rows_by(self, spelling: Callable[[str], str]) -> Mapping[str, int]:
        if isinstance(self.words, MappedWords):
            return MappedRows(self.words, spelling)
        rows = range(len(self.words))
        return dict(zip(map(spelling, reversed(self.words)), reversed(rows), strict=True))

    @cached_property
    def _candidates(self) -> list[str]:
        return list(map(folded, self.words[:_SPELLING_CANDIDATES]))

    def _suggestions(self, typed: str) -> list[str]:
        from rapidfuzz import distance, process

        matches = process.extract(
            typed,
            self._candidates,
            scorer=distance.OSA.distance,
            score_cutoff=1 if len(typed) < 5 else 2,
            limit=_SUGGESTIONS,
        )
        return [self.words[row] for _, _, row in matches]

"""Looking up what a user typed among a model's words, with completions and suggestions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from polyseme.errors import InvalidArgumentError, UnknownWordError, quoted
from polyseme_services.text.spelling import folded, underscored
from polyseme_services.vectors.mapped_words import MappedRows, MappedWords

MAX_WORD_LENGTH = 1_000

SUGGESTION_BUDGET = 20
"""How many unknown words in a batch get spelling suggestions, which take milliseconds each."""

_MOST_SPELLING_CANDIDATES = 200_000
_MOST_SUGGESTIONS = 3
_TEXT_NOTE = " Its text had numbers and contractions written out, and frequent phrases joined."


class Vocabulary:
    """A model's words, and the look-up from a word to its row.

    Args:
        words: The words in the order of their rows. The attribute `rows` is the reverse mapping.
        model_name: The name by which errors call the model.
        normalise: Turns a text into words as training did. An imported model has none.
    """

    def __init__(
        self,
        words: Sequence[str],
        model_name: str,
        normalise: Callable[[str], list[str]] | None = None,
    ) -> None:
        """Index the words by their exact spelling. Other indexes are built on first use."""
        self.words = words
        self.rows = self._rows_by(str)
        self._model_name, self._normalise = model_name, normalise

    def find(self, typed: str, suggest: bool = True) -> int:
        """Return the row of a word, forgiving its case and spacing if it is not there as typed.

        For a trained model, a phrase is also tried as training would have written it.

        Raises:
            InvalidArgumentError: The word is empty or too long.
            UnknownWordError: The model lacks the word. With `suggest`, the message offers near
                spellings.
        """
        if (row := self.rows.get(typed)) is not None:
            return row
        if not typed.strip():
            raise InvalidArgumentError("The word is empty. Give a word such as solution.")
        if len(typed) > MAX_WORD_LENGTH:
            raise InvalidArgumentError(
                f"A word must be at most {MAX_WORD_LENGTH} characters long; got {len(typed)}."
            )
        for spelling in (typed.strip(), underscored(typed), folded(typed)):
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
            + (_TEXT_NOTE if self._normalise and not typed.strip().isalpha() else "")
            + (f" Did you mean: {near}?" if near else "")
        )

    def completions(self, typed: str) -> Iterator[str]:
        """Yield the typed word if the model has it, and then the words that start with it.

        Case and spacing are ignored. The longer words come in row order, from the first rows only.
        """
        prefix = folded(typed)
        own = self.rows.get(typed, self.folded_rows.get(prefix))
        if own is not None:
            yield self.words[own]
        for row, word in enumerate(self._folded_candidates):
            if word.startswith(prefix) and row != own:
                yield self.words[row]

    @cached_property
    def folded_rows(self) -> Mapping[str, int]:
        """A mapping from each `folded` spelling to the first row whose word folds to it."""
        return self._rows_by(folded)

    def _rows_by(self, spelling: Callable[[str], str]) -> Mapping[str, int]:
        """Build a mapping from `spelling(word)` to the first row whose word is spelt so."""
        if isinstance(self.words, MappedWords):
            return MappedRows(self.words, spelling)
        rows = range(len(self.words))
        return dict(zip(map(spelling, reversed(self.words)), reversed(rows), strict=True))

    @cached_property
    def _folded_candidates(self) -> list[str]:
        """The `folded` words of the first rows, which completions and suggestions search."""
        return list(map(folded, self.words[:_MOST_SPELLING_CANDIDATES]))

    def _suggestions(self, typed: str) -> list[str]:
        """Return the model's few words that are nearest in spelling to a folded word.

        They are within two edits of it, or one if it is short. Swapping two letters is one edit.
        """
        from rapidfuzz import distance, process

        matches = process.extract(
            typed,
            self._folded_candidates,
            scorer=distance.OSA.distance,
            score_cutoff=1 if len(typed) < 5 else 2,
            limit=_MOST_SUGGESTIONS,
        )
        return [self.words[row] for _, _, row in matches]

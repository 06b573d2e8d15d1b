"""Looking up what a user typed among a model's words, with completions and suggestions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from polyseme.errors import InvalidArgumentError, UnknownWordError, quoted
from polyseme_services.text.spelling import (
    folded,
    loose_spelling,
    lower_case,
    phrase_spelling,
    tied,
    underscored,
    untied,
)
from polyseme_services.vectors.mapped_words import MappedRows, MappedWords
from polyseme_services.vectors.marked_keys import key_parts, marks_of, unmarked_words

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
        language: The code of the words' language, or "".
        normalise: Turns a text into words as training did. An imported model has none.
        is_identifier: Tells whether the underscores of a row's word stood in the training text, so
            that it is no phrase.
    """

    def __init__(
        self,
        words: Sequence[str],
        model_name: str,
        language: str = "",
        normalise: Callable[[str], list[str]] | None = None,
        is_identifier: Callable[[int], bool] = lambda _: False,
    ) -> None:
        """Index the words by their exact spelling. Other indexes are built on first use."""
        self.words, self.is_identifier = words, is_identifier
        self.rows = self._rows_by(str)
        self._model_name, self._language, self._normalise = model_name, language, normalise

    def find(self, typed: str, suggest: bool = True) -> int:
        """Return the row of a word, forgiving case, spacing and typography if it is not as typed.

        For a trained model, a phrase is also tried as training would have written it. A key such as
        "/c/en/bank" is found from "bank", unless several keys have that word.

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
        for row in self._rows_of_respellings(typed):
            if row is not None and not (len(typed.split()) > 1 and self.is_identifier(row)):
                return row
        if len(marked := self._marked_rows(typed)) == 1:
            return marked[0]
        offered = marked or (self._similar_rows(folded(typed)) if suggest else [])
        near = ", ".join(self.words[row] for row in offered)
        raise UnknownWordError(
            f"{quoted(typed.strip())} is not in model {quoted(self._model_name)}."
            + (_TEXT_NOTE if self._normalise and not typed.strip().isalpha() else "")
            + (f" Did you mean: {near}?" if near else "")
        )

    def word_row(self, word: str) -> int | None:
        """Return the row for a normalised word of a text, or None. The first of several wins."""
        if (row := self.folded_rows.get(word)) is None and (row := self._loose_row(word)) is None:
            return min(self._marked_rows(word), default=None)
        return row

    def phrase_row(self, words: Sequence[str]) -> int | None:
        """Return the row of the phrase that these normalised words make in a row, or None."""
        spelt = phrase_spelling(words)
        for spelling in dict.fromkeys([tied(spelt), spelt, "_".join(words)]):
            if (row := self.folded_rows.get(spelling)) is not None and not self.is_identifier(row):
                return row
        return None

    def completions(self, typed: str) -> Iterator[str]:
        """Yield the typed word if the model has it, and then the words that start with it.

        Case and spacing are ignored. The longer words come in row order, from the first rows only.
        A key such as "/c/en/bank" is completed from "ba", and from "/c/en/ba".
        """
        prefix = folded(typed)
        is_key = prefix.startswith(tuple(folded(before) for before, _ in self._marks))
        own = self.rows.get(typed, self.folded_rows.get(prefix))
        if own is not None:
            yield self.words[own]
        for row, word in enumerate(self._folded_keys if is_key else self._candidates):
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

    def _rows_of_respellings(self, typed: str) -> Iterator[int | None]:
        """Yield the row, or None, for each way of respelling a word, the most faithful first."""
        joined = underscored(typed)
        yield from map(self.rows.get, (typed.strip(), joined, lower_case(joined, self._language)))
        yield self.folded_rows.get(folded(typed))
        yield self._loose_row(joined)
        # "St. Louis" and "Apollo 11" are phrases, but "C++" must not pass for the letter.
        if self._normalise and len(words := self._normalise(joined.replace("_", " "))) > 1:
            yield self.phrase_row(words)

    def _loose_row(self, word: str) -> int | None:
        """Return the row of a word that has the same `loose_spelling` as this one, or None."""
        loose = loose_spelling(word)
        row = self.folded_rows.get(loose)
        return self._loose_rows.get(loose) if row is None else row

    @cached_property
    def _loose_rows(self) -> dict[str, int]:
        """The first row for the `loose_spelling` of each word that it changes, as "straße"."""
        rows = [row for row, word in enumerate(self._candidates) if not word.isascii()][::-1]
        loose = loose_spelling("\n".join(self._candidates[row] for row in rows)).split("\n")
        pairs = zip(loose, rows, strict=False)
        return {word: row for word, row in pairs if word and word != self._candidates[row]}

    def _marked_rows(self, word: str) -> list[int]:
        """Return the rows of the keys that are `word` with marks around it, as in "bank_NOUN".

        Where keys name their language, those of the model's own language hide the others.
        """
        keys = (folded(f"{before}{underscored(word)}{after}") for before, after in self._marks)
        rows = sorted({row for key in keys if (row := self.folded_rows.get(key)) is not None})
        return [row for row in rows if f"/{self._language}/" in self.words[row]] or rows

    @cached_property
    def _marks(self) -> set[tuple[str, str]]:
        """What stands before and after the word in a sample of the keys, if many have marks."""
        return marks_of(self.words)

    @cached_property
    def unmarked(self) -> "Vocabulary":
        """The vocabulary of the `unmarked_words`, in the same rows. Usually it is this one."""
        if not self._marks:
            return self
        words = unmarked_words(self.words, self._language)
        return Vocabulary(words, self._model_name, self._language)

    @cached_property
    def _candidates(self) -> list[str]:
        """The words of the first rows, `folded` and without marks, for inexact searches."""
        words = self.words[:_MOST_SPELLING_CANDIDATES]
        return [untied(folded(key_parts(word)[1] if self._marks else word)) for word in words]

    @cached_property
    def _folded_keys(self) -> list[str]:
        """The keys of the first rows, `folded` but with their marks, for completing a key."""
        return list(map(folded, self.words[:_MOST_SPELLING_CANDIDATES]))

    def _similar_rows(self, typed: str) -> list[int]:
        """Return the rows of the few words that are nearest in spelling to a folded word.

        They are within two edits of it, or one if it is short. Swapping two letters is one edit.
        Failing such words, they are keys that start with it and go on after a mark.
        """
        from rapidfuzz import distance, process

        matches = process.extract(
            typed,
            self._candidates,
            scorer=distance.OSA.distance,
            score_cutoff=1 if len(typed) < 5 else 2,
            limit=_MOST_SUGGESTIONS,
        )
        longer = (
            row
            for row, word in enumerate(self._candidates)
            if word.startswith(typed) and not word[len(typed) :][:1].isalnum()
        )
        return [row for _, _, row in matches] or list(islice(longer, _MOST_SUGGESTIONS))

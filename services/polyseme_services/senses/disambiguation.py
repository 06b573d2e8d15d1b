"""Choosing the sense that a word has in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from polyseme.errors import MissingDataError, PolysemeError
from polyseme.progress import check_abandoned
from polyseme_services.senses.inventory.stored import Fields, Inventory
from polyseme_services.senses.mentions import Mention, Reader, windows_of
from polyseme_services.senses.static.contexts import SenseScorer
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH, SUGGESTION_BUDGET

_UNDECIDED = "Where the context decides nothing, the answer is a guess from the senses' weights."
_CONTEXT_CHARACTERS = 30
"""The number of characters on each side of a word that its result shows."""
_FORM_COSINE = 0.45
"""A word with a sense of its own counts as a form of another only above this cosine."""
_AT_ONCE = 2_000
"""The number of uses that are scored together."""


class Disambiguator:
    """Finds words in sentences, and chooses among their senses in one model's inventory."""

    def __init__(self, inventory: Inventory) -> None:
        """Prepare a scorer of the inventory's senses, and a reader for its model's words."""
        self._inventory, self._scorer = inventory, SenseScorer(inventory)
        self._reader = Reader(inventory.model)

    def of_uses(self, uses: Iterable[tuple[str, str]]) -> list[Fields | PolysemeError]:
        """Choose the sense for each pair of a word and a sentence that has it.

        The result has, in order, the fields of each pair's `Disambiguation`, or the error that
        prevented one.
        """
        errors: list[PolysemeError | None] = []
        found: list[tuple[int, Mention]] = []
        for word, sentence in uses:
            check_abandoned()
            try:
                row = self._row_with_senses(word, len(errors) - len(found) < SUGGESTION_BUDGET)
                found.append((row, self._reader.find(word, sentence)))
                errors.append(None)
            except PolysemeError as error:
                errors.append(error)
        answers = self._answers(found)
        return [error or next(answers) for error in errors]

    def of_text(self, text: str) -> list[Fields]:
        """Return the fields of a `Disambiguation` for each use of an ambiguous word in `text`.

        Inflected forms of ambiguous words count too, and the results are in the text's order.
        """
        passage = self._reader.read(text, by_sentence=True)
        words = [word.text for word in passage.words]
        rows = {
            word: self._ambiguous_row(word, passage.rows[place])
            for word, place in dict(zip(words, passage.places, strict=True)).items()
        }
        found = [
            (rows[word], passage.mention(number, number))
            for number, word in enumerate(words)
            if rows[word] != NO_WORD
        ]
        return list(self._answers(found))

    def _row_with_senses(self, word: str, suggest: bool) -> int:
        """Return the model's row of `word`, and raise if it is unknown or has no senses.

        With `suggest`, the error for an unknown word names similar ones.
        """
        row = self._inventory.model.vocabulary.find(word, suggest)
        if not self._inventory.counts[row]:
            raise MissingDataError(self._inventory.why_none(row))
        return row

    def _ambiguous_row(self, word: str, row: int) -> int:
        """Return the row of the ambiguous word that `word` is or is a form of, or `NO_WORD`.

        `row` is the word's own row, which is `NO_WORD` if the model lacks it.
        """
        senses = self._inventory.counts[row] if row != NO_WORD else 0
        if senses > 1:
            return row
        for key in self._reader.bases(word) if len(word) <= MAX_WORD_LENGTH else ():
            # "has" only looks like the plural of "ha", as their vectors show.
            base = self._ambiguous_keys.get(key)
            if base is not None and (not senses or self._cosine(row, base) > _FORM_COSINE):
                return base
        return NO_WORD

    def _cosine(self, *rows: int) -> float:
        """Return the cosine between the centred vectors of the words in two `rows`."""
        first, second = self._inventory.vectors.space.directions(np.array(rows))
        return float(first @ second)

    @cached_property
    def _ambiguous_keys(self) -> dict[str, int]:
        """The row of each ambiguous word by its `base_forms` key. The first row wins a tie."""
        rows, words = (
            np.flatnonzero(self._inventory.counts > 1),
            self._inventory.model.vocabulary.unmarked.words,
        )
        return {self._reader.bases(words[row].lower())[0]: row for row in rows[::-1].tolist()}

    def _answers(self, found: Sequence[tuple[int, Mention]]) -> Iterator[Fields]:
        """Yield the fields of a `Disambiguation` for each pair of a word's row and its mention."""
        if not found:
            return
        inventory, around = self._inventory, windows_of([mention for _, mention in found])
        for begin in range(0, len(found), _AT_ONCE):
            check_abandoned()
            block = found[begin : begin + _AT_ONCE]
            rows = np.array([row for row, _ in block])
            choices = self._scorer.choose(rows, around[begin : begin + _AT_ONCE])
            for (row, mention), place, confidence, decided in zip(
                block, *(column.tolist() for column in choices[:3]), strict=True
            ):
                start, end = mention.span
                shown = slice(max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS)
                yield {
                    "word": inventory.model.words[row],
                    "sense": inventory.sense(row, place),
                    "confidence": round(confidence, 3),
                    "decided": decided,
                    "context": mention.passage.text[shown].strip(),
                    "start": start,
                    "end": end,
                    "note": "" if decided else _UNDECIDED,
                }

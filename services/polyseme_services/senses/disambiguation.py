"""The sense that a sentence uses."""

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
_SHOWN = 30
_AKIN = 0.45
_AT_ONCE = 2_000


class Disambiguator:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory, self._scorer = inventory, SenseScorer(inventory)
        self._reader = Reader(inventory.model)

    def of_uses(self, uses: Iterable[tuple[str, str]]) -> list[Fields | PolysemeError]:
        """For each word and sentence, the fields of a `Disambiguation`, or why there are none."""
        errors: list[PolysemeError | None] = []
        found: list[tuple[int, Mention]] = []
        for word, sentence in uses:
            check_abandoned()
            try:
                row = self._row(word, suggest=len(errors) - len(found) < SUGGESTION_BUDGET)
                found.append((row, self._reader.find(word, sentence)))
                errors.append(None)
            except PolysemeError as error:
                errors.append(error)
        answers = self._answers(found)
        return [error or next(answers) for error in errors]

    def of_text(self, text: str) -> list[Fields]:
        """For each use of an ambiguous word, in order."""
        passage = self._reader.read(text, by_sentence=True)
        rows = {
            word: self._ambiguous_row(word, passage.rows[place])
            for word, place in dict(zip(passage.words, passage.places, strict=True)).items()
        }
        found = [
            (rows[word], Mention(passage, number, number))
            for number, word in enumerate(passage.words)
            if rows[word] != NO_WORD
        ]
        return list(self._answers(found))

    def _row(self, word: str, suggest: bool) -> int:
        row = self._inventory.model.vocabulary.find(word, suggest)
        if not self._inventory.counts[row]:
            raise MissingDataError(self._inventory.why_none(row))
        return row

    def _ambiguous_row(self, word: str, row: int) -> int:
        """The word's own if it is ambiguous, or else that of a word of which it is a form."""
        senses = self._inventory.counts[row] if row != NO_WORD else 0
        if senses > 1:
            return row
        for key in self._reader.bases(word) if len(word) <= MAX_WORD_LENGTH else ():
            # "has" only looks like the plural of "ha", as their vectors show.
            if key in self._keys and (not senses or self._cosine(row, self._keys[key]) > _AKIN):
                return self._keys[key]
        return NO_WORD

    def _cosine(self, *rows: int) -> float:
        first, second = self._inventory.vectors.space.directions(np.array(rows))
        return float(first @ second)

    @cached_property
    def _keys(self) -> dict[str, int]:
        rows, words = np.flatnonzero(self._inventory.counts > 1), self._inventory.model.words
        return {self._reader.bases(words[row].lower())[0]: row for row in rows[::-1].tolist()}

    def _answers(self, found: Sequence[tuple[int, Mention]]) -> Iterator[Fields]:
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
                start, end = mention.span()
                yield {
                    "word": inventory.model.words[row],
                    "sense": inventory.sense(row, place),
                    "confidence": round(confidence, 3),
                    "decided": decided,
                    "context": mention.passage.text[max(start - _SHOWN, 0) : end + _SHOWN].strip(),
                    "start": start,
                    "end": end,
                    "note": "" if decided else _UNDECIDED,
                }

"""Where a user's text has a word, in any case and inflection."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.errors import InvalidArgumentError, quoted
from polyseme.settings import MAX_WORD_LENGTH
from polyseme_services.index.model import Model
from polyseme_services.polysemy.senses.contexts import windows
from polyseme_services.polysemy.senses.forms import base_forms
from polyseme_services.polysemy.senses.space import NO_WORD
from polyseme_services.runtime.arrays import Ints

_PIECE = re.compile(r"\S+")
_BARE = re.compile(r"\w(.*\w)?")
_STOP = [NO_WORD] * 5  # The end of a sentence sets words this much farther apart.
_LONGEST_REMEMBERED = 50


@dataclass
class Passage:
    text: str
    words: list[str]
    pieces: list[int]
    """For each word, which of the text's runs between spaces it came from."""
    places: list[int]
    """For each word, its place in `rows`."""
    rows: list[int]

    @cached_property
    def piece_spans(self) -> list[tuple[int, int]]:
        return [found.span() for found in _PIECE.finditer(self.text)]

    def span(self, word: int) -> tuple[int, int]:
        """In characters. A word that was respelt, such as a number, has its whole piece."""
        start, end = self.piece_spans[self.pieces[word]]
        piece = self.text[start:end]
        at = piece.lower().find(self.words[word])
        if at >= 0 and len(piece.lower()) == len(piece):
            return start + at, start + at + len(self.words[word])
        bare = _BARE.search(piece)
        return (start + bare.start(), start + bare.end()) if bare else (start, end)


class Mention(NamedTuple):
    passage: Passage
    first: int
    last: int
    """Among the passage's words."""

    def span(self) -> tuple[int, int]:
        start, end = self.passage.span(self.first)
        return start, end if self.first == self.last else self.passage.span(self.last)[1]


class Reader:
    def __init__(self, model: Model) -> None:
        self._model, self._rows = model, model.vocabulary.folded_rows
        self.bases = base_forms(model.manifest["language"])
        self._remembered = lru_cache(maxsize=1 << 17)(self._of_piece)
        self._spellings = lru_cache(maxsize=1 << 12)(self._spellings_of)

    def read(self, text: str) -> Passage:
        passage = Passage(text, [], [], [], [])
        for number, piece in enumerate(text.split()):
            is_short = len(piece) < _LONGEST_REMEMBERED
            for word, row in self._remembered(piece) if is_short else self._of_piece(piece):
                passage.words.append(word)
                passage.pieces.append(number)
                passage.places.append(len(passage.rows))
                passage.rows.append(row)
            if piece[-1] in ".!?":
                passage.rows += _STOP
        return passage

    def find(self, word: str, sentence: str) -> Mention:
        """Its first use as it is spelt or, failing that, in another form."""
        spellings = self.spellings(word)
        if not sentence.strip():
            raise InvalidArgumentError(f"The sentence is empty. Give one with {quoted(word)}.")
        passage = self.read(sentence)
        for same in (str.__eq__, self._is_form):
            for wanted in spellings:
                for start in range(len(passage.words) - len(wanted) + 1):
                    if same(passage.words[start], wanted[0]) and all(
                        map(same, passage.words[start + 1 : start + len(wanted)], wanted[1:])
                    ):
                        return Mention(passage, start, start + len(wanted) - 1)
        raise InvalidArgumentError(f"{quoted(word)} does not occur in {quoted(sentence)}.")

    def spellings(self, word: str) -> list[list[str]]:
        """The runs of words that stand for it: "snake_case" may be one word, or a phrase of two."""
        if len(word) > MAX_WORD_LENGTH or not (found := self._spellings(word)):
            raise InvalidArgumentError(
                f"word must have letters or digits, and at most {MAX_WORD_LENGTH} characters; "
                f"got {quoted(word)}."
            )
        return found

    def _spellings_of(self, word: str) -> list[list[str]]:
        typed = dict.fromkeys([word, word.replace("_", " ")])
        return list(filter(None, map(self._model.normalise, typed)))

    def _is_form(self, first: str, second: str) -> bool:
        if len(first) > MAX_WORD_LENGTH:
            return False
        of_first, of_second = self.bases(first), self.bases(second)
        return of_second[0] in of_first or of_first[0] in of_second

    def _of_piece(self, piece: str) -> Iterable[tuple[str, int]]:
        return [(word, self._rows.get(word, NO_WORD)) for word in self._model.normalise(piece)]


def windows_of(mentions: Sequence[Mention]) -> Ints:
    """Mentions in one passage must follow each other."""
    text: list[int] = []
    lengths, spans, current = [], [], None
    for passage, first, last in mentions:
        if passage is not current:
            current, offset = passage, len(text)
            text += passage.rows
            lengths.append(len(passage.rows))
        spans.append((offset + passage.places[first], offset + passage.places[last] + 1))
    return windows(np.array(text), np.arange(len(lengths)).repeat(lengths), *np.array(spans).T)

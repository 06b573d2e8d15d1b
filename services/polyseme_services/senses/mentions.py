"""Where a user's text has a word, in any case and inflection."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.encoders.static import WINDOW, context_windows
from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.static.forms import base_forms
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

_PIECE = re.compile(r"\S+")
_BARE = re.compile(r"\w(.*\w)?")
_BETWEEN_SENTENCES = [NO_WORD] * WINDOW
_LONGEST_REMEMBERED = 50
_LONGEST_GAP = 200
_LONGEST_PHRASE = 20

Span = tuple[int, int]


@dataclass
class TokenisedText:
    text: str
    words: list[str]
    pieces: list[int]
    """For each word, which of the text's runs between spaces it came from."""
    places: list[int]
    """For each word, its place in `rows`."""
    rows: list[int]

    _spans: dict[int, Span] = field(default_factory=dict)

    def span(self, word: int) -> Span:
        """In characters. A word that was respelt, such as a number, has its whole piece."""
        if word not in self._spans:
            self._locate(self.pieces[word])
        return self._spans[word]

    def _locate(self, piece: int) -> None:
        """All of a piece's words, from left to right: "bass" is not in the "embassy" before it."""
        start, end = self._piece_spans[piece]
        written, cursor = self.text[start:end].replace("İ", "I").lower(), 0
        bare = _BARE.search(written)
        whole = (start + bare.start(), start + bare.end()) if bare else (start, end)
        for word in range(bisect_left(self.pieces, piece), bisect_right(self.pieces, piece)):
            size = len(self.words[word])
            at = written.find(self.words[word], cursor, cursor + size + _LONGEST_GAP)
            self._spans[word] = whole if at < 0 else (start + at, start + at + size)
            cursor = cursor if at < 0 else at + size

    @cached_property
    def _piece_spans(self) -> list[Span]:
        return [found.span() for found in _PIECE.finditer(self.text)]


class Mention(NamedTuple):
    passage: TokenisedText
    first: int
    last: int
    """Among the passage's words."""

    def span(self) -> Span:
        start, end = self.passage.span(self.first)
        return start, end if self.first == self.last else self.passage.span(self.last)[1]


class Reader:
    def __init__(self, model: Model) -> None:
        self._model, self._rows = model, model.vocabulary.folded_rows
        self.bases = base_forms(model.manifest["language"])
        self._remembered = lru_cache(maxsize=1 << 17)(self._of_piece)
        self._spellings = lru_cache(maxsize=1 << 12)(self._spellings_of)

    def read(self, text: str, by_sentence: bool = False) -> TokenisedText:
        """With `by_sentence`, no word's window reaches into another sentence."""
        passage, pieces = TokenisedText(text, [], [], [], []), text.split()
        for number, piece in enumerate(pieces):
            if by_sentence and number and _ends_sentence(pieces[number - 1], piece):
                passage.rows += _BETWEEN_SENTENCES
            is_short = len(piece) < _LONGEST_REMEMBERED
            for word, row in self._remembered(piece) if is_short else self._of_piece(piece):
                passage.words.append(word)
                passage.pieces.append(number)
                passage.places.append(len(passage.rows))
                passage.rows.append(row)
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
                f"word must be a word or a phrase of up to {_LONGEST_PHRASE}, in at most "
                f"{MAX_WORD_LENGTH} characters; got {quoted(word)}."
            )
        return found

    def _spellings_of(self, word: str) -> list[list[str]]:
        typed = dict.fromkeys([word, word.replace("_", " ")])
        return [run for run in map(self._words, typed) if 0 < len(run) <= _LONGEST_PHRASE]

    def _is_form(self, first: str, second: str) -> bool:
        if len(first) > MAX_WORD_LENGTH:
            return False
        of_first, of_second = self.bases(first), self.bases(second)
        return of_second[0] in of_first or of_first[0] in of_second

    def _of_piece(self, piece: str) -> Iterable[tuple[str, int]]:
        return [(word, self._rows.get(word, NO_WORD)) for word in self._words(piece)]

    def _words(self, text: str) -> list[str]:
        """A compound that the model lacks, such as "river-bank", is read as its parts."""
        words = self._model.normalise(text)
        return [
            part for word in words for part in ([word] if word in self._rows else word.split("-"))
        ]


def _ends_sentence(piece: str, following: str) -> bool:
    """Not after a title or an initial, such as "Dr." or "J.", nor before a lower-case word."""
    bare = piece.rstrip("\"')”’»")
    is_title = len(bare) <= 4 and bare[:1].isupper()
    return bare.endswith((".", "!", "?")) and not is_title and not following[0].islower()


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
    return context_windows(
        np.array(text), np.arange(len(lengths)).repeat(lengths), *np.array(spans).T
    )

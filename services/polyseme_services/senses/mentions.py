"""Finding where a user's text has a word, in any case and inflection."""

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
"""A piece is a run of characters between spaces, which may hold several words."""
_BARE = re.compile(r"\w(.*\w)?")
"""The part of a piece from its first letter or digit to its last."""
_BETWEEN_SENTENCES = [NO_WORD] * WINDOW
"""Padding that keeps a word's context window from reaching the next sentence."""
_LONGEST_CACHED_PIECE = 50
_LONGEST_GAP = 200
"""The most characters that are skipped in a piece while looking for its next word."""
_LONGEST_PHRASE = 20
"""The most words in a phrase that is looked for."""

Span = tuple[int, int]


@dataclass
class TokenisedText:
    """A text, its normalised words, and the way from each word back to its characters."""

    text: str
    words: list[str]
    pieces: list[int]
    """For each word, the index of the run between spaces that it came from."""
    places: list[int]
    """For each word, its index in `rows`."""
    rows: list[int]
    """The words' rows in the model, with `NO_WORD` for unknown ones and between sentences."""

    _spans: dict[int, Span] = field(default_factory=dict)

    def span(self, word: int) -> Span:
        """Return the start and end in the text, in characters, of the word with index `word`.

        A word that was respelt, such as a number, gets its whole piece without the outer
        punctuation.
        """
        if word not in self._spans:
            self._locate(self.pieces[word])
        return self._spans[word]

    def _locate(self, piece: int) -> None:
        """Find and cache the character spans of all the words in the piece with this index.

        They are found from left to right, so that "bass" is not found in the "embassy" before it.
        """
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
        """The start and end of each run of characters between spaces."""
        return [found.span() for found in _PIECE.finditer(self.text)]


class Mention(NamedTuple):
    """One occurrence of a word or a phrase in a text."""

    passage: TokenisedText
    first: int
    last: int
    """The indices of its first and last word among the passage's words."""

    def span(self) -> Span:
        """Return the mention's start and end in its text, in characters."""
        start, end = self.passage.span(self.first)
        return start, end if self.first == self.last else self.passage.span(self.last)[1]


class Reader:
    """Splits a user's text into a model's words, and finds a given word in it."""

    def __init__(self, model: Model) -> None:
        """Prepare to read with the model's vocabulary and language, with empty caches."""
        self._model, self._rows = model, model.vocabulary.folded_rows
        self.bases = base_forms(model.manifest["language"])
        self._cached_piece = lru_cache(maxsize=1 << 17)(self._read_piece)
        self._spellings = lru_cache(maxsize=1 << 12)(self._spellings_of)

    def read(self, text: str, by_sentence: bool = False) -> TokenisedText:
        """Split `text` into normalised words, and look up their rows in the model.

        With `by_sentence`, padding between sentences keeps each word's context window within its
        own.
        """
        passage, pieces = TokenisedText(text, [], [], [], []), text.split()
        for number, piece in enumerate(pieces):
            if by_sentence and number and _ends_sentence(pieces[number - 1], piece):
                passage.rows += _BETWEEN_SENTENCES
            is_short = len(piece) < _LONGEST_CACHED_PIECE
            for word, row in self._cached_piece(piece) if is_short else self._read_piece(piece):
                passage.words.append(word)
                passage.pieces.append(number)
                passage.places.append(len(passage.rows))
                passage.rows.append(row)
        return passage

    def find(self, word: str, sentence: str) -> Mention:
        """Find the first use of `word` in `sentence` as it is spelt or, failing that, inflected.

        Raises:
            InvalidArgumentError: The word is malformed, or the sentence is empty or lacks it.
        """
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
        raise InvalidArgumentError(
            f"{quoted(word)} does not occur in {quoted(sentence)}. Give a sentence that has it."
        )

    def spellings(self, word: str) -> list[list[str]]:
        """List the runs of words that may stand for `word` in a text.

        "snake_case" may be one word, or a phrase of two. A word that is empty or too long raises
        `InvalidArgumentError`.
        """
        if len(word) > MAX_WORD_LENGTH or not (found := self._spellings(word)):
            raise InvalidArgumentError(
                f"`word` must be a word, or a phrase of up to {_LONGEST_PHRASE} words, in at most "
                f"{MAX_WORD_LENGTH} characters; got {quoted(word)}."
            )
        return found

    def _spellings_of(self, word: str) -> list[list[str]]:
        """Normalise `word` as typed and with spaces for underscores, each to a list of words.

        A list that is empty, or longer than a phrase may be, is left out.
        """
        typed = dict.fromkeys([word, word.replace("_", " ")])
        return [run for run in map(self._words, typed) if 0 < len(run) <= _LONGEST_PHRASE]

    def _is_form(self, first: str, second: str) -> bool:
        """Return whether either of two lower-case words is a form of the other."""
        if len(first) > MAX_WORD_LENGTH:
            return False
        of_first, of_second = self.bases(first), self.bases(second)
        return of_second[0] in of_first or of_first[0] in of_second

    def _read_piece(self, piece: str) -> Iterable[tuple[str, int]]:
        """List the words in a run between spaces, each with its row or `NO_WORD`."""
        return [(word, self._rows.get(word, NO_WORD)) for word in self._words(piece)]

    def _words(self, text: str) -> list[str]:
        """Split `text` into normalised words as the model's corpus was split.

        A compound that the model lacks, such as "river-bank", is read as its parts.
        """
        words = self._model.normalise(text)
        return [
            part for word in words for part in ([word] if word in self._rows else word.split("-"))
        ]


def _ends_sentence(piece: str, following: str) -> bool:
    """Return whether a sentence ends between `piece` and `following`, two runs of non-spaces.

    It does at ".", "!" or "?", but not after a title or an initial, such as "Dr." or "J.", nor
    before a lower-case word.
    """
    bare = piece.rstrip("\"')”’»")
    is_title = len(bare) <= 4 and bare[:1].isupper()
    return bare.endswith((".", "!", "?")) and not is_title and not following[0].islower()


def windows_of(mentions: Sequence[Mention]) -> Ints:
    """Return the model's rows of the words around each mention, as `context_windows` does.

    The result has one row for each mention. Mentions in the same passage must be next to each other
    in the list.
    """
    text: list[int] = []
    lengths, spans, current = [], [], None
    for passage, first, last in mentions:
        if passage is not current:
            current, offset = passage, len(text)
            text += passage.rows
            lengths.append(len(passage.rows))
        spans.append((offset + passage.places[first], offset + passage.places[last] + 1))
    passages = np.arange(len(lengths)).repeat(lengths)
    return context_windows(np.array(text), passages, *np.array(spans).T)

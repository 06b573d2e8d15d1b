"""A text as a model's words, and the places in it at which words are mentioned."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from polyseme_services.encoders import interface
from polyseme_services.encoders.static import WINDOW, context_windows
from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.inventory.entries import GAP
from polyseme_services.text.normalisation import Word
from polyseme_services.text.prose import Prose

_JOINS = re.compile(r"\.?[ \xa0]|[-‐‑.]|['’]s? ?")
"""What may stand between two words of a phrase."""
_START = attrgetter("start")

Span = tuple[int, int]


class Case(IntEnum):
    """What a word's first letter tells of whether it is a name."""

    LOWER = 0
    """It is in lower case, in a sentence that has capitals."""
    UNTELLING = 1
    """The word opens a sentence or a quotation, or all the words around it are written alike."""
    NAME = 2


class Sentence(NamedTuple):
    """A sentence, its offset in the prose, and whether it has both capitals and small words."""

    text: str
    start: int
    has_capitals: bool
    has_small_words: bool


@dataclass
class TokenisedText:
    """A text, its normalised words, and the way from each word back to its characters."""

    text: str
    prose: Prose
    """The text with its wrapped lines joined."""
    words: list[Word] = field(default_factory=list)
    """The words, each with its offsets within its piece."""
    piece_starts: list[int] = field(default_factory=list)
    """For each word, the offset in `prose.text` of the run between spaces that it came from."""
    places: list[int] = field(default_factory=list)
    """For each word, its index in `rows`."""
    rows: list[int] = field(default_factory=list)
    """The words' rows in the model, with `NO_WORD` for unknown ones and after each sentence."""
    sentences: list[Sentence] = field(default_factory=list)

    def mention(self, first: int, last: int) -> "Mention":
        """Return the mention that consists of the words with the indices `first` to `last`."""
        start = self.piece_starts[first] + self.words[first].start
        end = self.piece_starts[last] + self.words[last].end
        return self._mention(
            start, end, first, last + 1, (self.places[first], self.places[last] + 1)
        )

    def is_joined(self, number: int) -> bool:
        """Tell whether a word follows the one before it as a phrase's words do, with no comma."""
        if not 0 < number < len(self.words) or self.places[number] > self.places[number - 1] + 1:
            return False
        start = self.piece_starts[number - 1] + self.words[number - 1].end
        end = self.piece_starts[number] + self.words[number].start
        return bool(_JOINS.fullmatch(self.prose.text, start, end))

    def mention_at(self, start: int, end: int) -> "Mention":
        """Return the mention that is `prose.text[start:end]`, wherever words begin and end."""
        pairs = list(zip(self.piece_starts, self.words, strict=True))
        first = bisect_left(pairs, start + 1, key=lambda pair: pair[0] + pair[1].end)
        stop = bisect_left(pairs, end, key=lambda pair: pair[0] + pair[1].start)
        places = [*self.places, len(self.rows) - WINDOW]
        return self._mention(start, end, first, stop, (places[first], places[stop]))

    def _mention(self, start: int, end: int, first: int, stop: int, places: Span) -> "Mention":
        """Build the mention of `prose.text[start:end]`, which holds the words `first` to `stop`."""
        sentence = self.sentences[bisect_right(self.sentences, start, key=_START) - 1]
        span, start = self.prose.original_span(start, end), start - sentence.start
        in_sentence = interface.Span(sentence.text, start, end - sentence.start)
        return Mention(self, span, places, (first, stop), in_sentence, _case(sentence, start))


class Mention(NamedTuple):
    """One occurrence of a word or a phrase in a text."""

    passage: TokenisedText
    span: Span
    """Its start and end in the passage's text, in characters."""
    places: Span
    """Its start and end among the passage's `rows`."""
    numbers: Span
    """Its start and end among the passage's `words`."""
    in_sentence: interface.Span
    """Its sentence with wrapped lines joined, and its place in that."""
    case: Case

    @property
    def spelling(self) -> str:
        """Its normalised words, joined by underscores."""
        return "_".join([word.text for word in self.passage.words[slice(*self.numbers)]])

    @property
    def compounds(self) -> list[str]:
        """The compounds that it may be part of, as a `Sense` writes them: "primary ~"."""
        (first, stop), words, is_joined = self.numbers, self.passage.words, self.passage.is_joined
        found = [f"{words[first - 1].text} {GAP}"] if is_joined(first) else []
        if is_joined(stop):
            after = words[stop].text
            found += dict.fromkeys([f"{GAP} {after}", f"{GAP} {after.removesuffix('s')}"])
        return found


def _case(sentence: Sentence, start: int) -> Case:
    """Tell what the case of the word at an offset in a sentence shows."""
    text = sentence.text
    if not text[start].isupper():
        return Case.LOWER if sentence.has_capitals else Case.UNTELLING
    is_inside = (
        start > 1
        and text[start - 1] == " "
        and (text[start - 2].isalnum() or text[start - 2] in ",;)")
    )
    return Case.NAME if is_inside and sentence.has_small_words else Case.UNTELLING


def windows_of(mentions: Sequence[Mention]) -> Ints:
    """Return the model's rows of the words around each mention, as `context_windows` does.

    The result has one row for each mention. Mentions in the same passage must be next to each other
    in the list.
    """
    text: list[int] = []
    lengths, spans, current = [], [], None
    for passage, _, (start, end), *_ in mentions:
        if passage is not current:
            current, offset = passage, len(text)
            text += passage.rows
            lengths.append(len(passage.rows))
        spans.append((offset + start, offset + end))
    passages = np.arange(len(lengths)).repeat(lengths)
    return context_windows(np.array(text), passages, *np.array(spans).T)

"""Gathering the pieces of text between a document's tags into passages."""

import re
from collections.abc import Iterable, Iterator
from itertools import starmap

from polyseme_services.text.documents.passages import Passage

_LONGEST_MARK = 20
"""Raised text of more characters than this is small print, and no footnote mark or exponent."""
_RAISED_ENDING = re.compile("(st|nd|rd|th|e|er|re|ème|ère|me|lle)s?")

Bookmark = tuple[int, list[str], int, int]
"""A place in gathered prose, to which `Paragraphs.rewind` can return."""


class Paragraphs:
    """The passages of a marked-up document: one for each source line of each paragraph."""

    def __init__(self) -> None:
        # The garbage collector passes over plain tuples, but not over a long page's `Passage`s.
        self._passages: list[tuple[int, str, bool]] = []
        self._pieces: list[str] = []
        self._line = 0
        self._after_mark = False

    def add(self, text: str, line: int) -> None:
        """Continue the paragraph with `text`, which starts on this line of the source."""
        if self._after_mark and text:
            text, self._after_mark = " " * text[0].isalnum() + text, False
        for number, piece in enumerate(text.split("\n"), line):
            if number > line:
                self._end_passage(runs_on=True)
            if not self._pieces and piece.strip():
                self._line = number
                self._pieces.append(piece.lstrip())
            elif self._pieces and piece:
                self._pieces.append(piece)

    def add_raised(self, text: str, line: int) -> None:
        """Continue the paragraph with a superscript, of which a footnote mark only ends a word."""
        if len(text) > _LONGEST_MARK or text.isspace() or _RAISED_ENDING.fullmatch(text):
            self.add(text, line)
        else:
            self._after_mark = True

    def ends_in_a_word(self) -> bool:
        """Tell whether text that is added now would touch the text before it."""
        return bool(self._pieces) and not self._pieces[-1][-1].isspace()

    def end_paragraph(self) -> None:
        """End the paragraph, and with it the sentence."""
        self._end_passage(runs_on=False)
        if self._passages and self._passages[-1][2]:
            self._passages[-1] = (*self._passages[-1][:2], False)

    def bookmark(self) -> Bookmark:
        """Return the present place. It holds until `take` is called."""
        return len(self._passages), self._pieces, len(self._pieces), self._line

    def rewind(self, bookmark: Bookmark) -> None:
        """Forget what was added since the bookmark was made."""
        passages, self._pieces, pieces, self._line = bookmark
        del self._passages[passages:], self._pieces[pieces:]

    def take(self) -> Iterator[Passage]:
        """Hand over the passages that can no longer change."""
        ready = len(self._passages) - (bool(self._passages) and self._passages[-1][2])
        taken, self._passages = self._passages[:ready], self._passages[ready:]
        return starmap(Passage, taken)

    def _end_passage(self, runs_on: bool) -> None:
        """Make a passage of the pieces so far, if there are any."""
        if self._pieces:
            self._passages.append((self._line, "".join(self._pieces).rstrip(), runs_on))
            self._pieces = []


def numbered(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Give each passage the number of its paragraph as its line, for a document without lines."""
    number = 1
    for passage in passages:
        yield passage._replace(line=number)
        number += not passage.runs_on

"""Joining wrapped lines into running text, with the way back to the lines as they were given."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import regex

from polyseme_services.text.spelling import standard_spelling
from polyseme_services.text.words import LINE_END_HYPHENS, UNSPACED

_NEARBY_LINES = 2_000
"""The size of the blocks of lines in which a broken word's usual spelling is looked for."""
_LONGEST_HALF = 50
_BROKEN_END = regex.compile(rf"(?r)(\w[\w-]*)[{''.join(LINE_END_HYPHENS)}]$")
_WORD = regex.compile(r"\w[\w-]*")
_NO_SPACE = regex.compile(rf"[{UNSPACED}\p{{Mn}}\u3001-\u303f\uff01-\uff1f]{{2}}", regex.V1)
# After these, a hyphen stands for the rest of its word, as in "pre- and post-war".
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "en", "of", "og", "och", "eller", "ja", "tai"}


class Prose:
    """Lines of text as one `text`, in which a line break is left only where a sentence must end.

    A word that a hyphen broke at a line's end is whole again, and no space comes between two lines
    of Chinese, Japanese or Thai.

    Attributes:
        text: The running text.
        line_starts: The offset in `text` at which each line starts, and then the length of `text`.
    """

    def __init__(self, lines: Sequence[str], runs_on: Sequence[bool], language: str) -> None:
        """Join `lines`, of which those marked in `runs_on` continue in the next."""
        self._lines, self._language = lines, language
        self._counts: dict[int, Counter[str]] = {}
        parts = [
            self._continued(number) if goes_on and number + 1 < len(lines) else f"{line.strip()}\n"
            for number, (line, goes_on) in enumerate(zip(lines, runs_on, strict=True))
        ]
        self.text = "".join([part[:-1].replace("\n", " ") + part[-1:] for part in parts])
        self.line_starts = list(accumulate(map(len, parts), initial=0))

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the offsets, in the given lines one after the other, of `text[start:end]`."""
        return self._original(start), self._original(end - 1) + 1

    def _original(self, offset: int) -> int:
        """Return the offset in the given lines of the character `text[offset]`."""
        return offset + self._shifts[bisect_right(self.line_starts, offset) - 1]

    @cached_property
    def _shifts(self) -> list[int]:
        """How much further on each line's characters stand in the given lines than in `text`."""
        given = accumulate(map(len, self._lines), initial=0)
        return [
            first + len(line) - len(line.lstrip()) - start
            for line, first, start in zip(self._lines, given, self.line_starts, strict=False)
        ]

    def _continued(self, number: int) -> str:
        """Return the line with this number, ending in what should stand before the next line."""
        line, following = self._lines[number].strip(), self._lines[number + 1].lstrip()
        if not line.endswith(LINE_END_HYPHENS):
            edge = line[-1:] + following[:1]
            return line if not edge.isascii() and _NO_SPACE.match(edge) else f"{line} "
        first = _BROKEN_END.search(line[-_LONGEST_HALF:])
        if not first or not (second := _WORD.match(following, 0, _LONGEST_HALF)):
            return f"{line} "
        if line[-1] in "\xad¬" or self._is_one_word(first[1], second[0], number):
            return line[:-1]
        return f"{line} " if second[0] in _CONJUNCTIONS else line

    def _is_one_word(self, first: str, second: str, number: int) -> bool:
        """Tell whether the hyphen between two halves is there only because line `number` ended.

        The text's own spelling decides, where it has the word elsewhere. If not, "anti-American"
        and "XR-200" keep their hyphens by their form. Other halves are joined, unless the language
        is likelier to have them as two words in a row than as one.
        """
        left, right = (standard_spelling(half, self._language) for half in (first, second))
        nearby = self._nearby_words(number)
        joined, hyphenated = (
            sum(nearby[word + mark] for mark in ("", *".,;:)"))
            for word in (left + right, f"{left}-{right}")
        )
        if joined or hyphenated:
            return joined >= hyphenated
        if any(map(str.isdigit, first[-1] + second[0])) or first.isupper() != second[0].isupper():
            return False
        from polyseme_services.text.language import general_frequencies

        left, right = left.rpartition("-")[2], right.partition("-")[0]
        share = general_frequencies(self._language).get
        return share(left + right, 0) >= share(left, 0) * share(right, 0)

    def _nearby_words(self, number: int) -> Counter[str]:
        """Count the lower-case words, with their punctuation, in line `number`'s block."""
        if (first := number - number % _NEARBY_LINES) not in self._counts:
            block = " ".join(self._lines[first : first + _NEARBY_LINES])
            self._counts = {first: Counter(block.lower().split())}
        return self._counts[first]

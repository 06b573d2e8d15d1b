"""Finding the prose among the lines of a PDF file's pages, and where its sentences run on."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice, pairwise

from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.pdf_lines import Line, Page

_PAGES_AHEAD = 50
"""So many pages are surveyed at a time, before any of them is read."""
_MARGIN = 0.08
"""The share of a page's height, at each end, in which the body is seldom set."""
_WIDE_MARGIN = 0.2
"""The share in which a running header may be, if a gap sets it apart from the body."""
_MOST_MARGINAL_LINES = 4
_LEAST_GAP = 1.8
"""The distance between baselines, in ems, that sets a running header apart."""
_LEAST_REPEATS = 3
_MOST_CODE_SHARE = 0.6
"""With a greater share of its sentences' ends in monospaced lines, a document is a typescript."""
_NARROWEST_COLUMN = 10
"""A line of fewer ems is a label or a cell, and is not full however short its neighbours are."""

_LEAST_BODY_SIZE = 0.93
"""Lines at a page's end whose size is under this share of the body's are footnotes."""
_USUAL_SPACING = 1.3
"""The distance between a paragraph's lines in ems, unless the document shows another."""
_LONGEST_ENTRY_END = 80
"""The most characters from the end of a dot leader to the end of its line."""

_Lines = list[Line | None]
_NUMBER = re.compile(r"\d{1,9}")
_NUMERAL = re.compile(r"\d+|\b[ivxlc]+\b")
_PAGE_NUMBER = re.compile(r"[\W_]*(\d+|[ivxlc]+)[\W_]*")
_LEADER = re.compile(r"(?:[.·…] ?){4}[\s\d,ivxlc–-]*[\divxlc]$")
_SENTENCE_END = re.compile(r"""[^\W\d][.!?。।]["'”’)]?$""")
_BULLET = re.compile(r"[•◦▪■●‣∙·*–—-] |[•◦▪■●‣]|\(?(\d{1,2}|[a-z])[.)] |\d+(\.\d+)+\.? [A-Z]")
_NOTE_NUMBER = re.compile(r"^\d{1,3}(?=[A-Z][a-z])")
_WORD_END = re.compile(r"[ \u2e80-\uffff]")  # Chinese and Japanese lines may break anywhere.


class Layout:
    """Reads the pages of one document, and learns from them how its body and margins are set."""

    def __init__(self) -> None:
        self.scanned: list[int] = []
        """The numbers of the pages so far that are pictures, with no prose."""
        self.unmapped: list[int] = []
        """Those of the pages on which much of the text is unreadable."""
        self._surveyed, self._spacing = 0, _USUAL_SPACING
        self._marginal: Counter[Hashable] = Counter()
        self._sizes: Counter[float] = Counter()
        self._spacings: Counter[float] = Counter()
        self._sentence_ends: Counter[bool] = Counter()

    def passages(self, pages: Iterator[Page]) -> Iterator[Passage]:
        """Yield the lines of prose. Footnotes wait for the end of the sentence that they break."""
        held: list[Passage] = []
        before = last = None
        last_page = 0
        for number, body, notes in self._divided(pages):
            for line in body:
                if last:
                    runs_on = bool(line and self._runs_on(before, last, line))
                    if held and _SENTENCE_END.search(last.text):
                        runs_on = False
                    yield Passage(0, last.text, runs_on, last_page)
                    if not runs_on:
                        yield from held
                        held = []
                before, last, last_page = last, line, number
            for note, following in pairwise([*notes, None]):
                if note:
                    runs_on = bool(following and self._runs_on(None, note, following))
                    held.append(Passage(0, _NOTE_NUMBER.sub("", note.text), runs_on, number))
        if last:
            yield Passage(0, last.text, page=last_page)
        yield from held

    def _divided(self, pages: Iterator[Page]) -> Iterator[tuple[int, _Lines, _Lines]]:
        """Yield each page's number, body and footnotes, without running headers and footers."""
        while ahead := list(enumerate(islice(pages, _PAGES_AHEAD), self._surveyed + 1)):
            for number, page in ahead:
                self._survey(number, page)
            smallest = _LEAST_BODY_SIZE * _commonest(self._sizes)
            self._spacing = _commonest(self._spacings) or _USUAL_SPACING
            for number, page in ahead:
                running = {line for line in _marginal_lines(page) if self._is_running(line, number)}
                lines = [line for line in page.lines if line not in running]
                if page.is_picture and not lines:
                    self.scanned.append(number)
                if page.is_unmapped:
                    self.unmapped.append(number)
                ends = (end for end, line in enumerate(lines, 1) if line.size >= smallest)
                end, prose = max(ends, default=len(lines)), list(self._prose(lines))
                yield number, prose[:end], prose[end:]

    def _prose(self, lines: list[Line]) -> Iterator[Line | None]:
        """Yield a page's lines, with None for each of code, of a table of contents or an index."""
        has_code = self._sentence_ends[True] <= _MOST_CODE_SHARE * self._sentence_ends.total()
        entries = {line for line in lines if _LEADER.search(line.text[-_LONGEST_ENTRY_END:])}
        is_contents = len(entries) > len(lines) / 3
        for above, line in zip([None, *lines], lines, strict=False):
            is_entry = line in entries or (is_contents and line.text[-1:].isdigit())
            # A path or a name may fill the last line of a sentence.
            ends_sentence = (
                above
                and not above.is_monospaced
                and _SENTENCE_END.search(line.text)
                and not above.text.endswith((":", "."))
                and self._runs_on(None, above, line)
            )
            yield (
                None
                if is_entry or (has_code and line.is_monospaced and not ends_sentence)
                else line
            )

    def _survey(self, number: int, page: Page) -> None:
        """Count the sizes, spacings and marginal lines of the page with this number."""
        self._surveyed = number
        self._marginal.update(
            {key for line in _marginal_lines(page) for key in _keys(line, number)}
        )
        for line in page.lines:
            self._sizes[line.size] += 0 if line.is_monospaced else len(line.text)
            self._sentence_ends[line.is_monospaced] += bool(_SENTENCE_END.search(line.text))
        for above, below in pairwise(page.lines):
            if below.text[:1].islower() and above.y > below.y:
                self._spacings[round((above.y - below.y) / above.size, 1)] += 1

    def _is_running(self, line: Line, number: int) -> bool:
        """Tell whether a line in the margin of the page with this number is a header or footer."""
        least = max(min(_LEAST_REPEATS, self._surveyed), 2)
        recurs = any(self._marginal[key] >= least for key in _keys(line, number))
        return recurs or bool(_PAGE_NUMBER.fullmatch(line.text))

    def _runs_on(self, before: Line | None, line: Line, after: Line) -> bool:
        """Tell whether a paragraph goes on from a line to the next, given the line before it."""
        if abs(line.size - after.size) > 0.12 * line.size or _BULLET.match(after.text):
            return False
        drop = (line.y - after.y) / line.size
        is_spaced = drop > 1.25 * self._spacing
        word = len(_WORD_END.split(after.text, 1)[0])
        column = max(after.width, before.width if before else 0, _NARROWEST_COLUMN * line.size)
        # A line is full if the next word, and a paragraph's indentation, would not have fitted.
        is_full = line.width + (0.6 * word + 3) * line.size > column
        if after.text[:1].islower():
            return is_full or (line.is_bold == after.is_bold and not is_spaced)
        return is_full and not is_spaced and line.is_bold == after.is_bold


def _commonest(counts: Counter[float]) -> float:
    """Return the value with the greatest count, or 0 if there is none."""
    return max(counts, key=counts.__getitem__, default=0)


def _keys(line: Line, number: int) -> list[Hashable]:
    """Return what recurs from page to page if this line of page `number` is a running header.

    That is its height with its words, or with the difference of a number in it from the page's.
    """
    offsets = (int(found) - number for found in _NUMBER.findall(line.text))
    return [(round(line.y), key) for key in (_NUMERAL.sub("", line.text), *offsets)]


def _marginal_lines(page: Page) -> Iterator[Line]:
    """Yield the lines at the top and bottom of a page that may be running headers or footers.

    Such lines are in the margin, or are near it with a gap between them and the body. One that ends
    like a sentence must be both.
    """
    height = page.top - page.bottom
    for edge in (page.top, page.bottom):
        lines = sorted(page.lines, key=lambda line: abs(edge - line.y))[: _MOST_MARGINAL_LINES + 1]
        is_apart = False
        for line, inner in reversed(list(zip(lines, [*lines[1:], *lines[-1:]], strict=True))):
            depth = abs(edge - line.y) / height
            if depth < _WIDE_MARGIN:
                is_apart = is_apart or abs(inner.y - line.y) > _LEAST_GAP * line.size
                if (all if _SENTENCE_END.search(line.text) else any)((is_apart, depth < _MARGIN)):
                    yield line

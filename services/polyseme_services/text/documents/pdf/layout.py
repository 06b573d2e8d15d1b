"""Finding the prose among the lines of a PDF file's pages, and where its sentences run on."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice, pairwise

from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.pdf.lines import PdfLine, PdfPage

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
"""On so many pages a running header recurs, or on one fewer in a short document."""
_MOST_CODE_SHARE = 0.6
"""With a greater share of its sentences' ends in monospaced lines, a document is a typescript."""
_USUAL_COLUMN = 24
"""The width of a full line in ems, unless the document shows another."""
_NARROWEST_COLUMN_SHARE = 0.75
"""A line under this share of that width is not full, however short its neighbours are."""
_LETTER_WIDTH = 0.6  # In ems.
_INDENTATION = 3  # In ems.
_PARAGRAPH_GAP = 1.25
"""Lines that are so many times further apart than usual are in different paragraphs."""
_SIZE_TOLERANCE = 0.12
"""The share by which the sizes of a paragraph's lines may differ."""
_LEAST_BODY_SIZE = 0.93
"""Lines at a page's end whose size is under this share of the body's are footnotes."""
_USUAL_SPACING = 1.3
"""The distance between a paragraph's lines in ems, unless the document shows another."""
_LONGEST_ENTRY_END = 80
"""The most characters from the end of a dot leader to the end of its line."""
_LEAST_SPACED_SHARE = 0.15
"""If this share of the Korean lines end in a space, the file keeps the spaces at lines' ends."""

_Lines = list[PdfLine | None]
_NUMBER = re.compile(r"\d{1,9}")
_NUMERAL = re.compile(r"\d+|\b[ivxlc]+\b")
_PAGE_NUMBER = re.compile(r"[\W_]*(\d+|[ivxlc]+)[\W_]*")
_LEADER = re.compile(r"(?:[.·…] ?){4}[\s\d,ivxlc–-]*[\divxlc]$")
_SENTENCE_END = re.compile(r"""[^\W\d][.!?。।]["'”’)]?$""")
_BULLET = re.compile(r"[•◦▪■●‣∙·*–—-] |[•◦▪■●‣]|\(?(\d{1,2}|[a-z])[.)] |\d+(\.\d+)+\.? [A-Z]")
_NOTE_NUMBER = re.compile(r"^\d{1,3}(?=[A-Z][a-z])")
_HANGUL = re.compile("[가-힣]")
_WORD_END = re.compile(r"[ \u2e80-\uffff]")  # Chinese and Japanese lines may break anywhere.


class PdfLayout:
    """Reads the pages of one document, and learns from them how its body and margins are set."""

    def __init__(self) -> None:
        self.scanned: list[int] = []
        """The numbers of the pages so far that are pictures, with no prose."""
        self.unmapped: list[int] = []
        """Those of the pages on which much of the text is unreadable."""
        self._surveyed = 0
        self._size = self._spacing = self._column = 0.0
        self._widths: Counter[float] = Counter()
        self._marginal: Counter[Hashable] = Counter()
        self._sizes: Counter[float] = Counter()
        self._spacings: Counter[float] = Counter()
        self._sentence_ends: Counter[bool] = Counter()
        self._korean_ends: Counter[bool] = Counter()
        self._pictures = 0
        self._stamps: Counter[str] = Counter()

    def passages(self, pages: Iterator[PdfPage]) -> Iterator[Passage]:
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
                    text = self._continued(last, line) if line and runs_on else last.text
                    yield Passage(0, text, runs_on, last_page)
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

    def _continued(self, line: PdfLine, after: PdfLine) -> str:
        """Return a line's text, with a soft hyphen if it ends inside a Korean word."""
        shows_spaces = self._korean_ends[True] >= _LEAST_SPACED_SHARE * self._korean_ends.total()
        is_korean = _HANGUL.match(line.text[-1:]) and _HANGUL.match(after.text)
        return line.text + ("\xad" if is_korean and shows_spaces and not line.ends_in_space else "")

    def _divided(self, pages: Iterator[PdfPage]) -> Iterator[tuple[int, _Lines, _Lines]]:
        """Yield each page's number, body and footnotes, without running headers and footers."""
        while ahead := list(enumerate(islice(pages, _PAGES_AHEAD), self._surveyed + 1)):
            for number, page in ahead:
                self._survey(number, page)
            self._size = _commonest(self._sizes)
            self._column = _NARROWEST_COLUMN_SHARE * (_commonest(self._widths) or _USUAL_COLUMN)
            self._spacing = _commonest(self._spacings) or _USUAL_SPACING
            for number, page in ahead:
                running = {x for x in _marginal_lines(page) if self._is_running(x, number, page)}
                lines = [line for line in page.lines if line not in running]
                if page.is_picture and all(self._is_stamp(line, page) for line in lines):
                    self.scanned.append(number)
                    lines = []
                if page.is_unmapped:
                    self.unmapped.append(number)
                least = _LEAST_BODY_SIZE * self._size
                ends = (end for end, line in enumerate(lines, 1) if line.size >= least)
                end, prose = max(ends, default=len(lines)), list(self._prose(lines))
                yield number, prose[:end], prose[end:]

    def _prose(self, lines: list[PdfLine]) -> Iterator[PdfLine | None]:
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
            is_code = has_code and line.is_monospaced and not ends_sentence
            yield None if is_entry or is_code else line

    def _survey(self, number: int, page: PdfPage) -> None:
        """Count the sizes, spacings, widths and marginal lines of the page with this number."""
        self._surveyed = number
        keys = (key for line in _marginal_lines(page) for key in _keys(line, number))
        self._marginal.update(set(keys))
        if page.is_picture:
            self._pictures += 1
            self._stamps.update({_NUMERAL.sub("", line.text) for line in page.lines})
        for line in page.lines:
            if _HANGUL.match(line.text[-1:]):
                self._korean_ends[line.ends_in_space] += 1
            self._sizes[line.size] += 0 if line.is_monospaced else len(line.text)
            self._sentence_ends[line.is_monospaced] += bool(_SENTENCE_END.search(line.text))
        for above, below in pairwise(page.lines):
            first = below.text[:1]
            if above.y > below.y and not above.is_monospaced:
                if first.isalpha() and not first.isupper():  # Many scripts have no capitals.
                    self._spacings[round((above.y - below.y) / above.size, 1)] += 1
                if first.islower():
                    self._widths[round(above.width / above.size)] += len(above.text)

    def _is_stamp(self, line: PdfLine, page: PdfPage) -> bool:
        """Tell whether a line on a page of pictures is in its margin, or on most such pages."""
        depth = min(page.top - line.y, line.y - page.bottom)
        recurs = self._stamps[_NUMERAL.sub("", line.text)] > max(1, self._pictures / 2)
        return recurs or 0 <= depth < _MARGIN * (page.top - page.bottom)

    def _is_running(self, line: PdfLine, number: int, page: PdfPage) -> bool:
        """Tell whether a line in the margin of the page with this number is a header or footer."""
        by_words, *by_number = _keys(line, number)
        # The numbers of headings may keep step with those of the pages, by chance.
        is_large = line.size > (1 + _SIZE_TOLERANCE) * self._size
        is_heading = is_large and page.top - line.y > _MARGIN * (page.top - page.bottom)
        repeats = max(self._marginal[key] for key in [by_words, *([] if is_heading else by_number)])
        least = _LEAST_REPEATS - (self._surveyed < 2 * _LEAST_REPEATS)
        return repeats >= least or bool(_PAGE_NUMBER.fullmatch(line.text))

    def _runs_on(self, before: PdfLine | None, line: PdfLine, after: PdfLine) -> bool:
        """Tell whether a paragraph goes on from a line to the next, given the line before it."""
        word = len(_WORD_END.split(after.text, 1)[0])
        column = max(after.width, before.width if before else 0, self._column * line.size)
        # A line is full if the next word, and a paragraph's indentation, would not have fitted.
        is_full = line.width + (_LETTER_WIDTH * word + _INDENTATION) * line.size > column
        is_alike = (
            abs(line.size - after.size) <= _SIZE_TOLERANCE * line.size
            and line.is_bold == after.is_bold
            and line.y - after.y <= _PARAGRAPH_GAP * self._spacing * line.size
        )
        is_mid_sentence = after.text[:1].islower()
        return not _BULLET.match(after.text) and is_full + is_alike + is_mid_sentence >= 2


def _commonest(counts: Counter[float]) -> float:
    """Return the value with the greatest count, or 0 if there is none."""
    return max(counts, key=counts.__getitem__, default=0)


def _keys(line: PdfLine, number: int) -> list[Hashable]:
    """Return what recurs from page to page if this line of page `number` is a running header.

    That is its height with its words, or with the difference of a number in it from the page's.
    """
    offsets = (int(found) - number for found in _NUMBER.findall(line.text))
    return [(round(line.y), key) for key in (_NUMERAL.sub("", line.text), *offsets)]


def _marginal_lines(page: PdfPage) -> Iterator[PdfLine]:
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

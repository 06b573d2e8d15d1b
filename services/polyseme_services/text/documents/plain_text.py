"""Reading plain text, without the page numbers and running headers that it kept from a PDF."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from polyseme_services.text.documents.decoding import LONGEST_PASSAGE, lines_in, text_of
from polyseme_services.text.documents.passages import OpenFile, Passage
from polyseme_services.text.documents.wrapping import ends_sentence, unwrapped

_MARGINS = "Page numbers and running headers in plain text, left out"
_HEAD_BYTES = 1 << 15
"""A text with no page break in this much of its start is taken to have no pages."""
_PAGE_NUMBER = re.compile(
    r"^\W{0,99}?(?:(?:page|seite|p[aá]gina|sida|side|strona|sayfa|страница) \d+(?: ?\S{1,3} ?\d+)?"
    r"|[-–—] ?\d+ ?[-–—]|第 ?\d+ ?页)[]) \r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_LONGEST_MARGIN = 200
"""The most characters in a line of a header or of a footer."""
_MARGIN_LINES = 3
"""The most lines of a header, or of a footer."""
_FEWEST_PAGES = 3
"""A line is a running header if it stands at the edge of this many pages."""
_PAGES_COMPARED = 100
_MOST_PAGE_LINES = 1_000


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the lines of a text file, marked where a sentence runs on."""
    head = file.stream.peek()[:_HEAD_BYTES].decode(errors="replace")
    lines = lines_in(text_of(file), LONGEST_PASSAGE)
    has_pages = "\f" in head or _PAGE_NUMBER.search(head)
    return unwrapped(_without_margins(_pages(lines), file) if has_pages else lines)


def _pages(lines: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Group lines into pages. One starts at a form feed, or at a line such as "Page 2"."""
    page: list[Passage] = []
    for line in lines:
        if "\f" in line.text or _is_page_number(line) or len(page) == _MOST_PAGE_LINES:
            yield page
            page = []
        page.append(line)
    yield page


def _without_margins(pages: Iterator[list[Passage]], file: OpenFile) -> Iterator[Passage]:
    """Yield each page's body, and count its number and its running lines in the file's faults.

    A running line stands at the edge of several pages, with any numbers, and ends no sentence.
    """
    at_edges, anywhere = Counter[str](), Counter[str]()
    while some := list(islice(pages, _PAGES_COMPARED)):
        for page in some:
            patterns = [_pattern(line) for line in page if line.text.strip()]
            at_edges.update({*patterns[:_MARGIN_LINES], *patterns[-_MARGIN_LINES:]} - {""})
            anywhere.update(filter(at_edges.__contains__, patterns))
        for page in some:
            filled = [number for number, line in enumerate(page) if line.text.strip()]
            for edge in (0, -1) * _MARGIN_LINES:
                if filled:
                    pattern = _pattern(line := page[filled[edge]])
                    # A heading such as "Example" is at an edge by chance, and more often elsewhere.
                    is_running = at_edges[pattern] >= max(_FEWEST_PAGES, anywhere[pattern] // 2 + 1)
                    if is_running or _is_page_number(line):
                        file.faults.add(_MARGINS, file.source.name, line.line)
                        filled.pop(edge)
            yield from page[filled[0] : filled[-1] + 1] if filled else ()


def _is_page_number(line: Passage) -> bool:
    """Tell whether a line only gives the number of a page, as "Page 2 of 9" does."""
    return len(line.text) < _LONGEST_MARGIN and bool(_PAGE_NUMBER.match(line.text))


def _pattern(line: Passage) -> str:
    """Return a line with single spaces and "0" for each number, or "" if it can be no header."""
    text = " ".join(line.text.split())
    return "" if len(text) > _LONGEST_MARGIN or ends_sentence(text) else _NUMBER.sub("0", text)

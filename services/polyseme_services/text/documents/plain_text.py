"""Reading plain text without the page numbers and running headers that it kept from a PDF."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.decoding import LONGEST_PASSAGE, read_lines
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.wrapping import unwrapped

_HEAD_BYTES = 1 << 15
"""A text with no page break in this much of its start is taken to have no pages."""
_PAGE_NUMBER = re.compile(
    r"^\W{0,99}?(?:(?:page|seite|p[aá]gina|sida|side|strona|sayfa|страница) \d+(?: ?\S{1,3} ?\d+)?"
    r"|[-–—] ?\d+ ?[-–—]|第 ?\d+ ?页)[]) \r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_LONGEST_MARGIN = 200
_MARGIN_LINES = 3
"""The most lines of a header, or of a footer."""
_FEWEST_PAGES = 3
"""A line is a running header if it stands at the edge of this many pages."""
_MOST_PAGE_LINES = 10_000


def plain_text(source: Source, stream: io.BufferedReader, faults: FaultTally) -> Iterator[Passage]:
    """Yield the lines of a text file that is open as `stream`, without its pages' margins.

    A page ends at a form feed, or at a line such as "Page 2". Its margins are the empty lines at
    its edges, and those that stand at the edge of several pages but for their numbers.
    """
    head = stream.peek()[:_HEAD_BYTES].decode(errors="replace")
    lines = read_lines(stream, source.name, faults, LONGEST_PASSAGE)
    if "\f" not in head and not _PAGE_NUMBER.search(head):
        return unwrapped(lines)
    edges, everywhere = Counter[str](), Counter[str]()
    with source.open() as again:
        for page in _pages(read_lines(again, source.name, FaultTally(), LONGEST_PASSAGE)):
            filled = [_pattern(line) for line in page if line.text.strip()]
            edges.update({*filled[:_MARGIN_LINES], *filled[-_MARGIN_LINES:]})
            everywhere.update(pattern for pattern in filled if pattern in edges)
    # A heading such as "Example" is at a page's edge by chance, and more often elsewhere.
    margins = {one for one, n in edges.items() if n >= _FEWEST_PAGES and 2 * n > everywhere[one]}
    return unwrapped(line for page in _pages(lines) for line in _body(page, margins))


def _pages(lines: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Group lines into pages, leaving out those that only give a page's number."""
    page: list[Passage] = []
    for line in lines:
        is_number = len(line.text) < _LONGEST_MARGIN and _PAGE_NUMBER.match(line.text)
        if is_number or "\f" in line.text or len(page) == _MOST_PAGE_LINES:
            yield page
            page = []
        if not is_number:
            page.append(line)
    yield page


def _pattern(line: Passage) -> str:
    """Return a line's start, with single spaces and with "0" for each number."""
    return " ".join(_NUMBER.sub("0", line.text[:_LONGEST_MARGIN]).split())


def _body(page: list[Passage], margins: set[str]) -> list[Passage]:
    """Return a page without the empty lines at its edges, and the `margins` among them."""
    filled = [number for number, line in enumerate(page) if line.text.strip()]
    for edge in (0, -1):
        for _ in range(min(_MARGIN_LINES, len(filled))):
            if _pattern(page[filled[edge]]) in margins:
                filled.pop(edge)
    return page[filled[0] : filled[-1] + 1] if filled else []

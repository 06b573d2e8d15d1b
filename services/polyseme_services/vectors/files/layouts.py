"""Telling how a text file of vectors is laid out, from its first lines.

Besides a word and its numbers with blanks between, it may be a table as pandas, R or a spreadsheet
saves it, with headings, quotes and the rows' numbers, or a bare matrix such as Projector's.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from statistics import mode

from polyseme.errors import quoted
from polyseme.tables.delimited import sample_of
from polyseme.tables.headings import COUNT_HEADINGS, ID_HEADINGS, WORD_HEADINGS
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.quoting import unquoted

Line = tuple[int, bytes]
"""A line's number, and its bytes."""

NUMBER = re.compile(rb"[-+]?((\d++\.?\d*+|\.\d++)(e[-+]?\d++)?|nan|inf(inity)?)", re.I)
_FIRST_LINES = 500
_ROW_NUMBER = re.compile(rb'\A"?(\d*)"?[\t,; ]')


def count_numbers(line: bytes) -> int:
    """Count the numbers at the end of a line. Its first field is the word, even if numeric."""
    return len(list(takewhile(NUMBER.fullmatch, reversed(line.split()[1:]))))


@dataclass(frozen=True)
class Layout:
    """How the lines of a text file divide into words and numbers.

    Attributes:
        width: How many numbers a row has.
        has_words: Whether the lines start with words.
        has_tabs: Whether a tab ends the word, whatever stands before it.
        is_table: Whether the file has headings or separators, so that a word may be in quotes.
    """

    width: int
    has_words: bool
    has_tabs: bool
    is_table: bool

    def split(self, line: bytes) -> tuple[bytes, list[bytes]]:
        """Split a line into its word, which may hold spaces, and the fields that are its row."""
        if not self.has_words:
            return b"", line.split()
        if self.has_tabs:
            token, _, rest = line.partition(b"\t")
            if (fields := rest.split()) and NUMBER.fullmatch(fields[0]):
                return token.strip(), fields
        token, *fields = line.rsplit(None, self.width)
        if len(fields) == self.width - 1 and line[:1].isspace():
            return b"", [token.strip(), *fields]
        if _ends_in_coordinate(token, line):
            fields = line.split()[-count_numbers(line) :]
        return token.strip(), fields

    def words(self, tokens: list[bytes]) -> list[bytes]:
        """Return the words of all the lines without any quotes, or none for a bare matrix."""
        return unquoted(tokens, self.is_table) if self.has_words else []


def find_layout(
    source: Source, lines: Iterator[Line], stated_width: int, words_given: bool
) -> tuple[Layout, Iterable[Line]]:
    """Find a file's layout, and return it with the lines of its rows, their fields between blanks.

    Args:
        lines: The lines that are not blank, after any header that gives the shape.
        stated_width: The number of dimensions in that header, or 0.
        words_given: Whether the user has a file of words for the rows.

    Raises:
        BadFileError: A heading shows a column that is neither the words nor a coordinate.
    """
    head = list(islice(lines, _FIRST_LINES))
    rewrites = _rewrites_for([line for _, line in head])
    for rewrite in rewrites:
        head, lines = list(_rewritten(head, rewrite)), _rewritten(lines, rewrite)
    if is_table := len(head) > 1 and not stated_width and _is_heading(head[0][1], head[1][1]):
        _check_headings(source, *head.pop(0))
    sample = [line for _, line in sample_of(head)] or [b""]
    keys = [line.partition(b"\t")[0] for line in sample]
    # Some programs write a space after the word, and tabs between the numbers.
    has_tabs = _most(
        key != line and not _ends_in_coordinate(key, line)
        for key, line in zip(keys, sample, strict=True)
    )
    rows = [b"word " + line.partition(b"\t")[2] for line in sample] if has_tabs else sample
    width = mode(map(count_numbers, rows))
    is_bare = all(NUMBER.fullmatch(field) for _, line in head for field in line.split()[:1])
    if stated_width:
        is_bare, width = is_bare and width == stated_width - 1, stated_width
    elif is_bare := is_bare and not _starts_with_ids(sample, words_given):
        width = mode(len(line.split()) for line in sample) if width else 0
    return Layout(width, not is_bare, has_tabs, is_table or bool(rewrites)), chain(head, lines)


def _most(truths: Iterable[object]) -> bool:
    """Tell whether over half of the values are true."""
    return sum(1 if truth else -1 for truth in truths) > 0


def _ends_in_coordinate(token: bytes, line: bytes) -> bool:
    """Tell "king 0.25", which has one of its `line`'s numbers, from the word "windows 7"."""
    last = parts[-1] if len(parts := token.split()) > 1 else b""
    is_number = NUMBER.fullmatch(last) and not last.isalpha()
    return bool(is_number) and not (last.isdigit() and b"." in line)


def _rewritten(lines: Iterable[Line], rewrite: Callable[[bytes], bytes]) -> Iterator[Line]:
    """Yield each line as `rewrite` changes it, unless it becomes blank, as a row of commas does."""
    return ((number, new) for number, line in lines if not (new := rewrite(line)).isspace())


def _rewrites_for(head: list[bytes]) -> list[Callable[[bytes], bytes]]:
    """List the changes that make rows of a table's lines: no rows' numbers, and no separators."""
    rewrites: list[Callable[[bytes], bytes]] = []
    starts = [found[1] if (found := _ROW_NUMBER.match(line)) else b"" for line in head[1:]]
    if starts and _count_up(starts):
        seconds = (re.split(rb"[\t,; ]", line, maxsplit=2)[1] for line in head[1:])
        if not _most(NUMBER.fullmatch(second.strip(b'"')) for second in seconds):
            rewrites.append(partial(_ROW_NUMBER.sub, b""))
    for separator in (b";", b","):
        last_cells = (line.rstrip(b"\r\n " + separator).split(separator)[-2:] for line in head)
        if _most(len(two) == 2 and all(map(_is_cell_of_number, two)) for two in last_cells):
            return [*rewrites, partial(_without_separators, separator)]
    return rewrites


def _is_cell_of_number(cell: bytes) -> bool:
    """Tell whether a table's cell is one number, perhaps in quotes or with a decimal comma."""
    return bool(NUMBER.fullmatch(cell.strip(b'" ').replace(b",", b".")))


def _without_separators(separator: bytes, line: bytes) -> bytes:
    """Rewrite a line of a CSV file as its first cell, a tab, and the others with spaces between."""
    found = re.match(rb'"(?:[^"]|"")*+"(?=%s)|[^%s]*' % (separator, separator), line)
    first = found[0] if found else b""
    others = line[len(first) + 1 :].replace(separator, b" ").replace(b",", b".").replace(b'"', b"")
    return first.replace(b"\t", b" ") + b"\t" + others


def _is_heading(line: bytes, below: bytes) -> bool:
    """Tell whether a file's first line names or numbers the columns of the line `below` it."""
    cells, width = line.replace(b'"', b"").split(), count_numbers(below)
    names = cells[-width:]
    if width < 2 or len(set(names)) < width:
        return False
    numbered = [name for name in names if not name[:1].isalpha()]
    if len(cells) > width + 2 or not _count_up(numbered):
        return False
    return not numbered or b"." in below or cells[0].decode("latin-1").lower() in WORD_HEADINGS


def _count_up(cells: list[bytes]) -> bool:
    """Tell whether cells number some rows or columns, of which the first may have been left out."""
    return any(cells == [b"%d" % (n + first) for n in range(len(cells))] for first in (0, 1, 2))


def _check_headings(source: Source, number: int, line: bytes) -> None:
    """Refuse a table whose headings show counts or ids, which would pass for a coordinate."""
    cells = line.decode(errors="replace").replace('"', "").lower().split()
    for cell in cells[0 if line.startswith((b"\t", b'""')) else 1 :]:
        if cell in COUNT_HEADINGS | ID_HEADINGS:
            problem = f"the column {quoted(cell)} is no coordinate. Delete it."
            raise source.error(f"line {number}", problem)


def _starts_with_ids(lines: list[bytes], words_given: bool) -> bool:
    """Tell whether lines of numbers start with ids, as node2vec's do, and not with coordinates.

    Ids are digits, and differ. Among whole numbers, they count only if there are no other words.
    """
    firsts = [field for line in lines for field in line.split()[:1]]
    are_ids = all(map(bytes.isdigit, firsts)) and len(set(firsts)) > 0.9 * len(firsts)
    return are_ids and (not words_given or any(b"." in line for line in lines))

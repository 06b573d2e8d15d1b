"""Telling how a text file of vectors is laid out, from its first lines.

Besides a word and its numbers with blanks between, it may be a table as pandas, R or a spreadsheet
saves it, with headings, quotes and the rows' numbers, or a bare matrix such as Projector's.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise, takewhile
from statistics import mode

import numpy as np

from polyseme.errors import quoted
from polyseme.tables.delimited import MOST_HEADING_LINES, sample_of
from polyseme.tables.headings import COUNT_HEADINGS, ID_HEADINGS, WORD_HEADINGS
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.matrices.quoting import unquoted

Line = tuple[int, bytes]
"""A line's number, and its bytes."""

NUMBER = re.compile(rb"[-+]?((\d++\.?\d*+|\.\d++)(e[-+]?\d++)?|nan|inf(inity)?)", re.I)
_FIRST_LINES = 500
_NEARLY_ALL = 0.8
_FEWEST_NUMBERED_COLUMNS = 5  # A shorter vector may be 0, 1, 2 by chance.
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
        may_be_numbered: Whether words such as 0, 1, 2 only number the rows of a bare matrix. That
            is so if their column has no heading where the others do, or if the user gave words.
    """

    width: int
    has_words: bool
    has_tabs: bool
    is_table: bool
    may_be_numbered: bool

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

    def finish(self, tokens: list[bytes], numbers: bytearray) -> tuple[list[bytes], Floats]:
        """Return the words and the matrix, from all the lines' words and their float32 numbers.

        The words lose any quotes, and a bare matrix has none. A table loses a last row of totals.
        """
        words = unquoted(tokens, self.is_table) if self.has_words else []
        matrix = np.frombuffer(numbers, np.float32).reshape(-1, self.width or 1)
        is_total = self.is_table and len(words) > 3 and words[-1].lower() == b"total"
        if is_total and np.allclose(matrix[:-1].sum(axis=0), matrix[-1], atol=1e-3):
            return words[:-1], matrix[:-1]
        return [] if self.may_be_numbered and _count_up(words, 1) else words, matrix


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
    headings = b""
    if not stated_width and (start := _count_to_headings([line for _, line in head])):
        _check_headings(source, *head[start - 1])
        headings, head = head[start - 1][1], head[start:]
    sample = [line for _, line in sample_of(head)] or [b""]
    keys = [line.partition(b"\t")[0] for line in sample]
    # Some programs write a space after the word, and tabs between the numbers.
    has_tabs = _most(
        key != line and not _ends_in_coordinate(key, line)
        for key, line in zip(keys, sample, strict=True)
    )
    rows = [b"word " + line.partition(b"\t")[2] for line in sample] if has_tabs else sample
    if is_bare := _start_with_coordinates([line for _, line in head], stated_width, words_given):
        rows = [b"word " + line for line in sample]
    width = stated_width or mode(map(count_numbers, rows))
    may_be_numbered = words_given or len(headings.replace(b'"', b"").split()) == width
    layout = Layout(width, not is_bare, has_tabs, bool(headings or rewrites), may_be_numbered)
    return layout, chain(head, lines)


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
    return ((number, new) for number, line in lines if (new := rewrite(line)).strip())


def _rewrites_for(head: list[bytes]) -> list[Callable[[bytes], bytes]]:
    """List the changes that make rows of a table's lines: no rows' numbers, and no separators."""
    rewrites: list[Callable[[bytes], bytes]] = []
    rows = head[min(MOST_HEADING_LINES, len(head) // 2) :]  # Below any titles and headings.
    starts = [found[1] if (found := _ROW_NUMBER.match(line)) else b"" for line in rows]
    if starts and _count_up(starts, MOST_HEADING_LINES + 1):
        seconds = (re.split(rb"[\t,; ]", line, maxsplit=2)[1] for line in rows)
        if not _most(NUMBER.fullmatch(second.strip(b'"')) for second in seconds):
            rewrites.append(partial(_ROW_NUMBER.sub, b""))
    for separator in (b"\t", b";", b","):
        if _most(_ends_in_cells(line, separator) for line in sample_of(head)):
            return [*rewrites, partial(_without_separators, separator)]
    return rewrites


def _ends_in_cells(line: bytes, separator: bytes) -> bool:
    """Tell whether a line ends in two cells of numbers that cannot be read as they stand.

    A cell's number may be in quotes or in a list, or have a decimal comma.
    """
    cells = line.rstrip(b"\r\n " + separator).rsplit(separator, 2)[-2:]
    if len(cells) < 2 or (separator.isspace() and all(map(NUMBER.fullmatch, cells))):
        return False
    return all(NUMBER.fullmatch(cell.strip(b'" []').replace(b",", b".")) for cell in cells)


def _without_separators(separator: bytes, line: bytes) -> bytes:
    """Rewrite a line of a CSV file as its first cell, a tab, and the others with spaces between."""
    found = re.match(rb'"(?:[^"]|"")*+"(?=%s)|[^\t%s]*' % (separator, separator), line)
    first = found[0] if found else b""
    others = line[len(first) :].replace(separator, b" ").replace(b",", b".")
    return first.replace(b"\t", b" ") + b"\t" + others.translate(None, b'"[]')


def _count_to_headings(lines: list[bytes]) -> int:
    """Count a table's first lines up to and including its headings, or return 0 if it has none."""
    for place, (line, below) in enumerate(pairwise(lines[: MOST_HEADING_LINES + 1])):
        width = count_numbers(below)
        if width > 1 and _is_heading(line, width, b"." in below):
            is_below_data = any(count_numbers(above) >= width for above in lines[:place])
            return 0 if is_below_data else place + 1
    return 0


def _is_heading(line: bytes, width: int, above_fractions: bool) -> bool:
    """Tell whether a line names or numbers the columns of rows that have `width` numbers."""
    cells = line.replace(b'"', b"").split() or [b""]
    is_named = cells[0].decode(errors="replace").lower() in WORD_HEADINGS | ID_HEADINGS | {"text"}
    if is_named and len(cells) == 2:  # One cell holds the whole vector.
        return cells[1].isalpha()
    names = cells[-width:]
    numbered = [name for name in names if not name[:1].isalpha()]
    if is_named and all(map(NUMBER.fullmatch, numbered)):
        numbered = [b"%g" % float(name) for name in numbered]
    if len(set(names)) < width or len(cells) > width + 2 or not _count_up(numbered):
        return False
    is_no_vector = len(cells) == width or len(numbered) >= _FEWEST_NUMBERED_COLUMNS
    return is_named or not numbered or (above_fractions and is_no_vector)


def _count_up(cells: list[bytes], most_left_out: int = 2) -> bool:
    """Tell whether cells are consecutive numbers from 0, of which the first may be left out."""
    firsts = (first for first in range(most_left_out + 1) if cells[:1] in ([], [b"%d" % first]))
    return any(cells == [b"%d" % (n + first) for n in range(len(cells))] for first in firsts)


def _check_headings(source: Source, number: int, line: bytes) -> None:
    """Refuse a table whose headings show counts or ids, which would pass for a coordinate."""
    cells = line.decode(errors="replace").replace('"', "").lower().split()
    for cell in cells[0 if line.startswith((b"\t", b'""')) else 1 :]:
        if cell in COUNT_HEADINGS | ID_HEADINGS:
            problem = f"the column {quoted(cell)} is no coordinate. Delete it."
            raise source.error(f"line {number}", problem)


def _start_with_coordinates(lines: list[bytes], stated_width: int, words_given: bool) -> bool:
    """Tell whether nearly all lines start with a number that is no id, as node2vec's would be.

    Ids are digits, and differ. Among whole numbers, they count only if there are no other words.
    Under a header, which gives `stated_width`, the count of a line's fields decides.
    """
    firsts = [field for line in lines for field in line.split(None, 1)[:1]]
    if sum(bool(NUMBER.fullmatch(first)) for first in firsts) <= _NEARLY_ALL * len(firsts):
        return False
    if stated_width:
        return _most(len(line.split()) == stated_width for line in sample_of(lines))
    are_ids = len(set(filter(bytes.isdigit, firsts))) > _NEARLY_ALL * len(firsts)
    return not are_ids or (words_given and not any(b"." in line for line in lines))

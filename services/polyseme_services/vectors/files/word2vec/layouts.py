"""Telling how a text file of vectors is laid out, from its first lines.

Besides a word and its numbers with blanks between, it may be a table as pandas, R or a spreadsheet
saves it, with headings, quotes and the rows' numbers, or a bare matrix such as Projector's. Such a
file may take gigabytes, so only its first lines go to `polyseme.tables`, which finds the headings.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from statistics import mode

import numpy as np

from polyseme.errors import quoted
from polyseme.tables.cells import as_number
from polyseme.tables.delimited import MOST_HEADING_LINES, TableRow, sample_of
from polyseme.tables.headings import COUNT_HEADINGS, ID_HEADINGS, WORD_HEADINGS, heads_labels
from polyseme.tables.reader import TableKind, table_of
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.matrices.quoting import unquoted

Line = tuple[int, bytes]
"""A line's number, and its bytes."""

NUMBER = re.compile(rb"[-+]?((\d++\.?\d*+|\.\d++)(e[-+]?\d++)?|nan|inf(inity)?)", re.I)
_FIRST_LINES = 500
_LINES_FOR_HEADINGS = 20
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
            fields = rest.split()
            if self.is_table or (fields and NUMBER.fullmatch(fields[0])):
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
        are_numbers = self.may_be_numbered and all(map(NUMBER.fullmatch, words))
        return [] if are_numbers and _count_up(list(map(float, words))) else words, matrix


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
    start = 0 if stated_width else _count_to_headings(head)
    headings, head = head[start - 1] if start else (0, b""), head[start:]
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
    is_table = bool(start or rewrites)
    # All of a table's cells count, so that a column of text is refused, and not joined to the word.
    widths = (len(row.split()) - 1 if is_table and has_tabs else count_numbers(row) for row in rows)
    width = stated_width or mode(widths)
    _check_headings(source, headings, width)
    may_be_numbered = words_given or len(headings[1].replace(b'"', b"").split()) == width
    layout = Layout(width, not is_bare, has_tabs, is_table, may_be_numbered)
    return layout, chain(head, lines)


def _most(truths: Iterable[object]) -> bool:
    """Tell whether over half of the values are true."""
    return sum(1 if truth else -1 for truth in truths) > 0


def _ends_in_coordinate(token: bytes, line: bytes) -> bool:
    """Tell whether `token`, which was split off a `line` as its word, ends in one of its numbers.

    "king 0.25" does. "windows 7" does not, if the line's other numbers have fractions.
    """
    last = parts[-1] if len(parts := token.split()) > 1 else b""
    is_number = NUMBER.fullmatch(last) and not last.isalpha()
    return bool(is_number) and not (last.isdigit() and b"." in line)


def _rewritten(lines: Iterable[Line], rewrite: Callable[[bytes], bytes]) -> Iterator[Line]:
    """Yield each line as `rewrite` changes it, unless it becomes blank, as a row of commas does."""
    return ((number, new) for number, line in lines if (new := rewrite(line)).strip())


def _rewrites_for(head: list[bytes]) -> list[Callable[[bytes], bytes]]:
    """List the changes that turn a table's lines, such as "7,cat,0.5,1.5", into "cat 0.5 1.5".

    The first takes off the rows' numbers, and the second replaces the separators. `head` has the
    file's first lines, which show whether each is needed.
    """
    rewrites: list[Callable[[bytes], bytes]] = []
    rows = head[min(MOST_HEADING_LINES, len(head) // 2) :]  # Below any titles and headings.
    if rows and all((found := _ROW_NUMBER.match(line)) and found[1] for line in rows):
        seconds = (re.split(rb"[\t,; ]", line, maxsplit=2)[1] for line in rows)
        if not _most(NUMBER.fullmatch(second.strip(b'"')) for second in seconds):
            rewrites.append(partial(_ROW_NUMBER.sub, b""))
    for separator in (b"\t", b";", b","):
        if _most(_ends_in_cells(line, separator) for line in sample_of(head)):
            return [*rewrites, partial(_without_separators, separator)]
    return rewrites


def _ends_in_cells(line: bytes, separator: bytes) -> bool:
    """Tell whether a line ends in two numbers with this `separator` between, as in "cat;0.5;1.5".

    They may be in quotes or in a list, or have decimal commas. Plain numbers between tabs do not
    count, since such a line needs no rewriting.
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


def _count_to_headings(head: list[Line]) -> int:
    """Count a table's first lines up to and including its headings, or return 0 if it has none."""
    texts = (line.decode(errors="replace") for _, line in head[:_LINES_FOR_HEADINGS])
    rows = [TableRow(0, text, text.replace('"', "").split() or ['"']) for text in texts]
    has_fractions = any(b"." in line for _, line in head)
    table = table_of(rows, "", TableKind(partial(_numbers_the_columns, has_fractions)))
    is_below_data = any(count_numbers(row.text.encode()) > 1 for row in table.preamble[:-1])
    return len(table.preamble) if table.headings and table.rows and not is_below_data else 0


def _numbers_the_columns(has_fractions: bool, cells: list[str]) -> bool:
    """Tell headings such as "word 0 1 2", which pandas writes, from a vector such as "cat 0 1 2".

    After a known heading, numbers that count up are headings. In a file that `has_fractions`, so
    are whole ones that stand alone, as in "0 1 2", or that are many, as in "Tier 0 1 2 3 4".
    """
    numbers = [number for cell in cells if (number := as_number(cell)) is not None]
    if len(numbers) < 2 or not _count_up(numbers):
        return False
    is_no_vector = len(numbers) == len(cells) or len(numbers) >= _FEWEST_NUMBERED_COLUMNS
    is_named = cells[0] in WORD_HEADINGS | ID_HEADINGS | {"text"}
    return is_named or (has_fractions and is_no_vector and "." not in "".join(cells[1:]))


def _count_up(numbers: list[float]) -> bool:
    """Tell whether numbers are 0, 1, 2 and so on, or 1, 2, 3 and so on."""
    return any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))


def _check_headings(source: Source, heading: Line, width: int) -> None:
    """Refuse a table if one of the `width` columns of its vectors is headed as something else.

    Examples are "count" in "word count x y", and "year" in "word year d1 d2 d3".
    """
    number, line = heading
    cells = line.decode(errors="replace").replace('"', "").lower().split()
    names = cells[-width:] if len(cells) >= width else []
    are_numbered = len(cells) <= width + 1 and _most(name[-1].isdigit() for name in names)
    for name in names:
        is_known = name in COUNT_HEADINGS | ID_HEADINGS or heads_labels(name)
        if is_known or (are_numbered and not name[-1].isdigit()):
            remedy = "Make it the first column" if name in WORD_HEADINGS else "Delete it"
            problem = f"the column {quoted(name)} is no coordinate. {remedy}."
            raise source.error(f"line {number}", problem)


def _start_with_coordinates(lines: list[bytes], stated_width: int, words_given: bool) -> bool:
    """Tell whether the lines are a bare matrix, as "0.25 0.5" is, and have no word in front.

    A line such as "17 0.25 0.5" may start with an id as its word, as in node2vec's files. It does
    if the first fields are digits and differ, unless the whole file is whole numbers and the user
    gave words. Under a header, which gives `stated_width`, the count of a line's fields decides.
    """
    firsts = [field for line in lines for field in line.split(None, 1)[:1]]
    if sum(bool(NUMBER.fullmatch(first)) for first in firsts) <= _NEARLY_ALL * len(firsts):
        return False
    if stated_width:
        return _most(len(line.split()) == stated_width for line in sample_of(lines))
    are_ids = len(set(filter(bytes.isdigit, firsts))) > _NEARLY_ALL * len(firsts)
    return not are_ids or (words_given and not any(b"." in line for line in lines))

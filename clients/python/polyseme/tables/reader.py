"""Read a user's table: find its separator, and tell its titles and headings from its data."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePath
from statistics import mode

from polyseme.errors import BadFileError
from polyseme.garbage import collection_paused
from polyseme.tables import delimited
from polyseme.tables.cells import as_number, is_missing, is_numeric, looks_like_number
from polyseme.tables.delimited import MOST_HEADING_LINES, SEPARATORS, TableRow, sample_of
from polyseme.tables.workbooks import ZIP_SIGNATURE, workbook_as_tsv

_NO_ROW = r'"?sep=.\W*$|```\w*\s*$'  # Excel's hint at the separator, or Markdown's fence.


@dataclass(frozen=True)
class TableKind:
    """What a caller knows about its kind of table before the file is read."""

    is_heading: Callable[[list[str]], bool] = lambda cells: False
    """Tells whether a row's cells, in lower case, are headings that the caller knows."""
    fewest_columns: int = 2
    """With 1, the file may be a plain list, in which each line is one cell."""
    most_spaces: int = -1
    """How many runs of spaces may separate cells, from the end of a line. -1 allows all."""
    comment: str = "(?!)"
    """A pattern for the start of the lines to ignore. The default matches none."""
    most_rows: int = 5_000_000


@dataclass(frozen=True)
class UserTable:
    """A table from a user's file. No row is empty, and none ends in an empty cell."""

    name: str
    preamble: list[TableRow]
    """The rows above the data: the titles, and then any headings."""
    headings: list[str]
    """The headings in lower case, or an empty list."""
    rows: list[TableRow]
    width: int
    """The usual number of cells in the rows that have several, or 1 if none has."""

    def error(self, row: TableRow, problem: str) -> BadFileError:
        """Make the error for a problem in a row, naming the file and the line."""
        return BadFileError(f"{self.name}, line {row.line}: {problem}")


def declares_table(data: bytes, name: str) -> bool:
    """Tell whether a file is a workbook, a .csv or a .tsv file, and so cannot be a plain list."""
    return data.startswith(ZIP_SIGNATURE) or PurePath(name).suffix.lower() in (".csv", ".tsv")


@collection_paused()
def read_table(data: bytes, name: str, kind: TableKind) -> UserTable:
    """Read the bytes of a UTF-8 text file, or of an .xlsx workbook, as a table.

    Raises:
        BadFileError: The file is unreadable, or past a limit. The message calls it `name`.
    """
    return table_of(_read_rows(data, name, kind), name, kind)


def table_of(rows: list[TableRow], name: str, kind: TableKind) -> UserTable:
    """Divide the rows of the file `name`, none of them empty, into titles, headings and data.

    A last row of totals is left out.
    """
    if len(rows) > 3 and _is_total(rows[-1], rows[:-1]):
        rows = rows[:-1]
    width = mode([len(row.cells) for row in reversed(rows) if len(row.cells) > 1] or [1])
    start = _count_to_headings(rows, width, kind)
    headings = [cell.lower() for cell in rows[start - 1].cells] if start else []
    top = enumerate(rows[: MOST_HEADING_LINES + 1])
    start = start or next((n for n, row in top if not _may_be_title(row, width)), 0)
    return UserTable(name, rows[:start], headings, rows[start:], width)


def _read_rows(data: bytes, name: str, kind: TableKind) -> list[TableRow]:
    """Split a file into rows, without comments, empty rows, or empty cells at a row's end."""
    candidates = SEPARATORS + " " * bool(kind.most_spaces)
    is_list = kind.fewest_columns == 1 and not declares_table(data, name)
    if data.startswith(ZIP_SIGNATURE):
        data, candidates = workbook_as_tsv(data, name), "\t"
    ignored = re.compile(rf"\s*({_NO_ROW}|{kind.comment})")
    lines = ["" if ignored.match(line) else line for line in delimited.decode_lines(data, name)]
    filled = list(filter(str.strip, lines))
    if sum(bool(line.strip(SEPARATORS)) for line in filled) > kind.most_rows + MOST_HEADING_LINES:
        raise BadFileError(f"{name} has over {kind.most_rows:,} rows. Take a sample.")
    separator = delimited.choose_separator(filled, candidates, kind.is_heading, kind.fewest_columns)
    if is_list and sum(separator in line for line in filled) <= delimited.MOST_LINES * len(filled):
        separator, lines = " ", "\n".join(lines).splitlines()  # A list is never split at spaces.
    return list(delimited.split_rows(lines, separator, kind.most_spaces, name))


def _count_to_headings(rows: list[TableRow], width: int, kind: TableKind) -> int:
    """Count the rows up to and including the headings, or return 0 if the table has none.

    Headings are those that the caller knows, pandas's column numbers, or text above columns of
    numbers. Of several rows of such text, the last counts. In a list of words, a known
    heading such as "word" counts only above all data. `width` is the usual number of cells.
    """
    top = rows[:MOST_HEADING_LINES]
    known = [n for n, row in enumerate(top) if kind.is_heading(list(map(str.lower, row.cells)))]
    is_list = kind.fewest_columns == 1
    if known and not is_list:
        return known[0] + 1
    first = next((place for place, row in enumerate(top) if len(row.filled) > 1), 0)
    count = 0
    for place, row in enumerate(top[first:], first):
        if place in known or (width > 2 and row.cells == ["", *map(str, range(width - 1))]):
            return place + 1
        below = zip_longest(*(one.cells for one in sample_of(rows[place + 1 :])), fillvalue="")
        above_numbers = [row.cell(n) for n, column in enumerate(below) if is_numeric(column)]
        texts = sum(not is_missing(cell) for cell in above_numbers)
        if any(map(looks_like_number, above_numbers)):
            if is_list or not _may_be_title(row, width):
                break
        elif is_list and not (above_numbers and width > 1):
            break
        elif texts >= (1 if place == first else min(2, len(row.filled))):
            count = place + 1
    return count


def _is_total(row: TableRow, above: list[TableRow]) -> bool:
    """Tell whether a row starts with "Total", and ends in the sum of the numbers above it."""
    last = (as_number(one.cell(len(row.cells) - 1)) or 0 for one in above)
    total = as_number(row.cells[-1]) or math.nan
    return row.filled[0].lower() == "total" and math.isclose(total, sum(last))


def _may_be_title(row: TableRow, width: int) -> bool:
    """Tell whether a row starts with text, and does not have the table's `width` in cells."""
    return len(row.cells) != width and not looks_like_number(row.filled[0])

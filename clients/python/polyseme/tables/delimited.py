"""Delimited text: its lines, the choice of its separator, and its rows of cells."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from polyseme.errors import BadFileError
from polyseme.tables.cells import as_number

SEPARATORS = "\t;,"
"""The separators of any table, in order of preference. Some kinds of table also allow spaces."""
MOST_HEADING_LINES = 5
"""The most lines of titles and headings above a table's data."""
MOST_LINES = 0.6
"""The share of a table's lines that counts as most of them."""
MAX_TABLE_BYTES = 128_000_000

_Item = TypeVar("_Item")
_LINES_SAMPLED = 50


class TableRow(NamedTuple):
    """A row of a table: the number of its line from 1, that line, and its stripped cells."""

    line: int
    text: str
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        """Return the cell in a column, counted from 0, or "" if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""


def decode_lines(data: bytes, name: str) -> list[str]:
    """Return the lines of a UTF-8 file without their ends. `name` is the file's, for errors."""
    if len(data) > MAX_TABLE_BYTES:
        raise BadFileError(f"{name} is over the limit of {MAX_TABLE_BYTES:,} bytes. Shorten it.")
    text = data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    if bad := re.search("[\0\udc80-\udcff]", text):
        line = 1 + text.count("\n", 0, bad.start())
        raise BadFileError(f'{name}, line {line}: not UTF-8 text. Save it as .xlsx or "CSV UTF-8".')
    return text.split("\n")


def sample_of(items: list[_Item]) -> list[_Item]:
    """Return evenly spaced lines or rows, few enough to inspect however long the table is."""
    return items[:: len(items) // _LINES_SAMPLED + 1]


def choose_separator(
    lines: list[str], candidates: str, is_heading: Callable[[list[str]], bool], fewest_columns: int
) -> str:
    """Choose the separator of a table's lines.

    The best candidate is in most lines and shows known headings. Failing that it splits most
    lines into whole values, or else is in the most lines. Ties go to the earlier candidate.
    `csv.Sniffer` fails on titles and short rows, and both it and CleverCSV can take decimal commas
    for separators, as in "1,5 -2 3,0".

    Args:
        lines: The table's lines, without the empty ones.
        candidates: One character for each separator. A space stands for any run of blanks.
        is_heading: Tells whether a line's cells, in lower case, are headings.
        fewest_columns: The fewest columns that the table can have.
    """
    marks, fewest = re.compile(f"[{candidates.strip(' ')}]"), max(fewest_columns, 2)
    sample = sample_of(lines[min(MOST_HEADING_LINES, len(lines) // 2) :])  # Below any titles.

    def merit(separator: str) -> tuple[bool, bool, float]:
        """Say if it shows headings, if most lines split cleanly, and how many lines have it."""

        def cells_of(line: str) -> list[str]:
            """Split a line roughly, and never within quotation marks."""
            line = re.sub('"([^"]*)"', lambda quoted: marks.sub("", quoted[1]), line.lower())
            return [cell.strip() for cell in line.split(None if separator == " " else separator)]

        def is_one_value(cell: str) -> bool:
            """Tell a whole cell from "1;2", from "1 2", and from "cat 7" cut out of "cat 7,35"."""
            numbers = [as_number(part) is not None for part in cell.split()]
            if numbers[-1]:
                return len(numbers) == 1 or not (separator == "," or all(numbers))
            return not marks.search(cell)

        rows = [list(filter(None, cells_of(line))) for line in sample]
        clean = sum(len(row) >= fewest and all(map(is_one_value, row)) for row in rows)
        present, most = sum(separator in line for line in lines), MOST_LINES * len(lines)
        headed = any(is_heading(cells_of(line)) for line in lines[:MOST_HEADING_LINES])
        return headed and present > most, clean > MOST_LINES * len(rows), min(present, most)

    return max(candidates, key=merit)


def split_rows(lines: list[str], separator: str, most_spaces: int, name: str) -> Iterator[TableRow]:
    """Split the lines of the file `name` into rows, without empty rows or trailing empty cells.

    With a space as the separator, a line splits at its last `most_spaces` runs of blanks (-1 for
    all), and cells lose the quotation marks that R writes. With any other, the rules of CSV
    apply, under which a quoted cell may span lines.

    Raises:
        BadFileError: A stray quotation mark would swallow other rows.
    """
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    spaced = (_split_at_spaces(line, most_spaces) for line in lines)
    start = 0
    try:
        for cells in spaced if separator == " " else reader:
            end = reader.line_num or start + 1
            text = "\n".join(lines[start:end])
            spanning = [cell for cell in cells if "\n" in cell] if "\n" in text else []
            if spanning and (text.count('"') % 2 or "\n" in cells[0] or "\t" in spanning[0]):
                raise csv.Error("a quotation mark is not closed on its line")
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield TableRow(start + 1, text, [cell.strip() for cell in cells])
            start = end
    except csv.Error as error:
        raise BadFileError(f"{name}, line {start + 1}: {error}. Check its quoting.") from None


def _split_at_spaces(line: str, most_spaces: int) -> list[str]:
    """Split a line at its last `most_spaces` runs of blanks, and unquote the cells."""
    cells = line.strip().rsplit(None, most_spaces)
    return [re.sub('^"(.*)"$', r"\1", cell) for cell in cells] if '"' in line else cells

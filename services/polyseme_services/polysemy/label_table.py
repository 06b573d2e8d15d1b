"""A user's table of words and their numbers of senses."""

import csv
import io
import re
from dataclasses import dataclass
from typing import NamedTuple

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.sources import Source

MOST_SENSES = 1_000
_SEPARATORS = "\t;, "
_MOST_HEADING_LINES = 5
# Not 1.000 or 1,000, which may be a thousand.
_WHOLE_NUMBER = re.compile(r"\d{1,9}([.,]0{1,2})?|\d(\.\d+)?[eE]\+?\d\d?")


@dataclass(frozen=True)
class LabelTable:
    name: str
    senses: dict[str, int]
    notes: list[str]


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def entry(self) -> tuple[str, int] | None:
        if len(self.filled) != 2 or not _WHOLE_NUMBER.fullmatch(self.filled[1]):
            return None
        count = float(self.filled[1].replace(",", "."))
        return (self.filled[0], int(count)) if count.is_integer() else None


def read_label_table(source: Source) -> LabelTable:
    """Each line is a word and its count, or has them in columns headed "word" and "senses"."""
    with source.open() as stream:
        lines = list(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape"))
    for number, line in enumerate(lines, 1):
        if re.search("[\0\udc80-\udcff]", line):
            raise source.error(f"line {number}", "not UTF-8 text. Save it as CSV in UTF-8.")
    try:
        readings = [_below_headings(_split(lines, separator)) for separator in _SEPARATORS]
    except csv.Error as error:
        raise BadFileError(f"{source.name} is no table of words and counts: {error}.") from None
    rows = max(readings, key=lambda rows: sum(row.entry() is not None for row in rows))
    if not rows:
        raise BadFileError(f"{source.name} is empty. Each line should be like: bank,18")

    senses: dict[str, int] = {}
    for row in rows:
        word, count = row.entry() or ("", 0)
        if not 1 <= count <= MOST_SENSES:
            raise source.error(
                f"line {row.line}",
                f"expected a word and a whole number from 1 to {MOST_SENSES}, such as bank,18; "
                f"got {quoted(lines[row.line - 1].strip())}.",
            )
        if senses.setdefault(word, count) != count:
            conflict = f"{quoted(word)} has {count} senses here and {senses[word]} above."
            raise source.error(f"line {row.line}", conflict)
    skipped = sum(bool(line.strip()) for line in lines[: rows[0].line - 1])
    notes = [f"Lines of {source.name} taken as headings: {skipped}."] if skipped else []
    return LabelTable(source.name, senses, notes)


def _split(lines: list[str], separator: str) -> list[_Row]:
    def cells(line: str) -> list[str]:
        if separator == " ":
            return line.rsplit(None, 1)
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))

    return [
        _Row(number, [cell.strip() for cell in cells(line)])
        for number, line in enumerate(lines, 1)
        if line.strip(_SEPARATORS + '"\n')
    ]


def _below_headings(rows: list[_Row]) -> list[_Row]:
    """The rows under any titles and one row of headings, in just the columns that those name."""
    top = rows[:_MOST_HEADING_LINES]
    for above, heading in enumerate(top):
        names = list(enumerate(cell.lower() for cell in heading.cells))
        words = [i for i, name in names if name in ("word", "words", "term")]
        counts = [i for i, name in names if "count" in name or "sense" in name]
        if len(words) == len(counts) == 1:
            return [
                _Row(line, [cells[i] for i in words + counts if i < len(cells)])
                for line, cells in rows[above + 1 :]
            ]
    for above, row in enumerate(top):
        if len(row.filled) > 1:
            return rows[above + (row.entry() is None) :]
    return rows

"""A user's table of words and their numbers of senses."""

import re
from dataclasses import dataclass

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import MOST_HEADING_LINES, Row, read_rows

MOST_SENSES = 1_000
# Not 1.000 or 1,000, which may be a thousand.
_WHOLE_NUMBER = re.compile(r"\d{1,9}([.,]0{1,2})?|\d(\.\d+)?[eE]\+?\d\d?")


@dataclass(frozen=True)
class LabelTable:
    name: str
    senses: dict[str, int]
    notes: list[str]


def read_label_table(source: Source) -> LabelTable:
    """Each line is a word and its count, or has them in columns headed "word" and "senses"."""
    readings = read_rows(source, most_spaces=1)
    rows = max(map(_below_headings, readings), key=lambda rows: sum(map(bool, map(_entry, rows))))
    if not rows:
        raise BadFileError(f"{source.name} is empty. Each line should be like: bank,18")

    senses: dict[str, int] = {}
    for row in rows:
        word, count = _entry(row) or ("", 0)
        if not 1 <= count <= MOST_SENSES:
            raise source.error(
                f"line {row.line}",
                f"expected a word and a whole number from 1 to {MOST_SENSES}, such as bank,18; "
                f"got {quoted(row.text)}.",
            )
        if senses.setdefault(word, count) != count:
            conflict = f"{quoted(word)} has {count} senses here and {senses[word]} above."
            raise source.error(f"line {row.line}", conflict)
    skipped = len(readings[0]) - len(rows)
    notes = [f"Lines of {source.name} taken as headings: {skipped}."] if skipped else []
    return LabelTable(source.name, senses, notes)


def _entry(row: Row) -> tuple[str, int] | None:
    if len(row.filled) != 2 or not _WHOLE_NUMBER.fullmatch(row.filled[1]):
        return None
    count = float(row.filled[1].replace(",", "."))
    return (row.filled[0], int(count)) if count.is_integer() else None


def _below_headings(rows: list[Row]) -> list[Row]:
    """The rows under any titles and one row of headings, in just the columns that those name."""
    top = rows[:MOST_HEADING_LINES]
    for above, heading in enumerate(top):
        names = list(enumerate(cell.lower() for cell in heading.cells))
        words = [i for i, name in names if name in ("word", "words", "term")]
        counts = [i for i, name in names if "count" in name or "sense" in name]
        if len(words) == len(counts) == 1:
            return [
                Row(line, text, [cells[i] for i in words + counts if i < len(cells)])
                for line, text, cells in rows[above + 1 :]
            ]
    for above, row in enumerate(top):
        if len(row.filled) > 1:
            return rows[above + (_entry(row) is None) :]
    return rows

"""A user's table of words and their numbers of senses."""

import csv
import io
import re
from dataclasses import dataclass

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.sources import Source

MOST_SENSES = 1_000
_SEPARATORS = "\t;, "
_MOST_HEADING_LINES = 5
_COUNT = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?")
_COUNT_HEADING = re.compile("count|sense", re.IGNORECASE)

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class LabelTable:
    name: str
    senses: dict[str, int]
    notes: list[str]


def read_label_table(source: Source) -> LabelTable:
    """Each line is a word and its count, or has them in columns headed "word" and "senses"."""
    with source.open() as stream:
        lines = list(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape"))
    for number, line in enumerate(lines, 1):
        if re.search("[\0\udc80-\udcff]", line):
            raise source.error(f"line {number}", "not UTF-8 text. Save it as CSV in UTF-8.")
    try:
        readings = [_rows(lines, separator) for separator in _SEPARATORS]
    except csv.Error as error:
        raise BadFileError(f"{source.name} is no table of words and counts: {error}.") from None
    rows = max(readings, key=lambda rows: sum(_is_entry(cells) for _, cells in rows))
    if not rows:
        raise BadFileError(f"{source.name} is empty. Each line should be like: bank,18")
    start = next(
        (i for i, (_, cells) in enumerate(rows[: _MOST_HEADING_LINES + 1]) if _is_entry(cells)), 0
    )

    senses: dict[str, int] = {}
    for number, cells in rows[start:]:
        place = f"line {number}"
        if not (
            _is_entry(cells) and 1 <= (count := int(re.split("[.,]", cells[1])[0])) <= MOST_SENSES
        ):
            raise source.error(
                place,
                f"expected a word and a whole number from 1 to {MOST_SENSES}, such as bank,18; "
                f"got {quoted(lines[number - 1].strip())}.",
            )
        if senses.setdefault(cells[0], count) != count:
            raise source.error(
                place, f"{quoted(cells[0])} has {count} senses here and {senses[cells[0]]} above."
            )
    return LabelTable(
        source.name,
        senses,
        [f"Lines of {source.name} taken as headings: {start}."] if start else [],
    )


def _rows(lines: list[str], separator: str) -> list[Row]:
    """Each line's number and its filled cells, or just the two under the known headings."""
    rows: list[Row] = []
    columns: list[int] = []
    for number, line in enumerate(lines, 1):
        if separator == " ":
            cells = line.rsplit(None, 1)
        else:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        cells = [cell.strip() for cell in cells]
        if not line.strip(_SEPARATORS + '"\n'):
            continue
        if columns:
            cells = [cells[column] for column in columns if column < len(cells)]
        elif len(rows) < _MOST_HEADING_LINES:
            columns = _headed_columns(cells)
        rows.append((number, [cell for cell in cells if cell]))
    return rows


def _headed_columns(cells: list[str]) -> list[int]:
    words = [i for i, cell in enumerate(cells) if cell.lower() in ("word", "words", "term")]
    counts = [i for i, cell in enumerate(cells) if _COUNT_HEADING.search(cell)]
    return words + counts if len(words) == len(counts) == 1 else []


def _is_entry(cells: list[str]) -> bool:
    return len(cells) == 2 and bool(_COUNT.fullmatch(cells[1]))

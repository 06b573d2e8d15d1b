"""A user's table of words and their numbers of senses."""

from dataclasses import dataclass

from polyseme.errors import BadFileError, quoted
from polyseme.tables.cells import as_number, may_have_thousands
from polyseme.tables.reader import TableKind, read_table
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import table_bytes

MOST_SENSES = 1_000


@dataclass(frozen=True)
class LabelTable:
    """The number of senses of each word in the file `name`, with notes for the user."""

    name: str
    senses: dict[str, int]
    notes: list[str]


def read_label_table(source: Source) -> LabelTable:
    """Read rows of a word and its number of senses, or the columns headed "word" and "senses"."""
    kind = TableKind(lambda headings: bool(_label_columns(headings)), most_spaces=1)
    table = read_table(table_bytes(source), source.name, kind)
    if not table.rows:
        raise BadFileError(f"{source.name} is empty. Each line should be like: bank,18")
    columns = _label_columns(table.headings)
    senses: dict[str, int] = {}
    for row in table.rows:
        cells = list(map(row.cell, columns)) or row.filled
        word, cell = cells if len(cells) == 2 else ("", "")
        count = as_number(cell) or 0.0
        if not word or count % 1 or not 1 <= count <= MOST_SENSES or may_have_thousands(cell):
            raise table.error(
                row,
                f"expected a word and a whole number from 1 to {MOST_SENSES}, such as bank,18; "
                f"got {quoted(row.text)}.",
            )
        if senses.setdefault(word, int(count)) != count:
            conflict = f"{quoted(word)} has {count:g} senses here and {senses[word]} above."
            raise table.error(row, conflict)
    skipped = len(table.preamble)
    notes = [f"Lines of {source.name} taken as headings: {skipped}."] if skipped else []
    return LabelTable(source.name, senses, notes)


def _label_columns(headings: list[str]) -> list[int]:
    """Return the places of the column of words and that of counts, or [] unless each has one."""
    words = [n for n, heading in enumerate(headings) if heading in ("word", "words", "term")]
    counts = [n for n, heading in enumerate(headings) if "count" in heading or "sense" in heading]
    return words + counts if len(words) == len(counts) == 1 else []

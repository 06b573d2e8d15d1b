"""Writing tables as CSV in which a spreadsheet takes no text for a formula."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from polyseme.files import saving

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """Format rows as CSV, with a byte order mark, without which Excel assumes a local encoding."""
    text = io.StringIO()
    # In quotes, a semicolon starts no new cell where a spreadsheet splits at those.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return f"\ufeff{text.getvalue()}"


def save_table(path: Path, rows: Iterable[Iterable[object]], replace: bool) -> None:
    """Save rows as a CSV file, which overwrites one that exists only if `replace` is set."""
    with saving(path, replace) as file:
        file.write(as_csv(rows).encode())


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell's text if a spreadsheet would take it for a formula.

    One that has such apostrophes already gets another, so that it can be read back as it was.
    """
    return f"'{cell}" if cell.lstrip("'").lstrip().startswith(_FORMULA_SIGNS) else cell

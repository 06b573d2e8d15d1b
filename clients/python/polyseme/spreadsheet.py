"""Tables as CSV, in which text stays text."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from polyseme.files import saving
from polyseme.results.senses import WordSenses

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def save_table(path: Path, rows: Iterable[Iterable[object]], replace: bool) -> None:
    """In UTF-8 with a byte order mark, without which Excel assumes a local encoding."""
    text = io.StringIO()
    # In quotes, a semicolon starts no new cell where a spreadsheet splits at those.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    with saving(path, replace) as file:
        file.write(text.getvalue().encode("utf-8-sig"))


def save_ranking(path: Path, words: Iterable[WordSenses], replace: bool) -> None:
    rows: list[list[object]] = [["word", "ambiguity", "senses", "examples"]]
    for found in words:
        senses = " | ".join(" ".join(sense.words) for sense in found.senses)
        examples = " | ".join(
            f"{sense.id}: {example.text} ({example.file})"
            for sense in found.senses
            for example in sense.examples[:1]
        )
        rows.append([found.word, found.ambiguity, senses, examples])
    save_table(path, rows, replace)


def as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell

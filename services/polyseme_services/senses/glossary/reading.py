"""Reading a glossary: a table as spreadsheets save it, or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from polyseme.errors import BadFileError, quoted
from polyseme.spreadsheet import as_text
from polyseme.tables.delimited import decode_lines
from polyseme.tables.reader import TableKind, read_table
from polyseme.tables.workbooks import NO_VALUE
from polyseme_services.senses.glossary.rows import Row
from polyseme_services.senses.limits import MAX_GLOSSARY_ROWS
from polyseme_services.text.language import detect_language

_SAMPLED_ROWS = 500
_TELLING_WORDS = 20

_COLUMNS = {
    "word": "words?|terms?|acronyms?|abbreviations?",
    "id": "(sense.?)?ids?",
    "label": "labels?|long.?forms?|expansions?",
    "definition": "definitions?|meanings?",
    "example": r"examples?(.?sentences?)?\W?\d*",
    "version": "version",
}
"""The headings that stand for each column, as patterns."""
_NEEDED = 'It needs a column "word" or "term", and "label", "definition" or "example".'


def read_glossary(data: bytes, name: str) -> list[Row]:
    """Read the rows of a glossary from its file's bytes.

    Raises:
        BadFileError: The file cannot be read, lacks the columns, or has no rows.
    """
    if re.match(rb"\W{0,9}<", data):
        raise BadFileError(f"{name} is XML, such as TBX. Give the glossary as CSV, Excel or JSON.")
    is_json = re.match(rb"(\xef\xbb\xbf)?\s*[\[{]", data)
    records = list((_json_records if is_json else _table_records)(data, name))
    if not 0 < len(records) <= MAX_GLOSSARY_ROWS:
        limit = f"A glossary has 1 to {MAX_GLOSSARY_ROWS:,}."
        raise BadFileError(f"{name} has {len(records):,} rows. {limit}")
    rows = [_row(cells, name, place) for place, cells in records]
    return [
        row for row in rows if row.word or row.id or row.label or row.definition or row.examples
    ]


def language_of(rows: Sequence[Row]) -> str:
    """Return the language of a glossary's text, or English if there is too little to tell."""
    texts = (f"{r.label} {r.definition or ''} {' '.join(r.examples)}" for r in rows[:_SAMPLED_ROWS])
    words = list(dict.fromkeys(" ".join(texts).lower().split()))
    return (len(words) >= _TELLING_WORDS and detect_language(words)) or "en"


def _column(heading: str) -> str:
    """Return the column that a heading stands for, or "" if it is none of a glossary's."""
    heading = heading.strip(" *:").lower()
    return next((name for name, known in _COLUMNS.items() if re.fullmatch(known, heading)), "")


def _are_headings(cells: list[str]) -> bool:
    """Tell whether some cells name a glossary's columns."""
    columns = set(map(_column, cells))
    return bool(columns & {"word", "id"} and columns & {"label", "definition", "example"})


def _table_records(data: bytes, name: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Yield the place of each row of a table, and its cells with their headings."""
    table = read_table(
        data, name, TableKind(_are_headings, most_spaces=0, most_rows=MAX_GLOSSARY_ROWS)
    )
    if not _are_headings(table.headings):
        raise BadFileError(f"{name} lacks a glossary's headings. {_NEEDED}")
    is_csv = not data.startswith(b"PK")
    for row in table.rows:
        if len(row.cells) > len(table.headings) and "\t" not in row.text:
            raise table.error(
                row, "it has more cells than headings. Put a cell with commas in quotes."
            )
        if NO_VALUE in row.cells:
            raise table.error(row, "a formula has no value. Open the workbook, and save it again.")
        # A CSV export puts an apostrophe before text that a spreadsheet would take for a formula.
        cells = [
            cell[1:] if is_csv and cell[1:] and as_text(cell[1:]) == cell else cell
            for cell in row.cells
        ]
        cells += [""] * (len(table.headings) - len(cells))
        if list(map(str.lower, row.cells)) != table.headings:
            yield f"line {row.line}", list(zip(table.headings, cells, strict=False))


def _json_records(data: bytes, name: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Yield the place of each item of a JSON glossary, and its values with their keys.

    The file holds a list of objects, or an object that gives each word a list of labels.
    """
    try:
        found: Any = json.loads("\n".join(decode_lines(data, name)))
    except (ValueError, RecursionError) as error:
        raise BadFileError(f"{name} is not JSON: {error}.") from None
    if isinstance(found, dict):
        found = [
            {"word": word, **(one if isinstance(one, dict) else {"label": one})}
            for word, senses in found.items()
            for one in (senses if isinstance(senses, list) else [senses])
        ]
    for number, item in enumerate(found, 1):
        if not (isinstance(item, dict) and _are_headings(list(item))):
            raise BadFileError(
                f"{name}, item {number}: it is no sense. {_NEEDED}".replace("column", "key")
            )
        cells = [
            (key, value if value is not None else "")
            for key, values in item.items()
            if _column(key)
            for value in (values if isinstance(values, list) else [values])
        ]
        for key, value in cells:
            if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
                raise BadFileError(f"{name}, item {number}: {quoted(key)} must be text.")
        yield f"item {number}", cells


def _row(cells: list[tuple[str, str]], name: str, place: str) -> Row:
    """Gather the cells of one row, each of which comes with its heading."""
    values: dict[str, str] = {}
    examples = []
    for heading, cell in cells:
        column, text = _column(heading), " ".join(cell.split())
        if column == "example":
            examples += [text] * bool(text)
        elif column and text and values.get(column, text) not in (text, ""):
            raise BadFileError(f"{name}, {place}: two columns give its {column}. Keep one of them.")
        elif column:
            values[column] = text or values.get(column, "")
    word, sense_id, label, version = (values.get(k, "") for k in ("word", "id", "label", "version"))
    return Row(word, sense_id, label, values.get("definition"), examples, version, place)

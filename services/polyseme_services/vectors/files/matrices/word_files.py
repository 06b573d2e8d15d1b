"""Reading the file that lists the words of a matrix: lines, a table, JSON or a .npy array.

No word is interpreted: "null", "NaN", "#" and a lone quotation mark are words like any other.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from statistics import mode
from typing import Any

from polyseme.errors import BadFileError, quoted
from polyseme.garbage import collection_paused
from polyseme.tables.cells import as_number, is_numeric, looks_like_number
from polyseme.tables.delimited import (
    MAX_TABLE_BYTES,
    MOST_HEADING_LINES,
    MOST_LINES,
    SEPARATORS,
    TableRow,
    decode_lines,
    sample_of,
)
from polyseme.tables.headings import COUNT_HEADINGS, WORD_HEADINGS
from polyseme.tables.word_lists import WordTable
from polyseme.tables.workbooks import ZIP_SIGNATURE, workbook_as_tsv
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent, tracked
from polyseme_services.runtime.store import array_files
from polyseme_services.vectors.files.matrices.matching import WordFile, Words
from polyseme_services.vectors.files.matrices.quoting import unquoted
from polyseme_services.vectors.files.unread_formats import refuse_pickle

_MAX_LINES = 10_000_000
_STAGE = "reading the words"
_LABEL_HEADINGS = WORD_HEADINGS | {"label", "labels", "name", "names", "key", "keys", "text"}
_UNNAMED_COLUMN = ("0", "x")  # As pandas and R head it.
_THOUSANDS_MARK = re.compile(r"(?<=\d)[.,\s](?=\d{3}\b)")
_FEWEST_DISTINCT_COUNTS = 5  # Fewer falling numbers may be classes.


@collection_paused()
def read_word_file(source: Source, column: str = "", progress: Progress = silent) -> WordFile:
    """Read a file of words, which may be compressed, keeping their order and every repeat.

    Args:
        source: One word a line, a table, a JSON list or vocabulary, or a .npy array of strings.
        column: The heading or the number, from 1, of a table's words, or "" to find them.

    Raises:
        BadFileError: The file cannot be read, or the column of its words or their order is unclear.
    """
    with source.open(progress) as stream:
        if stream.peek().startswith(array_files.NPY_MAGIC):
            items = array_files.read_items(source, stream, array_files.read_npy_header(source, stream))
            return WordFile(source.name, [Words.of(items)])
        data = stream.read(MAX_TABLE_BYTES + 1)
    refuse_pickle(source, data)
    if max(map(data.count, (b"\n", b"\r"))) > _MAX_LINES:
        raise BadFileError(f"{source.name} has over {_MAX_LINES:,} lines. Import fewer words.")
    suffixes = PurePath(source.name.lower()).suffixes[-2:]
    if data.startswith(ZIP_SIGNATURE):
        lines = decode_lines(workbook_as_tsv(data, source.name), source.name)
        return _read_table(source.name, lines, "\t", True, column, progress)
    lines = decode_lines(data, source.name)
    if (parsed := _parse_json(source.name, lines, ".json" in suffixes)) is not None:
        return _from_json(source.name, parsed)
    if re.fullmatch("sep=.", lines[0]):  # Excel's hint at the separator.
        lines[0] = ""
    separator = _separator(lines, suffixes, column)
    return _read_table(source.name, lines, separator, ".csv" in suffixes, column, progress)


def _parse_json(name: str, lines: list[str], is_named_json: bool) -> Any:
    """Return the value of a file that is JSON, or None for lines, which may start with [PAD]."""
    if not (is_named_json or lines[0].startswith(("[", "{"))):
        return None
    try:
        return json.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        if is_named_json:
            raise BadFileError(f"{name} is not whole JSON ({error}).") from None
        return None


def _from_json(name: str, value: Any) -> WordFile:
    """Take the words of a list, of a mapping between words and rows, or of a tokenizer.json.

    An object may also have a list of `words`, and beside it a list of their `counts`.
    """
    counts = None
    match value:
        case {"words": list(words)}:
            value, counts = words, value.get("counts")
        case {"model": {"vocab": dict(vocab) | list(vocab)}}:
            value = _tokenizer_rows(vocab, value.get("added_tokens"))
    if isinstance(value, list) and all(type(word) in (str, int) for word in value):
        return WordFile(name, [Words.of(value, counts if isinstance(counts, list) else None)])
    rows = value if isinstance(value, dict) else {"": None}
    if all(re.fullmatch(r"\d{1,12}", key) and type(word) is str for key, word in rows.items()):
        by_row = {int(key): word for key, word in rows.items()}
    else:
        by_row = {row: word for word, row in rows.items() if type(row) is int}
    # Keras numbers the words from 1, and keeps row 0 for padding.
    first = 0 if 0 in by_row else 1
    if set(by_row) != set(range(first, first + len(rows))):
        raise BadFileError(
            f"{name} must be a list of words, or give each word the number of its row: each of "
            f"0 to {len(rows) - 1:,} once."
        )
    advice = "It numbers its words from 1, so row 0 counts as an empty word." if first else ""
    listed = Words.of(by_row.get(row, "") for row in range(first + len(rows)))
    return WordFile(name, [listed], advice)


def _tokenizer_rows(vocab: Any, added: Any) -> Any:
    """Map each token of a Hugging Face tokenizer to its row, or return None if it is malformed."""
    try:
        rows = vocab if isinstance(vocab, dict) else {one[0]: n for n, one in enumerate(vocab)}
        return {str(word): row for word, row in rows.items()} | {
            str(token["content"]): token["id"] for token in added or ()
        }
    except (TypeError, LookupError):
        return None


def _separator(lines: list[str], suffixes: list[str], column: str) -> str:
    """Return the separator of a table's columns, or "" if each line is one word or phrase.

    Outside a .csv file, "Paris, Texas" and "Apollo 11" are phrases. So there a separator other than
    a tab needs known headings, or a column of numbers beside words that differ.
    """
    filled = list(filter(str.strip, lines))
    sample = sample_of(filled)
    for separator in SEPARATORS + " ":
        rows = [line.strip(" ").split(separator) for line in sample if separator in line.strip(" ")]
        if len(rows) <= MOST_LINES * len(sample):
            continue
        if separator == "\t" or (".csv" in suffixes and separator != " ") or column:
            return separator
        headings = filled[0].lower().replace('"', "").split(separator)
        if len(headings) > 1 and separator != " " and not _LABEL_HEADINGS.isdisjoint(headings):
            return separator
        ends = [[row[0].strip('"') for row in rows], [row[-1].strip('"') for row in rows]]
        is_whole = separator != " " or (len(rows) == len(sample) and mode(map(len, rows)) == 2)
        for words, numbers in (ends, ends[::-1]):
            if is_whole and is_numeric(numbers) and 2 * len(set(words)) > len(words):
                return separator
    return ""


def _split(name: str, lines: Iterable[str], separator: str, is_csv: bool) -> Iterator[TableRow]:
    """Split lines into rows, with no cells for a blank one. Only CSV quotes across separators."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator or ",", strict=True)
    split: Iterable[list[str]] = reader
    if separator == " ":
        split = (line.rstrip(" ").rsplit(" ", 1) for line in lines)
    elif not _follows_csv(separator, is_csv):
        split = (line.split("\t") for line in lines)
    try:
        for number, cells in enumerate(split, 1):
            stripped = [cell.strip(" \t") for cell in cells]
            yield TableRow(reader.line_num or number, "", stripped if any(stripped) else [])
    except csv.Error as error:
        raise BadFileError(f"{name}, line {reader.line_num}: {error}. Check its quoting.") from None


def _follows_csv(separator: str, is_csv: bool) -> bool:
    """Tell whether a table is split by the rules of CSV, which take its quotation marks off."""
    return separator in (",", ";") or (is_csv and separator == "\t")


def _read_table(
    name: str, lines: list[str], separator: str, is_csv: bool, column: str, progress: Progress
) -> WordFile:
    """Read a list or a table, both with and without the lines that may or may not be rows.

    Those are the blank lines, and a first line that may be a heading.
    """
    rows = list(_split(name, tracked(lines, len(lines), _STAGE, progress), separator, is_csv))
    while rows and not rows[-1].cells:
        rows.pop()
    if not (filled := [row for row in rows if row.cells]):
        raise BadFileError(f"{name} has no words. Put one on each line.")
    width = mode(len(row.cells) for row in filled) if separator else 1
    top, is_certain = _find_headings(filled, width, is_csv, column)
    below = rows[rows.index(top) + 1 :] if top else rows
    headings = [cell.strip('"').lower() for cell in top.cells] if top else []
    data = [row for row in below if row.cells]
    if not data:
        raise BadFileError(f"{name} has no words below its headings.")
    if len(headings) == width - 1:  # R gives the column of the rows' names no heading.
        headings.insert(0, "")
    table = WordTable(name, [], headings, data, width)
    place = table.word_column(column)
    progress(_STAGE, 1)
    _check_table(table, place, separator)

    def reading(some: list[TableRow], note: str = "") -> Words:
        """Take the words of some rows. They lose the quotes that a table's writer added."""
        progress(_STAGE, 1)
        words = Words.of([row.cell(place) for row in some], _counts(table, some))
        if _follows_csv(separator, is_csv):
            return replace(words, note=note)
        is_table = is_csv or (width > 1 and separator == "\t")
        return replace(words, tokens=unquoted(words.tokens, is_table), note=note)

    if not top or is_certain:
        choices = [(data, ""), (below, "")]
    else:
        first = f"Line {top.line} of {name}, {quoted(top.cell(place))}, is taken as"
        headed = [(some, f"{first} a heading.") for some in (data, below)]
        if top.cell(place).strip('"').lower() in _LABEL_HEADINGS:
            choices = [*headed, (filled, f"{first} a word."), (rows, f"{first} a word.")]
        else:
            choices = [(filled, ""), (rows, ""), *headed]
    sizes = [len(some) for some, _ in choices]
    readings = [reading(*choices[sizes.index(size)]) for size in dict.fromkeys(sizes)]
    return WordFile(name, readings, "" if top else "If its first line is a heading, delete that.")


def _find_headings(
    rows: list[TableRow], width: int, is_csv: bool, column: str
) -> tuple[TableRow | None, bool]:
    """Return the row that may hold the headings, if any, and whether it certainly does."""
    known = _LABEL_HEADINGS | ({column.lower()} if column and not column.isdecimal() else set())
    top, cells = rows[0], [cell.strip('"').lower() for cell in rows[0].cells]
    if width == 1:
        is_known = cells[0] in known or (is_csv and cells[0] in _UNNAMED_COLUMN)
        return top if is_known else None, is_csv and cells[0] in WORD_HEADINGS
    # Any titles above the headings are shorter than the table's rows.
    top = next((row for row in rows[:MOST_HEADING_LINES] if len(row.filled) > 1), top)
    if len(rows[0].filled) == 1 and rows[0].cell(0).strip('"') in ("", *_UNNAMED_COLUMN):
        top = rows[0]
    columns = [[row.cell(n).strip('"') for row in sample_of(rows[1:])] for n in range(width)]
    cells = [top.cell(n).strip('"') for n in range(width)]
    over_numbers = [cell for cell, below in zip(cells, columns, strict=True) if is_numeric(below)]
    if over_numbers:
        is_heading = not any(map(looks_like_number, over_numbers))
        return top if is_heading else None, is_heading
    if top is not rows[0] and known.isdisjoint(map(str.lower, cells)):
        return None, False
    recurs = any(cell in below for cell, below in zip(cells, columns, strict=True))
    is_known = not known.isdisjoint(map(str.lower, cells))
    return top if is_known or not recurs else None, is_known and not recurs


def _check_table(table: WordTable, place: int, separator: str) -> None:
    """Refuse a table with a separator inside a word, or with ids in another order than its rows."""
    for row in table.rows if separator in (",", ";") else ():
        if any(row.cells[table.width :]):
            problem = f"{len(row.cells)} cells where the other lines have {table.width}."
            raise table.error(row, f'{problem} Put a word with "{separator}" in quotation marks.')
    in_order = list(map(str, range(len(table.rows))))
    for other in set(range(min(table.width, 3))) - {place}:
        ids = table.column(other)
        is_count = not COUNT_HEADINGS.isdisjoint(table.headings[other : other + 1])
        if ids != in_order and set(ids) == set(in_order) and not is_count:
            raise BadFileError(
                f"{table.name}: column {other + 1} numbers the words in another order than their "
                "lines have. Sort the file in the order of the matrix, and delete that column."
            )


def _counts(table: WordTable, rows: list[TableRow]) -> list[int] | None:
    """Return the counts in these rows of a table: under a heading, or falling as GloVe's do."""
    named = [place for place, heading in enumerate(table.headings) if heading in COUNT_HEADINGS]
    if not named and (table.headings or table.width != 2):
        return None
    cells = [row.cell(named[0] if named else 1) or "0" for row in rows]
    numbers = [as_number(_THOUSANDS_MARK.sub("", cell)) for cell in cells]
    counts = [int(number) for number in numbers if number is not None and number.is_integer()]
    if len(counts) < len(numbers):
        return None
    # word2vec puts </s> first, whatever its count.
    are_falling = all(before >= after for before, after in pairwise(counts[1:]))
    return counts if named or (are_falling and len(set(counts)) > _FEWEST_DISTINCT_COUNTS) else None

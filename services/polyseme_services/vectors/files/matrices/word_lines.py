"""Reading the words of a matrix from lines of text: a plain list, or a table with a column of them.

This differs from reading other word lists in that every line counts, since it stands for a row of
the matrix. "null", "#" and a lone quotation mark are words, and a blank line may be an empty one.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from statistics import mode

from polyseme.errors import BadFileError, quoted
from polyseme.tables import delimited
from polyseme.tables.cells import as_number, counting, is_numeric, looks_like_number
from polyseme.tables.delimited import MOST_LINES, SEPARATORS, TableRow, sample_of
from polyseme.tables.headings import COUNT_HEADINGS, WORD_HEADINGS
from polyseme.tables.reader import TableKind, table_of
from polyseme.tables.word_lists import WordTable
from polyseme_services.runtime.work import Progress, tracked
from polyseme_services.vectors.files.matrices.matching import WordFile, Words
from polyseme_services.vectors.files.matrices.quoting import unquoted

_STAGE = "reading the words"
_LABEL_HEADINGS = WORD_HEADINGS | {"label", "labels", "name", "names", "key", "keys", "text"}
_UNNAMED_COLUMN = ("0", "x")  # As pandas and R head it.
_THOUSANDS_MARK = re.compile(r"(?<=\d)[.,\s](?=\d{3}\b)")
_FEWEST_DISTINCT_COUNTS = 5  # Fewer falling numbers may be classes.


def read_word_lines(
    name: str, lines: list[str], csv_separators: str, column: str, progress: Progress
) -> WordFile:
    """Read a list or a table, with and without its blank lines and a doubtful first line.

    Args:
        name: What errors call the file.
        lines: All its lines.
        csv_separators: The separators that it may have if it is known to be CSV, or else "".
        column: The heading or the number, from 1, of a table's words, or "" to find them.
    """
    if re.fullmatch("sep=.", lines[0]):  # Excel's hint at the separator.
        lines[0] = ""
    separator = _separator(list(filter(str.strip, lines)), csv_separators, column)
    is_csv = separator in (",", ";", *csv_separators)
    split = delimited.split_rows(lines, separator, 0, name) if is_csv else _split(lines, separator)
    rows = list(tracked(split, len(lines), _STAGE, progress))
    table = _word_table(name, rows, separator, partial(_is_heading, column, bool(csv_separators)))
    data = table.rows[1:] if _may_head(table) else table.rows
    place = replace(table, rows=data).word_column(column)
    _check_table(table, place, separator)
    readings = {}
    for some, note in _possible_rows(table, place, bool(csv_separators)):
        progress(_STAGE, 1)
        if len(some) not in readings:
            words = Words.of([row.cell(place) for row in some], _counts(table, some))
            is_table = bool(csv_separators) or separator == "\t"
            tokens = words.tokens if is_csv else unquoted(words.tokens, is_table)
            readings[len(some)] = replace(words, tokens=tokens, note=note)
    advice = "" if table.headings else "If its first line is a heading, delete that."
    return WordFile(name, list(readings.values()), advice)


def _separator(lines: list[str], csv_separators: str, column: str) -> str:
    """Return the separator of a table's `lines`, or "" if each is one word or phrase.

    Outside CSV, "Paris, Texas" and "Apollo 11" are phrases. There, any separator but a tab needs
    the user's `column`, a known heading, or numbers beside words that differ, as in "the 1061".
    """
    best = delimited.choose_separator(lines, csv_separators or SEPARATORS, lambda _: False, 1)
    for separator in (best, " "):
        sample = [line.strip(" ").replace('"', "").split(separator) for line in sample_of(lines)]
        if len(rows := [cells for cells in sample if len(cells) > 1]) <= MOST_LINES * len(sample):
            continue
        is_headed = separator != " " and not _LABEL_HEADINGS.isdisjoint(map(str.lower, sample[0]))
        if separator in ("\t", *csv_separators) or column or is_headed:
            return separator
        ends = [row[0] for row in rows], [row[-1] for row in rows]
        has_lone_word = any(len(row) == 1 and not row[0].isdigit() for row in sample)
        is_whole = separator != " " or (mode(map(len, rows)) == 2 and not has_lone_word)
        for words, numbers in (ends, ends[::-1]):
            if is_whole and is_numeric(numbers) and 2 * len(set(words)) > len(words):
                return separator
    return ""


def _split(lines: list[str], separator: str) -> Iterator[TableRow]:
    """Split each line that is not blank at its tabs, or at its last space, whatever its quotes."""
    for number, line in enumerate(lines, 1):
        if line.strip(" \t"):
            cells = line.rstrip(" ").rsplit(" ", 1) if separator == " " else line.split("\t")
            yield TableRow(number, line, [cell.strip(" \t") for cell in cells])


def _is_heading(column: str, is_csv: bool, cells: list[str]) -> bool:
    """Tell whether a row's `cells` have no number, and the user's `column` or a known heading.

    A known heading that is alone on its line may be a word, unless it is a usual one in CSV.
    """
    names = {cell.strip('"') for cell in cells} - {""}
    known = _LABEL_HEADINGS if len(cells) > 1 else WORD_HEADINGS if is_csv else set()
    return bool(names & {column.lower(), *known}) and not any(map(looks_like_number, names))


def _word_table(
    name: str, rows: list[TableRow], separator: str, is_heading: Callable[[list[str]], bool]
) -> WordTable:
    """Take any titles and headings off the `rows` of the file `name`, and keep all other rows."""
    found = table_of(rows, name, TableKind(is_heading, fewest_columns=1))
    headings, width = [cell.strip('"') for cell in found.headings], found.width if separator else 1
    if len(headings) == width - 1 > 0:  # R gives the column of the rows' names no heading.
        headings.insert(0, "")
    if not (rows := found.rows if headings else found.preamble + found.rows):
        raise BadFileError(f"{name} has no words. Put one on each line, below any headings.")
    return WordTable(name, found.preamble if headings else [], headings, rows, width)


def _possible_rows(table: WordTable, place: int, is_csv: bool) -> list[tuple[list[TableRow], str]]:
    """List the choices of a table's rows that may stand for a matrix's, the likeliest first.

    Each comes with a note for the user, or "". The words are in the column at `place`. The first
    row is in doubt if it is "Label", or pandas's or R's heading for a column without a name.
    """
    top, *below = table.rows
    with_top = [table.rows, _with_blanks(table.preamble[-1:], table.rows)]
    word = top.cell(place).strip('"').lower()
    is_unnamed = word in _UNNAMED_COLUMN and len(top.filled) == 1 and (is_csv or table.width > 1)
    if table.headings or not (word in _LABEL_HEADINGS or is_unnamed or _may_head(table)):
        return [(rows, "") for rows in with_top]
    taken = f"Line {top.line} of {table.name}, {quoted(top.cell(place))}, is taken as"
    headed = [(rows, f"{taken} a heading.") for rows in (below, _with_blanks([top], below))]
    if word in _LABEL_HEADINGS:
        return headed + [(rows, f"{taken} a word.") for rows in with_top]
    return [(rows, "") for rows in with_top] + headed


def _may_head(table: WordTable) -> bool:
    """Tell whether a table's first row may be headings that are not known, as "Pokémon, Type" may.

    It is not if it has a number, or a cell that recurs below, as "noun" does in "bank, noun".
    """
    others = {cell for row in sample_of(table.rows[1:]) for cell in row.cells}
    is_data = any(cell in others or looks_like_number(cell) for cell in table.rows[0].filled)
    return table.width > 1 and bool(others) and not (table.headings or is_data)


def _with_blanks(headings: list[TableRow], rows: list[TableRow]) -> list[TableRow]:
    """Add an empty row for each blank line among `rows`, and between them and any `headings`."""
    every = []
    for above, row in pairwise([*(headings or [TableRow(0, "", [])]), *rows]):
        blanks = range(above.line + above.text.count("\n") + 1, row.line)
        every += [*(TableRow(line, "", []) for line in blanks), row]
    return every


def _check_table(table: WordTable, place: int, separator: str) -> None:
    """Refuse a table with a separator inside a word, or with ids in another order than its rows."""
    for row in table.rows if separator in (",", ";") else ():
        if any(row.cells[table.width :]):
            problem = f"{len(row.cells)} cells where the other lines have {table.width}."
            raise table.error(row, f'{problem} Put a word with "{separator}" in quotation marks.')
    for other in set(range(min(table.width, 3))) - {place}:
        ids = list(filter(None, table.column(other)))
        in_order = counting(0, len(ids))
        is_count = not COUNT_HEADINGS.isdisjoint(table.headings[other : other + 1])
        if ids != in_order and set(ids) == set(in_order) and not is_count:
            raise BadFileError(
                f"{table.name}: column {other + 1} numbers the words in another order than their "
                "lines have. Sort the file in the order of the matrix, and delete that column."
            )


def _counts(table: WordTable, rows: list[TableRow]) -> list[int] | None:
    """Return how often the training text had the words in these `rows`, if the table says so.

    Counts have a heading such as "count", or else fall from line to line, as in GloVe's vocab.txt.
    """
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

"""Streaming the rows of a CSV, TSV, Parquet or workbook file as records, each with its line."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice

from polyseme.tables.delimited import MOST_HEADING_LINES, MOST_LINES
from polyseme.tables.workbooks import workbook_as_tsv
from polyseme_services.text.documents.decoding import decoded, lines_in, text_of
from polyseme_services.text.documents.passages import OpenFile, Passage
from polyseme_services.text.documents.records.prose_fields import Record, is_prose, named_field

_SEPARATORS = "\t,;|"
_LONGEST_CELL = 1 << 27
_LINES_SAMPLED = 500
_ROWS_AT_ONCE = 1_024


def delimited_records(file: OpenFile) -> Iterator[Record]:
    """Yield the rows below the headings of a CSV or TSV file."""
    return _records_in(lines_in(text_of(file)), file.text_field)


def workbook_records(file: OpenFile) -> Iterator[Record]:
    """Yield the rows below the headings of the one filled sheet of an .xlsx or .ods file."""
    table = io.BytesIO(workbook_as_tsv(file.stream.read(), file.source.name))
    return _records_in(lines_in(decoded(table)), file.text_field)


def _records_in(lines: Iterator[Passage], wanted: str) -> Iterator[Record]:
    """Yield the rows below the headings in a table's lines. One that does not fit gives no fields.

    `wanted` is the heading of the column to be read, if the user has named one. The columns of a
    table without headings are named by their numbers from 1.
    """
    csv.field_size_limit(_LONGEST_CELL)
    head = list(islice(lines, _LINES_SAMPLED))
    guesses = (_find_headings(head, separator, wanted) for separator in _SEPARATORS)
    _, separator, above, names = max(guesses, key=lambda guess: guess[0])
    for number, cells in islice(_rows(chain(head, lines), separator), above, None):
        cells = [" ".join(cells)] if len(names) == 1 and cells else cells
        yield number, {} if any(cells[len(names) :]) else dict(zip(names, cells, strict=False))


def parquet_records(file: OpenFile) -> Iterator[Record]:
    """Yield each row of a Parquet file with its number, as the wanted column or all with text."""
    from pyarrow.parquet import ParquetFile

    source, number, read, size = file.source, 0, 0, file.source.path.stat().st_size
    with ParquetFile(source.path, buffer_size=1 << 20, pre_buffer=False) as table:
        columns = [one.path for one in table.schema if one.physical_type == "BYTE_ARRAY"]
        columns = [field] if (field := named_field(columns, file.text_field)) else columns
        for batch in table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False):
            file.progress("reading", number / table.metadata.num_rows)
            source.check_expansion(read := read + batch.nbytes, size)
            yield from enumerate(batch.to_pylist(), number + 1)
            number += len(batch)


def _find_headings(
    head: list[Passage], separator: str, wanted: str
) -> tuple[tuple[int, float], str, int, list[str]]:
    """Find the headings in a table's first lines, supposing that `separator` divides its cells.

    They are the first row that names the column `wanted`, or else the first of the usual width.

    Returns:
        How well the separator fits, the separator, the number of rows above the data, and the
        columns' names.
    """
    rows = [[cell.strip() for cell in cells] for _, cells in _rows(iter(head), separator)] or [[]]
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    fit = count / len(rows) if width > 1 else MOST_LINES * (separator == "\t")
    top = rows[:MOST_HEADING_LINES]
    names = max(top, key=lambda row: (named_field(row, wanted), len(row) == width, any(row[1:])))
    above = rows.index(names)
    if named_field(names, wanted):
        return (len(names), fit), separator, above + 1, names
    if any(is_prose([cell]) for cell in names):
        return (0, fit), separator, above, [str(number + 1) for number in range(width)]
    return (0, fit), separator, above + 1, names


def _rows(lines: Iterator[Passage], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row in a CSV file that is not empty.

    A stray quotation mark spoils only its own line, which comes with no cells or, in a
    tab-separated file, split at its tabs. The lines that it swallowed are each read once more as a
    row of their own, but for the last, where a cell of several lines may start.
    """
    again: deque[Passage] = deque()
    taken: list[Passage] = []

    def feed() -> Iterator[str]:
        """Yield the lines to read again and then the new ones, noting each in `taken`."""
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line.text
            if taken and again:
                raise csv.Error

    while True:
        try:
            rows = csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True)
            for cells in rows:
                tabs = len(cells) - 1
                if len(taken) > 1 and all(0 < one.text.count("\t") == tabs for one in taken):
                    raise csv.Error  # These are whole rows, between two stray quotes.
                if any(cells):
                    yield taken[0].line, cells
                taken.clear()
            return
        except csv.Error:
            # Tab-separated files are often written without quoting.
            yield taken[0].line, taken[0].text.rstrip().split("\t") if separator == "\t" else []
            again.extendleft(reversed(taken[1:]))
            taken.clear()

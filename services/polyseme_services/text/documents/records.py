"""Stream the text in one field of each record of a JSON Lines, CSV or Parquet file."""

import csv
import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from polyseme.errors import BadFileError, quoted
from polyseme.tables.delimited import MOST_HEADING_LINES, choose_separator
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents import wiki
from polyseme_services.text.documents.passages import (
    BROKEN,
    UNDECODED,
    FaultTally,
    Passage,
    unwrapped,
)

_USUAL_FIELD = "text"
_SEPARATORS = ",;\t|"
_LONGEST_CELL = 1 << 27
_RECORDS_TO_FIND_FIELD = 1_000
_ROWS_AT_ONCE = 1_024


def json_texts(
    source: Source, lines: Iterable[Passage], wanted: str, faults: FaultTally
) -> Iterator[Passage]:
    """Yield the passages in the field `wanted`, or "text", of each line's JSON object.

    A line that is no object with that field is counted in `faults`, and a null is skipped.

    Raises:
        BadFileError: None of the first records has text in that field.
    """
    found, names, number = False, dict[str, object](), 0
    for number, line, *_ in (line for line in lines if line.text.strip()):
        try:
            record = dict(json.loads(line.rstrip(", \n"), strict=False).items())
        except (ValueError, AttributeError, RecursionError):
            record = {}
        field = _chosen(list(record), wanted)
        text = record[field] if field else 0
        if isinstance(text, str):
            found = True
            paragraphs = _paragraphs(number, text)
            yield from wiki.extracted(paragraphs) if "revid" in record else paragraphs
        elif text is not None:
            faults.add(BROKEN, source.name, number)
        if not found:
            names |= record
            if number > _RECORDS_TO_FIND_FIELD and not field:
                break
    if names and not found:
        raise _no_field(source, wanted, list(names))
    if number and not found:
        raise BadFileError(
            f"{source.name} is not JSON Lines. Each line should be one object, such as "
            '{"text": "..."}. Convert it, or leave it out.'
        )


def table_texts(
    source: Source, lines: Iterator[Passage], wanted: str, faults: FaultTally
) -> Iterator[Passage]:
    """Yield the passages in the column headed `wanted`, or "text", of a CSV or TSV file.

    The headings are the first line that names that column, and they show the separator. A row
    that does not fit them is counted in `faults`.

    Raises:
        BadFileError: None of the first lines names the column.
    """
    csv.field_size_limit(_LONGEST_CELL)
    widest: list[str] = []
    for line in islice((line.text for line in lines if line.text.strip()), MOST_HEADING_LINES):
        separator = choose_separator([line], _SEPARATORS, lambda row: bool(_chosen(row, wanted)), 1)
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        names = [cell.strip() for cell in cells]
        widest = names if len(widest) < 2 and len(names) > len(widest) else widest
        if field := _chosen(names, wanted):
            for number, cells in _rows(lines, separator, len(names)):
                if len(names) == 1 and cells:
                    yield from _paragraphs(number, separator.join(cells))
                elif len(cells) > names.index(field) and not any(cells[len(names) :]):
                    yield from _paragraphs(number, cells[names.index(field)])
                else:
                    faults.add(BROKEN, source.name, number)
            return
    if widest:
        raise _no_field(source, wanted, widest)


def parquet_texts(
    source: Source, wanted: str, faults: FaultTally, progress: Progress
) -> Iterator[Passage]:
    """Yield the passages in the column `wanted`, or "text", of a Parquet file.

    A row's number stands for its line. A row that is not UTF-8 is counted in `faults`.
    """
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    number, read, size = 0, 0, source.path.stat().st_size
    try:
        with ParquetFile(source.path, buffer_size=1 << 20, pre_buffer=False) as table:
            if not (field := _chosen(table.schema_arrow.names, wanted)):
                raise _no_field(source, wanted, table.schema_arrow.names)
            for batch in table.iter_batches(_ROWS_AT_ONCE, columns=[field], use_threads=False):
                progress("reading", number / table.metadata.num_rows)
                source.check_expansion(read := read + batch.nbytes, size)
                for value in batch[field].cast(pa.large_binary()).to_pylist():
                    number += 1
                    text = (value or b"").decode(errors="replace")
                    if "\ufffd" in text and text.encode() != value:
                        faults.add(UNDECODED, source.name, number)
                    yield from _paragraphs(number, text)
    except (pa.ArrowException, OSError) as error:
        raise source.error(f"row {number + 1}", f"not readable as Parquet text ({error})") from None


def _paragraphs(number: int, text: str) -> Iterator[Passage]:
    """Split a record's text into passages, which all get the record's line `number`."""
    return unwrapped(Passage(number, line) for line in text.splitlines())


def _chosen(names: Sequence[str], wanted: str) -> str | None:
    """Find the field `wanted`, or "text", among `names`: as written, or else in any case."""
    wanted = wanted or _USUAL_FIELD
    if wanted in names:
        return wanted
    return next((name for name in names if name.lower() == wanted.lower()), None)


def _no_field(source: Source, wanted: str, names: Sequence[str]) -> BadFileError:
    """Make the error for a file that lacks the field `wanted`, listing the fields it has."""
    return BadFileError(
        f"{source.name} has no text in a field {quoted(wanted or _USUAL_FIELD)}. Its fields are "
        f"{', '.join(map(quoted, names[:20]))}. Name one with `text_field`."
    )


def _rows(lines: Iterator[Passage], separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row in a CSV file with `width` columns.

    A stray quotation mark spoils only its own line, and the lines after it are read afresh. That
    line comes with no cells or, in a tab-separated file, split at its tabs.
    """
    again: deque[Passage] = deque()
    taken: list[Passage] = []

    def feed() -> Iterator[str]:
        """Yield the lines to read again and then the new ones, noting each in `taken`."""
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line.text

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=width > 1
            ):
                if len(taken) > 1 and all(0 < line.text.count("\t") == width - 1 for line in taken):
                    raise csv.Error  # Whole rows between two stray quotes.
                if any(cells):
                    yield taken[0].line, cells
                taken.clear()
            return
        except csv.Error:
            # Tab-separated files are often written without quoting.
            yield taken[0].line, taken[0].text.rstrip().split("\t") if separator == "\t" else []
            again.extendleft(reversed(taken[1:]))
            taken.clear()

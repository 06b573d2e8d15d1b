"""Tags as tables, and the files that those are written to as they come."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from polyseme.spreadsheet import as_csv

COLUMNS = pa.schema(
    {
        "file": pa.string(),
        "line": pa.int64(),
        "page": pa.int64(),
        "start": pa.int64(),
        "end": pa.int64(),
        "word": pa.string(),
        "sense": pa.string(),
        "label": pa.string(),
        "confidence": pa.float64(),
        "decided": pa.bool_(),
        "context": pa.string(),
    }
)
"""The fields of the message `Tag`."""

_ROWS_IN_A_GROUP = 50_000
"""A Parquet file reads slowly if its groups of rows are small."""


def save_table(path: Path, table: pa.Table) -> None:
    """Save a table of tags in Arrow's own format."""
    with pa.ipc.new_file(str(path), COLUMNS) as file:
        file.write_table(table)


def load_table(path: Path) -> pa.Table:
    """Load what `save_table` saved."""
    return pa.ipc.open_file(path.read_bytes()).read_all()


@contextmanager
def writing_tags(path: Path, kind: str) -> Iterator[Callable[[pa.Table], object]]:
    """Yield a function that appends tags to a file in one of `TAG_FORMATS`."""
    with path.open("wb", buffering=0) as file:
        if kind == "jsonl":
            yield lambda table: file.write(_json_lines(table).encode())
        elif kind == "csv":
            file.write(as_csv([COLUMNS.names]).encode())
            yield lambda table: file.write(_csv_rows(table).encode())
        else:
            from pyarrow.parquet import ParquetWriter

            with ParquetWriter(file, COLUMNS) as writer:
                held: list[pa.Table] = []

                def write(table: pa.Table, is_last: bool = False) -> None:
                    """Hold a table, and write all that are held once they fill a group."""
                    held.append(table)
                    if is_last or sum(map(len, held)) >= _ROWS_IN_A_GROUP:
                        writer.write_table(pa.concat_tables(held))
                        held.clear()

                yield write
                write(COLUMNS.empty_table(), is_last=True)


def _json_lines(table: pa.Table) -> str:
    """Format tags as lines of JSON."""
    return "".join(f"{json.dumps(row)}\n" for row in table.to_pylist())


def _csv_rows(table: pa.Table) -> str:
    """Format tags as rows that continue a CSV file."""
    return as_csv(zip(*table.to_pydict().values(), strict=True)).removeprefix("\ufeff")

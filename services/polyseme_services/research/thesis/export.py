"""Writing a table of features as Parquet or CSV."""

import codecs
from pathlib import Path

import pyarrow as pa
from pyarrow import csv, parquet

from polyseme.spreadsheet import as_text
from polyseme_services.topology.measurements import Columns


def write_features(path: Path, words: list[str], columns: Columns, file_format: str) -> None:
    """Write a row for each word, with a column "word" and then each of the named `columns`.

    `file_format` is "parquet" or "csv". NaN is written as null, or as an empty cell. In CSV, a word
    that a spreadsheet would take for a formula is marked as text.
    """
    values = {name: pa.array(column, from_pandas=True) for name, column in columns.items()}
    if file_format == "parquet":
        parquet.write_table(pa.table({"word": words, **values}), path)
        return
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # Without it, Excel assumes a local encoding.
        csv.write_csv(pa.table({"word": list(map(as_text, words)), **values}), file)

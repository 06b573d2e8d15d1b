"""Small tables as people save them. The caller picks the reading that makes sense."""

import csv
import io
import re
from typing import NamedTuple

from polyseme.errors import BadFileError
from polyseme_services.runtime.sources import Source

MOST_HEADING_LINES = 5
_SEPARATORS = "\t;, "
_MOST_CHARACTERS = 128_000_000


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_rows(source: Source, most_spaces: int = -1) -> list[list[Row]]:
    """The rows that are not empty, as split at tabs, semicolons, commas and the last spaces."""
    with source.open() as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        lines = text.read(_MOST_CHARACTERS).split("\n")
        if text.read(1):
            raise BadFileError(f"{source.name} is longer than {_MOST_CHARACTERS:,} characters.")
    for number, line in enumerate(lines, 1):
        if re.search("[\0\udc80-\udcff]", line):
            raise source.error(f"line {number}", "not UTF-8 text. Save it as CSV in UTF-8.")

    def cells(line: str, separator: str) -> list[str]:
        if separator == " ":
            return line.rsplit(None, most_spaces)
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))

    try:
        return [
            [
                Row(number, line.strip(), [cell.strip() for cell in cells(line, separator)])
                for number, line in enumerate(lines, 1)
                if line.strip(f'{_SEPARATORS}"')
            ]
            for separator in _SEPARATORS
        ]
    except csv.Error as error:
        raise BadFileError(f"{source.name} is no table: {error}.") from None

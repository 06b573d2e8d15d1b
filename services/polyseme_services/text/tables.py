"""Small tables as people save them. The caller picks the reading that makes sense."""

import csv
import io
import re
from typing import NamedTuple

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source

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


def read_lines(source: Source, kind: str = "plain text") -> list[str]:
    with source.open() as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        whole = text.read(_MOST_CHARACTERS)
        if text.read(1):
            raise BadFileError(f"{source.name} is longer than {_MOST_CHARACTERS:,} characters.")
    if bad := re.search("[\0\udc80-\udcff]", whole):
        number = 1 + whole.count("\n", 0, bad.start())
        raise source.error(f"line {number}", f"not UTF-8 text. Save it as {kind} in UTF-8.")
    return whole.split("\n")


def read_rows(source: Source, most_spaces: int = -1) -> list[list[Row]]:
    """One reading for each of the file's `separators`."""
    lines = read_lines(source, "CSV")
    return [split_rows(source, lines, sign, most_spaces) for sign in separators(lines)]


def separators(lines: list[str]) -> list[str]:
    """Tabs, semicolons and commas, if the lines have them, and then spaces."""
    return [sign for sign in _SEPARATORS if sign == " " or any(sign in line for line in lines)]


def split_rows(
    source: Source, lines: list[str], separator: str, most_spaces: int = -1
) -> list[Row]:
    """The rows that are not empty. Of spaces, only the last `most_spaces` part cells."""

    def cells(line: str) -> list[str]:
        if separator == " ":
            return line.rsplit(None, most_spaces)
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))

    try:
        return [
            Row(number, line.strip(), [cell.strip() for cell in cells(line)])
            for number, line in enumerate(lines, 1)
            if is_filled(line)
        ]
    except csv.Error as error:
        raise BadFileError(f"{source.name} is no table: {error}.") from None


def is_filled(line: str) -> bool:
    return bool(line.strip(f'{_SEPARATORS}"'))

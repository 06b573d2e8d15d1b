"""Lists and tables of words, as people save them."""

import csv
import io
import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

from polyseme.errors import BadFileError, quoted

_HEADINGS = {"word", "words", "term", "terms", "token", "tokens", "phrase", "lemma", "keyword"}
_NUMBER = re.compile(r"[-+−]?[0-9.,]*[0-9]([eE][-+]?[0-9]+)?%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_MOST_TITLE_LINES = 5


@dataclass(frozen=True)
class WordTable:
    """A plain list is a table of one column."""

    name: str
    headings: list[str]
    """In lower case; empty if it has none."""
    rows: list[list[str]]

    @classmethod
    def read(cls, data: bytes, name: str, columns: tuple[str, ...] = ()) -> "WordTable":
        """Read a file's bytes. `columns` are the headings or numbers that the user gave, or ""."""
        try:
            return cls.parse(data.decode("utf-8-sig"), name, tuple(filter(None, columns)))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise BadFileError(f"{name}, line {line}: not UTF-8. Save it as UTF-8.") from None

    @classmethod
    def parse(cls, text: str, name: str, columns: tuple[str, ...] = ()) -> "WordTable":
        """`columns` are headings that the caller will ask for."""
        is_table = PurePath(name).suffix.lower() in (".csv", ".tsv")
        rows = _split(text, name, is_table)
        if not rows:
            raise BadFileError(f"{name} has no words. Put one on each line.")
        width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
        if width == 1 and any(len(list(filter(None, row))) > 1 for row in rows):
            width = max(map(len, rows))  # A column that most rows leave out.
        if len(rows) == 1 and not columns and not is_table:  # As in "cat, dog, cow".
            rows, width = [[cell] for cell in rows[0] if cell], 1
        titles = rows[:_MOST_TITLE_LINES] if width > 1 else []
        start = next((n for n, row in enumerate(titles) if sum(map(bool, row)) > 1), 0)
        rows = [row + [""] * (width - len(row)) for row in rows]
        if start + 2 < len(rows) and _is_lower_heading(*rows[start : start + 3]):
            start += 1
        first, *rest = rows[start:]
        headings = [cell.lower() for cell in first]
        asked = {name.lower() for name in columns if not name.isdecimal()}
        above_numbers = [
            headings[i] for i in range(width) if width > 1 and _is_numeric([r[i] for r in rest])
        ]
        is_data = any(map(_NUMBER.fullmatch, above_numbers))
        if not asked.isdisjoint(headings) or (
            not is_data
            and (
                ((is_table or width > 1) and not _HEADINGS.isdisjoint(headings))
                or not _MISSING.issuperset(above_numbers)
            )
        ):
            if not rest:
                raise BadFileError(f"{name} has no words below its headings.")
            return cls(name, headings, rest)
        # Without headings, a short first line may be a word that lacks its number.
        return cls(name, [], rows)

    @property
    def width(self) -> int:
        return min(map(len, self.rows), default=len(self.headings))

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]

    def find(self, column: str) -> int:
        """By its heading, or by its number from 1."""
        if column.lower() in self.headings:
            return self.headings.index(column.lower())
        if column.isdecimal() and 1 <= int(column) <= self.width:
            return int(column) - 1
        raise BadFileError(f"{self.name} has no column {quoted(column)}. {self._choices()}")

    def word_column(self, column: str = "") -> int:
        """The one asked for, or else the only one that can hold a list of words."""
        if column:
            return self.find(column)
        named = [i for i, heading in enumerate(self.headings) if heading in _HEADINGS]
        likely = named or [
            i
            for i in range(self.width)
            if self.width == 1
            or (not _is_numeric(cells := self.column(i)) and 2 * len(set(cells)) > len(cells))
        ]
        if len(likely) != 1:
            raise BadFileError(
                f"{self.name} is a table. Say which column has the words (--column), or put one "
                f"word on each line. {self._choices()}"
            )
        return likely[0]

    def words(self, column: str = "") -> list[str]:
        return list(filter(None, self.column(self.word_column(column))))

    def cells(self, column: str = "", other: str = "") -> list[tuple[str, str]]:
        """Each word, with its cell in another column. Of two columns, that is the second."""
        plain = self.width == 2 and not column and not _HEADINGS & {*self.headings}
        first = 0 if plain else self.word_column(column)
        if not other and self.width != 2:
            raise BadFileError(
                f"{self.name}: say which column goes with the words (--value). {self._choices()}"
            )
        second = self.find(other) if other else 1 - first
        return [(row[first], row[second]) for row in self.rows if row[first]]

    def pairs(self, column: str = "", other: str = "") -> list[tuple[str, str]]:
        return [pair for pair in self.cells(column, other) if pair[1]]

    def colours(self, column: str = "", other: str = "") -> dict[str, str] | dict[str, float]:
        """Each word's group or, in a column of numbers, its score. A missing score is NaN."""
        found: dict[str, str] = {}
        for word, cell in self.cells(column, other):
            if found.setdefault(word, cell) != cell:
                both = f"{quoted(found[word])} and {quoted(cell)}"
                raise BadFileError(f"{self.name} gives {quoted(word)} both {both}. Keep one.")
        if not _is_numeric(list(found.values())):
            return found
        commas = [cell for cell in found.values() if "," in cell]
        if commas and all(map(_THOUSANDS.fullmatch, commas)):
            raise BadFileError(
                f"{self.name}: the comma of {quoted(commas[0])} may mark decimals or thousands. "
                "Write decimals with a point, and nothing between the thousands."
            )
        return {word: self._score(cell) for word, cell in found.items()}

    def _score(self, cell: str) -> float:
        if cell.lower() in _MISSING:
            return math.nan
        if (number := as_number(cell)) is None:
            raise BadFileError(
                f"{self.name}: {quoted(cell)} is no number, as the other scores are."
            )
        return number

    def _choices(self) -> str:
        shown = ", ".join(map(quoted, (self.headings or self.rows[0])[:12]))
        return f"Give a heading, or a number from 1 to {self.width}. It starts: {shown}."


def as_number(cell: str) -> float | None:
    """With a decimal point or comma."""
    try:
        return float(cell.replace(",", ".").replace("−", "-").removesuffix("%"))
    except ValueError:
        return None


def _split(text: str, name: str, is_table: bool) -> list[list[str]]:
    """At the separator that most lines have. Without one, a line is a word or a phrase."""
    lines = [line for line in text.splitlines() if line.strip()]
    shares = {sign: sum(sign in line for line in lines) / max(len(lines), 1) for sign in "\t;,"}
    separator = next((sign for sign, share in shares.items() if share > 0.6), "")
    if is_table and not separator:
        separator = max(shares, key=shares.__getitem__)
    if not (separator or is_table):
        return [[line.strip()] for line in lines]
    try:
        table = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        rows = [[cell.strip() for cell in row] for row in table]
    except csv.Error as error:
        raise BadFileError(f"{name} is no table: {error}.") from None
    if any("\n" in cell for row in rows for cell in row[:1]):
        raise BadFileError(f"{name} has a quotation mark that is not closed on its line.")
    return [row for row in rows if any(row)]


def _is_lower_heading(above: list[str], row: list[str], below: list[str]) -> bool:
    """Whether a row is the second of two rows of headings."""
    numbers = [any(map(_NUMBER.fullmatch, cells)) for cells in (above, row, below)]
    return numbers == [False, False, True] and not _HEADINGS.isdisjoint(map(str.lower, row))


def _is_numeric(cells: list[str]) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > sum(
        cell.lower() not in _MISSING for cell in cells
    )

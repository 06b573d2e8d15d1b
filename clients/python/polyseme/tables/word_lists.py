"""Lists of words, and tables that give each word a group, a score or a partner."""

import math

from polyseme.errors import BadFileError, quoted
from polyseme.garbage import collection_paused
from polyseme.tables import cells
from polyseme.tables.headings import USUAL_WORD_HEADINGS, WORD_HEADINGS, titles_a_list
from polyseme.tables.reader import TableKind, UserTable, declares_table, read_table
from polyseme.tables.workbooks import NO_VALUE


class WordTable(UserTable):
    """A table with a column of words. A plain list is a table of one column.

    The methods take a column as the user gave it: a heading, a number from 1, or "" for none.
    """

    @classmethod
    @collection_paused()
    def read(cls, data: bytes, name: str, columns: tuple[str, ...] = ()) -> "WordTable":
        """Read the bytes of the file `name`. `columns` are those that will be asked for."""
        asked = {column.lower() for column in columns if column and not column.isdecimal()}
        is_table = declares_table(data, name)

        def is_heading(row: list[str]) -> bool:
            """Tell whether a row has a heading that was asked for, or a usual one and no number."""
            is_usual = (is_table or len(row) > 1) and not any(map(cells.looks_like_number, row))
            return not (asked | WORD_HEADINGS if is_usual else asked).isdisjoint(row)

        table = read_table(data, name, TableKind(is_heading, fewest_columns=1, most_spaces=0))
        # Without headings, a short first line may be a word that lacks its number.
        rows, width = table.rows if table.headings else table.preamble + table.rows, table.width
        if len(rows) == 1 and not (table.headings or any(columns) or is_table):  # "cat, dog, cow"
            rows, width = [rows[0]._replace(cells=[word]) for word in rows[0].filled], 1
        headings = table.headings
        if width == 1 and len(rows) > 1 and not headings:
            first, *others = (row.cell(0) for row in rows)
            if titles_a_list(first, others):
                headings, rows = [first.lower()], rows[1:]
        if not rows:
            raise BadFileError(f"{name} has no words. Put one on each line, below any headings.")
        return cls(name, table.preamble, headings, rows, width)

    def column(self, place: int) -> list[str]:
        """Return each row's cell in the column at `place`, counted from 0."""
        return [row.cell(place) for row in self.rows]

    def find(self, column: str) -> int:
        """Return the place, from 0, of the column with that heading or that number from 1."""
        if column.lower() in self.headings:
            return self.headings.index(column.lower())
        if column.isdecimal() and 1 <= int(column) <= max(len(row.cells) for row in self.rows):
            return int(column) - 1
        raise self._choose(f"has no column {quoted(column)}")

    def words(self, column: str = "") -> list[str]:
        """Return the filled cells of that column, or of the only one that can hold the words."""
        return list(filter(None, self.column(self.word_column(column))))

    def pairs(self, column: str = "", value: str = "") -> list[tuple[str, str]]:
        """Return each word with its partner in the column `value`, if it has one."""
        return [pair for pair in self._words_and_values(column, value) if pair[1]]

    def colours(self, column: str = "", value: str = "") -> dict[str, str] | dict[str, float]:
        """Map each word to its group in the column `value`, or its score if that has numbers."""
        found: dict[str, str] = {}
        for word, cell in self._words_and_values(column, value):
            if found.setdefault(word, cell) != cell:
                both = f"{quoted(found[word])} and {quoted(cell)}"
                raise self._error_at(cell, f"{quoted(word)} has both {both}. Keep one.", word)
        if not cells.is_numeric(found.values()):
            return found
        commas = [cell for cell in found.values() if "," in cell]
        if commas and all(map(cells.may_have_thousands, commas)):
            problem = f"the comma of {quoted(commas[0])} may mark decimals or thousands."
            raise self._error_at(commas[0], f"{problem} Write decimals with a point.")
        return {word: self._score(cell) for word, cell in found.items()}

    def word_column(self, column: str) -> int:
        """Return the place of the column of words, and refuse one that is empty or in doubt.

        Unless `column` names it, it is the one with a heading such as "word", or else the only
        one whose cells are text and mostly differ.
        """
        named = [place for place, heading in enumerate(self.headings) if heading in WORD_HEADINGS]
        usual = [place for place in named if self.headings[place] in USUAL_WORD_HEADINGS]
        likely = [self.find(column)] if column else usual or named
        if not likely:
            filled = sum(len(row.cells) for row in self.rows) * 2 // len(self.rows)
            likely = list(filter(self._may_hold_words, range(min(self.width, filled))))
        if len(likely) != 1:
            raise self._choose("is a table. Say which column has the words, with `column`")
        if not any(self.column(likely[0])):
            raise BadFileError(f"{self.name}: column {likely[0] + 1}, for the words, is empty.")
        self._require_values(likely[0])
        return likely[0]

    def _require_values(self, *places: int) -> None:
        """Refuse a workbook with a formula in one of these columns whose value it did not store."""
        if row := next((row for row in self.rows if NO_VALUE in map(row.cell, places)), None):
            remedy = "Open the workbook in a spreadsheet program, and save it again."
            raise self.error(row, f"a formula has no stored value. {remedy}")

    def _may_hold_words(self, place: int) -> bool:
        """Tell whether a column is the only one, or has text that mostly differs by row."""
        texts = self.column(place)
        return self.width == 1 or (not cells.is_numeric(texts) and 2 * len({*texts}) > len(texts))

    def _words_and_values(self, column: str, value: str) -> list[tuple[str, str]]:
        """Pair each word with its cell in `value`, which of two columns defaults to the other."""
        is_plain = self.width == 2 and not column and WORD_HEADINGS.isdisjoint(self.headings)
        first = 0 if is_plain else self.word_column(column)
        if not value and (self.width != 2 or first > 1):
            raise self._choose("is a table. Say which column goes with the words, with `value`")
        second = self.find(value) if value else 1 - first
        self._require_values(first, second)
        return [(row.cell(first), row.cell(second)) for row in self.rows if row.cell(first)]

    def _score(self, cell: str) -> float:
        """Read a score, which may end in %. A missing one is NaN, and other text is refused."""
        number = math.nan if cells.is_missing(cell) else cells.as_number(cell.removesuffix("%"))
        if number is None:
            raise self._error_at(cell, f"{quoted(cell)} is not a number, as the other scores are.")
        return number

    def _error_at(self, cell: str, problem: str, word: str = "") -> BadFileError:
        """Make the error for a problem in the first row that has that cell, and that word."""
        return self.error(next(r for r in self.rows if {cell, word} <= {"", *r.cells}), problem)

    def _choose(self, problem: str) -> BadFileError:
        """Make an error that states a problem of the file, and shows the columns to choose from."""
        full = next((row for row in self.rows if len(row.cells) == self.width), self.rows[0])
        shown = ", ".join(map(quoted, (self.headings or full.cells)[:12]))
        return BadFileError(
            f"{self.name} {problem}. Give a heading, or a number from 1 to {self.width}. "
            f"Its columns start: {shown}. If it is meant as a list, put one word on each line, "
            "and a phrase with a comma in quotation marks."
        )

"""Files of questions that test word vectors: analogies, or pairs of words with a rating."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from polyseme.errors import BadFileError, quoted
from polyseme.tables.cells import as_number, looks_like_number
from polyseme.tables.delimited import TableRow
from polyseme.tables.reader import TableKind, UserTable, read_table
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import table_bytes

_WORD_HEADING = re.compile(r"(word|term)[ _]?[1-4a-d]|w[1-4]|target|answer")
_RATING_HEADING = re.compile("score|rating|similarity|simlex|human|mean|gold")
_ANALOGY_HEADINGS = re.compile(r"(a,b,c|first,second,third),(d|fourth|answer)|\D+1,\D+2,\D+3,\D+4")
"""These could also be an analogy's words, so they are headings only in a file's first row."""
_SECTION_HEADINGS = ("type", "section", "category")
_COMMENT = r"#(?![\t;,]\w)"  # A column of row numbers may have the heading "#".
_FORMS = (
    "an analogy, such as: Athens Greece Oslo Norway",
    "two words and a rating, such as: tiger cat 7.35",
)


class Analogy(NamedTuple):
    """Four words, of which the first is to the second as the third is to the fourth."""

    section: str
    words: list[str]


class Pair(NamedTuple):
    """Two words, and how similar people rated them."""

    words: list[str]
    rating: float


@dataclass(frozen=True)
class EvaluationSet:
    """The questions of the file `name`. A file has one kind, so one of the lists is empty."""

    name: str
    analogies: list[Analogy]
    pairs: list[Pair]


def read_questions(source: Source) -> EvaluationSet:
    """Read a file of analogies or of rated pairs, whichever its first question is.

    A line that starts with ":" names a section, and one that starts with "#" is a comment.
    """
    kind = TableKind(lambda row: bool(_question_columns(row)), fewest_columns=3, comment=_COMMENT)
    table = read_table(table_bytes(source), source.name, kind)
    columns = _question_columns(table.headings)
    sections = [n for n, name in enumerate(table.headings) if columns and name in _SECTION_HEADINGS]
    questions, section = {}, ""
    for place, row in enumerate(rows := table.preamble + table.rows):
        if row.filled[0].startswith(":"):
            section = " ".join(row.filled).removeprefix(":").strip()
        elif not place and _ANALOGY_HEADINGS.fullmatch(",".join(row.filled).lower()):
            continue
        elif place >= len(table.preamble) or not (columns or _is_title(row, table)):
            cells = list(map(row.cell, columns)) or row.filled
            questions[place] = _question(cells, row.cell(sections[0]) if sections else section)
    if not (first := next(filter(None, questions.values()), None)):
        raise BadFileError(f"{source.name}: each line should be {_FORMS[0]}; or {_FORMS[1]}.")
    for place, question in questions.items():
        if type(question) is not type(first):
            expected = _FORMS[isinstance(first, Pair)]
            raise table.error(rows[place], f"expected {expected}; got {quoted(rows[place].text)}.")
    return EvaluationSet(
        source.name,
        [question for question in questions.values() if isinstance(question, Analogy)],
        [question for question in questions.values() if isinstance(question, Pair)],
    )


def _question_columns(headings: list[str]) -> list[int]:
    """Return the places of a question's columns in order, or [] if the headings name none.

    An analogy has four columns of words. A pair has two, and then the first that is headed as a
    rating, or else the last.
    """
    words = {name: n for n, name in enumerate(headings) if _WORD_HEADING.fullmatch(name)}
    if len(words) not in (2, 4) or any(map(looks_like_number, headings)):
        return []
    places = [words[name] for name in sorted(words, key=lambda w: (w in ("target", "answer"), w))]
    ratings = [n for n, name in enumerate(headings) if _RATING_HEADING.search(name)]
    return places if len(places) == 4 else [*places, *ratings, len(headings) - 1][:3]


def _is_title(row: TableRow, table: UserTable) -> bool:
    """Tell whether a row above the data is one cell, the headings, or has a word for ratings."""
    is_headings = [cell.lower() for cell in row.cells] == table.headings
    return is_headings or len(row.filled) == 1 or bool(_RATING_HEADING.search(row.text.lower()))


def _question(cells: list[str], section: str) -> Analogy | Pair | None:
    """Make a pair of two words and a number, or an analogy of four words, or else return None.

    Two words and two numbers are no analogy: they are a pair, split at its decimal comma.
    """
    numbers = list(map(as_number, cells))
    if len(cells) == 3 and all(cells) and numbers[2] is not None:
        return Pair(cells[:2], numbers[2])
    if len(cells) == 4 and all(cells) and [n is None for n in numbers] != [1, 1, 0, 0]:
        return Analogy(section, cells)
    return None

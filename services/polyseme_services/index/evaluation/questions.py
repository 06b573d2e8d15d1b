"""Files of analogies, and of pairs of words with a rating."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import MOST_HEADING_LINES, Row, read_rows

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_WORD_HEADING = re.compile(r"(word|term)[ _]?[1-4a-d]|w[1-4]|target|answer")
_RATING_HEADING = re.compile("score|rating|similarity|simlex|human|mean|gold")
_SECTION_HEADINGS = ("type", "section", "category")
_FORMS = (
    "an analogy, such as: Athens Greece Oslo Norway",
    "two words and a rating, such as: tiger cat 7.35",
)


class Analogy(NamedTuple):
    section: str
    words: list[str]


class Pair(NamedTuple):
    words: list[str]
    rating: float


@dataclass(frozen=True)
class EvaluationSet:
    """One of the two lists is empty."""

    name: str
    analogies: list[Analogy]
    pairs: list[Pair]


def read_questions(source: Source) -> EvaluationSet:
    """Lines that start with ":" name a section, and those with "#" are comments."""
    items = max(map(_items, read_rows(source)), key=lambda items: sum(bool(i) for _, i in items))
    first = next((i for i, (_, item) in enumerate(items[:MOST_HEADING_LINES]) if item), None)
    if first is None:
        raise BadFileError(f"{source.name}: each line should be {_FORMS[0]}; or {_FORMS[1]}.")
    kind = type(items[first][1])
    for place, (row, item) in enumerate(items):
        is_title = len(row.filled) == 1 or _RATING_HEADING.search(row.text.lower())
        if not (isinstance(item, kind) or (place < first and is_title)):
            expected = _FORMS[kind is Pair]
            raise source.error(f"line {row.line}", f"expected {expected}; got {quoted(row.text)}.")
    return EvaluationSet(
        source.name,
        [item for _, item in items if isinstance(item, Analogy)],
        [item for _, item in items if isinstance(item, Pair)],
    )


def _items(rows: list[Row]) -> list[tuple[Row, Analogy | Pair | None]]:
    items: list[tuple[Row, Analogy | Pair | None]] = []
    section, headings = "", list[str]()
    for row in rows:
        if row.filled and row.filled[0].startswith(":"):
            section = " ".join(row.filled).removeprefix(":").strip()
        elif len(items) < MOST_HEADING_LINES and not headings and _is_heading(row):
            items, headings = [], [cell.lower() for cell in row.cells]
        elif not row.text.startswith("#"):
            named = list(zip(headings, row.cells, strict=False))
            own = [cell for heading, cell in named if heading in _SECTION_HEADINGS]
            cells = _under_headings(named) if headings else row.filled
            items.append((row, _item(cells, own[0] if own else section)))
    return items


def _is_heading(row: Row) -> bool:
    names = [cell.lower() for cell in row.cells if _WORD_HEADING.fullmatch(cell.lower())]
    return len(set(names)) in (2, 4) and not any(map(_NUMBER.fullmatch, row.cells))


def _under_headings(named: list[tuple[str, str]]) -> list[str]:
    """The columns of words and, for pairs, the first that is headed as a rating, or the last."""
    words = [
        cell for heading, cell in sorted(named, key=_order) if _WORD_HEADING.fullmatch(heading)
    ]
    ratings = [cell for heading, cell in named if _RATING_HEADING.search(heading)]
    return words + (ratings or [named[-1][1]])[:1] if len(words) == 2 else words


def _order(named: tuple[str, str]) -> tuple[bool, str]:
    return named[0] in ("target", "answer"), named[0]


def _item(cells: list[str], section: str) -> Analogy | Pair | None:
    numbers = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
    if len(cells) == 3 and all(cells) and numbers[2]:
        return Pair(cells[:2], float(cells[2].replace(",", ".")))
    if len(cells) == 4 and all(cells) and numbers != [False, False, True, True]:
        return Analogy(section, cells)
    return None

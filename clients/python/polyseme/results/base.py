"""Any result as a table: in a notebook, or for pandas."""

from dataclasses import dataclass, fields, is_dataclass
from html import escape
from itertools import islice
from typing import Any, SupportsIndex, TypeVar, overload

from polyseme.errors import MissingDataError, PolysemeError

Row = dict[str, Any]
R = TypeVar("R")

_SHOWN_ROWS, _SHOWN_ITEMS, _SHOWN_CHARACTERS = 50, 8, 1_000


class Result:
    def rows(self) -> list[Row]:
        """Of its table. By default it is one row, with a column for each field."""
        return [{one.name: getattr(self, one.name) for one in fields(self)}]  # type: ignore[arg-type]

    def to_pandas(self) -> Any:
        try:
            import pandas
        except ModuleNotFoundError:
            raise MissingDataError("This needs pandas. Run: pip install pandas") from None
        return pandas.DataFrame(self.rows())

    def _repr_html_(self) -> str:
        rows = self.rows()
        shown = rows[:_SHOWN_ROWS]
        names = dict.fromkeys(k for row in shown for k, v in row.items() if v not in (None, "", ()))
        head = "".join(f"<th>{name.replace('_', ' ')}</th>" for name in names)
        body = "".join(
            f"<tr>{''.join(_cell(row.get(name)) for name in names)}</tr>" for row in shown
        )
        count = f"<p>{len(shown)} of {len(rows):,} rows</p>" * (len(rows) != len(shown) or not rows)
        # Without the classes, a notebook reads the text between two dollar signs as a formula.
        return (
            '<div class="mathjax_ignore tex2jax_ignore">'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{count}</div>"
        )


class Results(list[R], Result):
    """A list, which is also one table."""

    @overload
    def __getitem__(self, at: SupportsIndex) -> R: ...

    @overload
    def __getitem__(self, at: slice) -> "Results[R]": ...

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        return Results(found) if isinstance(at, slice) else found

    def rows(self) -> list[Row]:
        return [row for one in self if isinstance(one, Result) for row in one.rows()]


def rounded(value: float) -> str:
    return format(value, ".3g" if 0 < abs(value) < 0.001 else ".3f")


def _cell(value: object) -> str:
    side = "right" if isinstance(value, int | float) else "left"
    return f'<td style="text-align: {side}; vertical-align: top">{_markup(value)}</td>'


def _markup(value: object) -> str:
    if isinstance(value, tuple):
        between = "<br>" if value and is_dataclass(value[0]) else ", "
        more = ["…"] * (len(value) > _SHOWN_ITEMS)
        return between.join([*map(_markup, islice(value, _SHOWN_ITEMS)), *more])
    if isinstance(value, float):
        return rounded(value)
    text = "" if value is None else str(value)
    return escape(text[:_SHOWN_CHARACTERS]) + "…" * (len(text) > _SHOWN_CHARACTERS)


@dataclass(frozen=True)
class Failure(Result):
    """Stands in a batch's results for a word, a text or a point that failed."""

    word: str
    error: PolysemeError
    index: int | None = None
    """A point's place in its cloud."""

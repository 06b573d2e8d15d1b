"""What all results share: a table for notebooks and pandas, lists of results, and failures."""

from dataclasses import dataclass, fields, is_dataclass
from html import escape
from itertools import islice
from typing import Any, SupportsIndex, TypeVar, overload

from polyseme.errors import MissingDataError, PolysemeError

Row = dict[str, Any]
R = TypeVar("R")

_SHOWN_ROWS = 50
_SHOWN_ITEMS = 8
_SHOWN_CHARACTERS = 1_000


class Result:
    """The base of every result. A notebook shows it as a table, which `to_pandas` also gives."""

    def rows(self) -> list[Row]:
        """Return the result's table as a list of rows, each a dict from column names to values.

        Unless a result says otherwise, it is one row with a column for each field.
        """
        return [{one.name: getattr(self, one.name) for one in fields(self)}]  # type: ignore[arg-type]

    def to_pandas(self) -> Any:
        """Return the result's table as a pandas `DataFrame`.

        Raises:
            MissingDataError: pandas is not installed.
        """
        try:
            import pandas
        except ModuleNotFoundError:
            raise MissingDataError("This needs pandas. Run: pip install pandas") from None
        return pandas.DataFrame(self.rows())

    def _repr_html_(self) -> str:
        """Render the first 50 rows as an HTML table for a notebook, without empty columns."""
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
    """A list of results, which is also one table of all their rows. So is a slice of it."""

    @overload
    def __getitem__(self, at: SupportsIndex) -> R: ...

    @overload
    def __getitem__(self, at: slice) -> "Results[R]": ...

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        return Results(found) if isinstance(at, slice) else found

    def rows(self) -> list[Row]:
        """Return the rows of all the results in the list, in order."""
        return [row for one in self if isinstance(one, Result) for row in one.rows()]


def rounded(value: float) -> str:
    """Format a number with three decimals, or three significant digits if it is below 0.001."""
    return format(value, ".3g" if 0 < abs(value) < 0.001 else ".3f")


def _cell(value: object) -> str:
    """Render a value as a cell of an HTML table. Numbers are aligned right."""
    side = "right" if isinstance(value, int | float) else "left"
    return f'<td style="text-align: {side}; vertical-align: top">{_markup(value)}</td>'


def _markup(value: object) -> str:
    """Render a value as escaped HTML. Long tuples and texts are cut short with an ellipsis."""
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
    """What a batch returns in the place of a word, a text or a point that failed.

    Attributes:
        word: The word or text that failed, or the point's label if it has one.
        error: Why it failed, as the exception that a call for it alone would raise.
        index: The point's place in its cloud, counted from 0. It is None for a word.
    """

    word: str
    error: PolysemeError
    index: int | None = None

"""The result of an item that failed."""

from dataclasses import dataclass

from polyseme.errors import PolysemeError


@dataclass(frozen=True)
class Failure:
    """Stands in a batch's results for a word, a text or a point that failed."""

    word: str
    error: PolysemeError
    index: int | None = None
    """A point's place in its cloud."""

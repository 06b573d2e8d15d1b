"""The result of an item that failed."""

from dataclasses import dataclass

from polyseme.errors import PolysemeError
from polyseme.results.base import Result


@dataclass(frozen=True)
class Failure(Result):
    """Stands in a batch's results for a word, a text or a point that failed."""

    word: str
    error: PolysemeError
    index: int | None = None
    """A point's place in its cloud."""

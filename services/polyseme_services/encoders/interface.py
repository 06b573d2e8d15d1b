"""What every encoder takes and gives."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from polyseme_services.runtime.arrays import Floats, Ints


class Contexts(NamedTuple):
    """Some uses of words, described in the two ways in which encoders read them."""

    spans: Iterable[tuple[str, int, int]]
    """Each use's text, with the word's start and end in it. They can be read only once."""
    windows: Ints
    """The model's rows of the words around each use, shape (uses, len(static.OFFSETS))."""


class Encoder(Protocol):
    min_sense_distance: float
    """Groups of uses that are nearer than this cosine distance count as one sense."""

    def encode(self, contexts: Contexts) -> Floats:
        """Return a vector for each use, which is zero where its context has no known word."""

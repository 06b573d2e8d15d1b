"""The input and the interface that all encoders share."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from polyseme_services.runtime.arrays import Floats, Ints


class Contexts(NamedTuple):
    """Some uses of words in context: as text for transformers, and as rows for static vectors."""

    spans: Iterable[tuple[str, int, int]]
    """Each use's text, with the word's start and end in it. They can be read only once."""
    windows: Ints
    """The model's rows of the words around each use, shape (uses, len(static.OFFSETS))."""


class Encoder(Protocol):
    """Turns each use of a word into a vector, so that uses in one sense lie close together."""

    min_sense_distance: float
    """Groups of uses that are nearer than this cosine distance count as one sense."""

    def encode(self, contexts: Contexts) -> Floats:
        """Return one vector for each use, shape (uses, d), or zeros if it has no known word."""

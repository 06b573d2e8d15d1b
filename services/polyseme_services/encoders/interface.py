"""What transformers read, and the interface that they share."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from polyseme_services.runtime.arrays import Floats


class Span(NamedTuple):
    """A use of a word, which is `text[start:end]`. The rest of the text is its context."""

    text: str
    start: int
    end: int


class Gloss(NamedTuple):
    """What a dictionary says of a sense.

    Attributes:
        words: The word, and any synonyms.
        definition: What it means.
        kinds: Any terms for the kind of thing that it is, such as "noun animal" and "fish".
    """

    words: Sequence[str]
    definition: str
    kinds: Sequence[str] = ()

    def as_use(self) -> Span:
        """Return the word's use in a sentence that defines it."""
        return Span(f"{self.words[0]}: {self.definition}", 0, len(self.words[0]))


class Transformer(Protocol):
    """A network that reads text, and so needs no model's word vectors."""

    def encode_uses(self, spans: Sequence[Span]) -> Floats:
        """Return a unit vector for each use, shape (uses, d), or zeros for one with no token."""

    def encode_glosses(self, glosses: Sequence[Gloss]) -> Floats:
        """Return a unit vector for each gloss, which lies near those of its sense's uses."""

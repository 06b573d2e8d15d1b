"""Words and texts beside each other."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Neighbour:
    word: str
    similarity: float
    search: str


@dataclass(frozen=True)
class Neighbours:
    word: str
    neighbours: tuple[Neighbour, ...]


@dataclass(frozen=True)
class Similarity:
    a: str
    b: str
    similarity: float


@dataclass(frozen=True)
class Collocation:
    """Two neighbours in a text, one of which is the word that was asked for."""

    first: str
    second: str
    count: int
    pmi: float
    """Pointwise mutual information, in bits."""


@dataclass(frozen=True)
class Relation:
    relation: str
    """What `word` is to the word that was asked for: synonym, antonym, hypernym or hyponym."""
    word: str
    similarity: float | None
    rank: int | None
    """Its place among that word's neighbours. Like `similarity`, None unless the model has both."""


@dataclass(frozen=True)
class TextVector:
    text: str
    words: int
    """How many words and phrases were averaged."""
    unknown: tuple[str, ...]
    vector: tuple[float, ...] = field(repr=False)
    """Of unit length."""

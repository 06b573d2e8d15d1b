"""Words and texts beside each other."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row


@dataclass(frozen=True)
class Neighbour(Result):
    word: str
    similarity: float
    search: str


@dataclass(frozen=True)
class Neighbours(Result):
    word: str
    neighbours: tuple[Neighbour, ...]

    def rows(self) -> list[Row]:
        return [
            {"word": self.word, "neighbour": near.word, "similarity": near.similarity}
            for near in self.neighbours
        ]


@dataclass(frozen=True)
class Similarity(Result):
    a: str
    b: str
    similarity: float


@dataclass(frozen=True)
class Collocation(Result):
    """Two neighbours in a text, one of which is the word that was asked for."""

    first: str
    second: str
    count: int
    pmi: float
    """Pointwise mutual information, in bits."""


@dataclass(frozen=True)
class Relation(Result):
    relation: str
    """What `word` is to the word that was asked for: synonym, antonym, hypernym or hyponym."""
    word: str
    similarity: float | None
    rank: int | None
    """Its place among that word's neighbours. Like `similarity`, None unless the model has both."""


@dataclass(frozen=True)
class TextVector(Result):
    text: str
    words: int
    """How many words and phrases were averaged."""
    unknown: tuple[str, ...]
    vector: tuple[float, ...] = field(repr=False)
    """Of unit length."""

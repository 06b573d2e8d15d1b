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


@dataclass(frozen=True)
class VectorScore(Result):
    """How vectors did on a file of questions, or on one section of it."""

    file: str
    section: str
    measure: str
    """accuracy for analogies, and spearman for rated pairs."""
    items: int
    coverage: float
    """The share of the items whose words the model has."""
    score: float | None
    baseline: float | None
    """Like `score`, on the items covered: the third word's nearest neighbour, or chance."""
    score_on_all: float | None
    """With the other analogies counted as wrong, and the other pairs at a similarity of 0."""


@dataclass(frozen=True)
class Example(Result):
    text: str
    file: str
    line: int

"""What comparing words, finding them in a text, and scoring their vectors give."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row


@dataclass(frozen=True)
class Neighbour(Result):
    """A word that is near another word, or near the answer to an analogy.

    Attributes:
        word: The neighbour, as the model spells it.
        similarity: Its cosine with the word, or the analogy's point, that was asked about.
        search: The search that found it, "exact" or "scann".
    """

    word: str
    similarity: float
    search: str


@dataclass(frozen=True)
class Neighbours(Result):
    """A word's nearest other words. Its table has a row for each of them.

    Attributes:
        word: The word that was asked about, as the model spells it.
        neighbours: Its neighbours, nearest first.
    """

    word: str
    neighbours: tuple[Neighbour, ...]

    def rows(self) -> list[Row]:
        """Return a row for each neighbour, with the word and their similarity."""
        return [
            {"word": self.word, "neighbour": near.word, "similarity": near.similarity}
            for near in self.neighbours
        ]


@dataclass(frozen=True)
class Similarity(Result):
    """How similar two words are.

    Attributes:
        a: The first word, as the model spells it.
        b: The second word, as the model spells it.
        similarity: The cosine of their vectors, from −1 to 1.
    """

    a: str
    b: str
    similarity: float


@dataclass(frozen=True)
class Collocation(Result):
    """Two words that stand next to each other in a text. One is the word that was asked about.

    Attributes:
        first: The word on the left.
        second: The word on the right.
        count: How often the text has them in that order.
        pmi: Their pointwise mutual information, in bits.
    """

    first: str
    second: str
    count: int
    pmi: float


@dataclass(frozen=True)
class Relation(Result):
    """A word that WordNet relates to the word that was asked about.

    Attributes:
        relation: What it is to that word, "synonym", "antonym", "hypernym" or "hyponym".
        word: The related word.
        similarity: The cosine of the two words, or None unless the model has both.
        rank: Its place among that word's neighbours, counted from 1 for the nearest, or None unless
            the model has both.
    """

    relation: str
    word: str
    similarity: float | None
    rank: int | None


@dataclass(frozen=True)
class TextVector(Result):
    """The vector of a sentence or a document.

    Attributes:
        text: The text.
        words: How many of its words and phrases were averaged.
        unknown: Its distinct words that the model lacks.
        vector: The average, scaled to unit length.
        note: What was left out of a document, if anything was.
    """

    text: str
    words: int
    unknown: tuple[str, ...]
    vector: tuple[float, ...] = field(repr=False)
    note: str = ""


@dataclass(frozen=True)
class VectorScore(Result):
    """How a model's vectors did on a file of analogies or rated pairs, or on one section of it.

    Attributes:
        file: The file's name.
        section: The section's name, or "all" for the whole file.
        measure: "accuracy" for analogies, and "spearman" for rated pairs.
        items: How many analogies or pairs there are.
        coverage: The share of those items whose words the model has.
        score: The measure on the covered items, or None if they leave it undefined.
        baseline: For analogies, the accuracy on those items of answering with the third word's
            nearest neighbour. For pairs it is 0.
        score_on_all: The measure on all the items, with uncovered analogies counted as wrong, and
            uncovered pairs at a similarity of 0.
    """

    file: str
    section: str
    measure: str
    items: int
    coverage: float
    score: float | None
    baseline: float | None
    score_on_all: float | None


@dataclass(frozen=True)
class Example(Result):
    """A sentence of the text that a model was trained on.

    Attributes:
        text: The sentence, as it was written.
        file: The name of the file that holds it.
        line: The line on which it starts, counted from 1, or None if the file has no lines, as a
            PDF has none. In a Word file or an e-book, it is the paragraph's number.
        page: The page or slide on which it starts, counted from 1, or None if the file has no fixed
            pages.
        start: Where the word starts in the sentence, or None if that is unknown.
        end: Where the word ends in the sentence.
        sense: In a concordance, the id of the word's sense here. It is empty if that is not known.
        label: That sense's label.
    """

    text: str
    file: str
    line: int | None
    page: int | None = None
    start: int | None = field(default=None, compare=False)
    end: int | None = field(default=None, compare=False)
    sense: str = field(default="", compare=False)
    label: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        """Replace the line 0, by which a message says that there is none."""
        object.__setattr__(self, "line", self.line or None)

    @property
    def place(self) -> str:
        """Where the sentence is, such as "manual.pdf, page 3"."""
        if self.page:
            return f"{self.file}, page {self.page}"
        return f"{self.file}, line {self.line}" if self.line else self.file

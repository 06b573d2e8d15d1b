"""A word's senses, and its prediction."""

from dataclasses import astuple, dataclass, field

from polyseme.results.base import Result, Row
from polyseme.results.words import Example


@dataclass(frozen=True)
class Sense(Result):
    """One of a word's meanings. Only `senses` fills in all of the last three fields."""

    id: str
    """The word and the sense's place, such as "bank#2". It holds for as long as the model does."""
    weight: float
    """Its part of the word's vector. A word's weights add up to one."""
    words: tuple[str, ...]
    """A few words that name it."""
    share: float | None = field(compare=False)
    """Of the word's occurrences in the model's text; None where that is unknown."""
    examples: tuple[Example, ...] = field(compare=False, repr=False)
    vector: tuple[float, ...] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.id} ({self.weight:.2f}): {', '.join(self.words)}"


@dataclass(frozen=True)
class WordSenses(Result):
    word: str
    ambiguous: bool
    """Whether it has several senses."""
    ambiguity: float | None
    """From 0 to 1, and above one half just when it is ambiguous. None if too rare to judge."""
    senses: tuple[Sense, ...]
    """Heaviest first."""
    note: str
    """Why there are none."""

    def rows(self) -> list[Row]:
        """One for each sense."""
        word = {"word": self.word, "ambiguous": self.ambiguous, "ambiguity": self.ambiguity}
        return [
            {**word, "sense": one.id, "weight": one.weight, "share": one.share, "words": one.words}
            | _first_example(one)
            for one in self.senses
        ] or [{**word, "note": self.note}]

    def __str__(self) -> str:
        return verdict(self)


@dataclass(frozen=True)
class Disambiguation(Result):
    word: str
    sense: Sense
    confidence: float
    """The probability of that sense, among the word's."""
    decided: bool
    """False if the context favours no sense. The answer then leans on the senses' weights."""
    start: int
    end: int
    """`text[start:end]` is the word as it was written."""
    context: str
    """The word, and up to 30 characters on each side."""
    note: str


@dataclass(frozen=True)
class GroupedSentence(Result):
    text: str
    group: int
    """1 is the largest group."""


def _first_example(sense: Sense) -> Row:
    values = astuple(sense.examples[0]) if sense.examples else (None, None, None)
    return dict(zip(("example", "file", "line"), values, strict=True))


def verdict(word: WordSenses) -> str:
    if not word.senses:
        return word.note
    verdict = "ambiguous" if word.ambiguous else "not ambiguous"
    return "\n  ".join([f"{word.word}: {verdict} ({word.ambiguity:.2f})", *map(str, word.senses)])


@dataclass(frozen=True)
class PlantedScores(Result):
    """How well homonyms were found that were made by merging two words, their sources."""

    pairs: int
    auc: float
    """Of ambiguity, for telling the homonyms from untouched controls."""
    frequency_auc: float
    recovered: float
    """The share of the homonyms that have a sense for each of their sources."""
    controls_split: float
    """The share of the controls that have several senses."""
    occurrences: int
    accuracy: float
    """The share of the occurrences that were given a sense of the right source."""
    confidence: float
    """The mean confidence in those answers."""
    majority_accuracy: float
    """Of always naming a pair's more frequent source."""


@dataclass(frozen=True)
class SemevalScore(Result):
    """Scores are in percent: each word's, averaged by its number of instances."""

    system: str
    instances: int
    groups: float
    """For a word, on average."""
    v_measure: float
    paired_f: float
    geometric_mean: float

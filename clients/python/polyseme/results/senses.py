"""A word's senses, and its prediction."""

import math
from dataclasses import astuple, dataclass, field

from polyseme.results.base import Result, Row


@dataclass(frozen=True)
class Example(Result):
    text: str
    file: str
    line: int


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
        return _verdict(self)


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


@dataclass(frozen=True)
class Prediction(Result):
    """Two answers: whether a word needs disambiguating, and how many senses a dictionary lists."""

    word: str
    probability: float | None
    """That a dictionary would list two senses or more. Like the next three, None without labels."""
    sense_count: float | None
    """The expected number of senses."""
    sense_count_low: float | None
    sense_count_high: float | None
    """The ends of an 80% interval, both included."""
    dictionary_senses: int | None
    """The dictionary's own count; None for a word that it lacks."""
    tps: float | None
    """Topological polysemy at 50 neighbours. Like the next two, a measurement, not a reason."""
    dimension: float | None
    """Local dimension, by MLE at 100 neighbours."""
    frequency: float | None
    """In a million words: of the training text or, without counts, of the language in general."""
    search: str
    note: str
    """What is missing, and why."""
    ambiguous: bool
    ambiguity: float | None
    senses: tuple[Sense, ...]
    """These three are as in `WordSenses`, and need no dictionary."""

    def interval(self) -> str:
        """The whole numbers in the 80% interval, such as "2 to 7"; empty if there is none."""
        if self.sense_count_low is None or self.sense_count_high is None:
            return ""
        low, high = math.ceil(self.sense_count_low), math.floor(self.sense_count_high)
        return f"{low}" if low == high else f"{low} to {high}"

    def __str__(self) -> str:
        lines = [_verdict(self) if self.senses else f"{self.word}: no senses"]
        if self.probability is not None:
            listed = f"; it lists {self.dictionary_senses}" if self.dictionary_senses else ""
            lines.append(
                f"A dictionary would list about {self.sense_count:.1f} finer senses (80% interval: "
                f"{self.interval()}; several with probability {self.probability:.2f}){listed}."
            )
        return "\n".join(filter(None, [*lines, self.note]))


def _first_example(sense: Sense) -> Row:
    values = astuple(sense.examples[0]) if sense.examples else (None, None, None)
    return dict(zip(("example", "file", "line"), values, strict=True))


def _verdict(word: WordSenses | Prediction) -> str:
    if not word.senses:
        return word.note
    verdict = "ambiguous" if word.ambiguous else "not ambiguous"
    return "\n  ".join([f"{word.word}: {verdict} ({word.ambiguity:.2f})", *map(str, word.senses)])

"""What the SDK returns. Each class has the fields of the proto message of the same name."""

import math
from dataclasses import dataclass

from polyseme.errors import PolysemeError


@dataclass(frozen=True)
class Prediction:
    """How many senses a dictionary would list for a word, judged without looking it up."""

    word: str
    probability: float | None
    """That it has two senses or more. Like the next three, None for a model without labels."""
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

    def interval(self) -> str:
        """The whole numbers in the 80% interval, such as "2 to 7"; empty if there is none."""
        if self.sense_count_low is None or self.sense_count_high is None:
            return ""
        low, high = math.ceil(self.sense_count_low), math.floor(self.sense_count_high)
        return f"{low}" if low == high else f"{low} to {high}"

    def __str__(self) -> str:
        if self.probability is None:
            return f"{self.word}: no prediction. {self.note}"
        listed = (
            f"; the dictionary lists {self.dictionary_senses}" if self.dictionary_senses else ""
        )
        return (
            f"{self.word}: polysemous with probability {self.probability:.2f}, about "
            f"{self.sense_count:.1f} senses (80% interval: {self.interval()}){listed}"
        ) + (f". {self.note}" if self.note else "")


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
class Tps:
    word: str
    n: int
    tps: float
    search: str


@dataclass(frozen=True)
class Dimension:
    word: str
    estimator: str
    k: int
    dimension: float
    search: str


@dataclass(frozen=True)
class Example:
    text: str
    file: str
    line: int


@dataclass(frozen=True)
class Scores:
    """On the held-out word families. A score is None where they leave it undefined."""

    predictor: str
    words: int
    pearson_r: float | None
    auc: float | None
    calibration_error: float | None
    coverage: float | None


@dataclass(frozen=True)
class Model:
    name: str
    words: int
    dimensions: int
    language: str
    labels: str
    """What its predictor was fitted on; empty if it has none."""
    notes: tuple[str, ...]
    """What was dropped or renamed on the way in, and what the model lacks."""


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    sentences: int
    tokens: int
    words: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class File:
    id: str
    size: int


@dataclass(frozen=True)
class Job:
    """Long work. Once it is done, one of the last four fields is set."""

    id: str
    done: bool
    stage: str
    progress: float
    error: PolysemeError | None
    model: Model | None
    corpus: Corpus | None
    file: File | None


@dataclass(frozen=True)
class Failure:
    """Stands in a batch's results for a word that failed."""

    word: str
    error: PolysemeError

"""What the SDK returns. Each class has the fields of the proto message of the same name."""

import math
from dataclasses import dataclass, field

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


@dataclass(frozen=True)
class VectorScore:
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
class Evaluation:
    scores: tuple[VectorScore, ...]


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
    """Long work. Once it is done, one of the last five fields is set."""

    id: str
    done: bool
    stage: str
    progress: float
    loss: float | None
    words_per_second: float | None
    """Like `loss`, only while the job trains."""
    error: PolysemeError | None
    model: Model | None
    corpus: Corpus | None
    file: File | None
    evaluation: Evaluation | None


@dataclass(frozen=True)
class Failure:
    """Stands in a batch's results for a word, or a text, that failed."""

    word: str
    error: PolysemeError

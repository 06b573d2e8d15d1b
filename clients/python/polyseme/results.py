"""What the SDK returns. Each class has the fields of the proto message of the same name."""

import math
from dataclasses import dataclass, field

from polyseme.errors import PolysemeError


@dataclass(frozen=True)
class Example:
    text: str
    file: str
    line: int


@dataclass(frozen=True)
class Sense:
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
class WordSenses:
    word: str
    ambiguous: bool
    """Whether it has several senses."""
    ambiguity: float | None
    """From 0 to 1, and above one half just when it is ambiguous. None if too rare to judge."""
    senses: tuple[Sense, ...]
    """Heaviest first."""
    note: str
    """Why there are none."""

    def __str__(self) -> str:
        return _verdict(self)


@dataclass(frozen=True)
class Disambiguation:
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
class GroupedSentence:
    text: str
    group: int
    """1 is the largest group."""


@dataclass(frozen=True)
class Prediction:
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


def _verdict(word: WordSenses | Prediction) -> str:
    if not word.senses:
        return word.note
    verdict = "ambiguous" if word.ambiguous else "not ambiguous"
    return "\n  ".join([f"{word.word}: {verdict} ({word.ambiguity:.2f})", *map(str, word.senses)])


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
class PlantedScores:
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
class SemevalScore:
    """Scores are in percent: each word's, averaged by its number of instances."""

    system: str
    instances: int
    groups: float
    """For a word, on average."""
    v_measure: float
    paired_f: float
    geometric_mean: float


@dataclass(frozen=True)
class Evaluation:
    scores: tuple[VectorScore, ...]
    planted: PlantedScores | None
    semeval: tuple[SemevalScore, ...]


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

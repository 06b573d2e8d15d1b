"""How well vectors, senses and predictors do."""

from dataclasses import dataclass

from polyseme.results.base import Result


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


@dataclass(frozen=True)
class Evaluation(Result):
    scores: tuple[VectorScore, ...]
    planted: PlantedScores | None
    semeval: tuple[SemevalScore, ...]


@dataclass(frozen=True)
class Scores(Result):
    """On the held-out word families. A score is None where they leave it undefined."""

    predictor: str
    words: int
    pearson_r: float | None
    auc: float | None
    calibration_error: float | None
    coverage: float | None

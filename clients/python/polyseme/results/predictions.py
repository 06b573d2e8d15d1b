"""Predictions."""

import math
from dataclasses import dataclass

from polyseme.results.base import Result
from polyseme.results.senses import Sense, WordSenses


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
        senses = WordSenses(self.word, self.ambiguous, self.ambiguity, self.senses, note="")
        lines = [str(senses) or f"{self.word}: no senses"]
        if self.probability is not None:
            listed = f"; it lists {self.dictionary_senses}" if self.dictionary_senses else ""
            lines.append(
                f"A dictionary would list about {self.sense_count:.1f} finer senses (80% interval: "
                f"{self.interval()}; several with probability {self.probability:.2f}){listed}."
            )
        return "\n".join(filter(None, [*lines, self.note]))


@dataclass(frozen=True)
class Scores(Result):
    """On the held-out word families. A score is None where they leave it undefined."""

    predictor: str
    words: int
    pearson_r: float | None
    auc: float | None
    calibration_error: float | None
    coverage: float | None

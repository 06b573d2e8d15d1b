"""Predictions of a word's polysemy, and the scores of the predictor that makes them."""

import math
from dataclasses import dataclass

from polyseme.results.base import Result
from polyseme.results.senses import Sense, WordSenses


@dataclass(frozen=True)
class Prediction(Result):
    """Whether a word needs disambiguating, and how many senses a dictionary would list for it.

    `ambiguous`, `ambiguity` and `senses` answer the first question, and are looked up in the
    inventory. The fields from `probability` to `sense_count_high` answer the second. They are
    predicted from the word's vector, and are None if there is no vector or no predictor. `tps`,
    `dimension` and `frequency` are measurements, not reasons, and are None where undefined.

    Attributes:
        word: The word, as the model spells it.
        probability: The probability that a dictionary would list two senses or more.
        sense_count: The expected number of senses in a dictionary.
        sense_count_low: The lower end of an 80% interval for that number, which includes its ends.
        sense_count_high: The upper end of that interval.
        dictionary_senses: The dictionary's own count, or None for a word that it lacks.
        tps: The topological polysemy at 50 neighbours.
        dimension: The local intrinsic dimension, by MLE at 100 neighbours.
        frequency: The word's occurrences in a million words of the training text or, if the model
            has no counts, of its language in general.
        search: The search that found the neighbours, "exact" or "scann".
        note: What is missing or doubtful, and why.
        ambiguous: Whether the model has several main senses of the word.
        ambiguity: A score from 0 to 1, which is above one half just when the word is ambiguous. It
            is None for a word that is too rare to judge.
        senses: The main senses, heaviest first, without their shares, examples and vectors.
    """

    word: str
    probability: float | None
    sense_count: float | None
    sense_count_low: float | None
    sense_count_high: float | None
    dictionary_senses: int | None
    tps: float | None
    dimension: float | None
    frequency: float | None
    search: str
    note: str
    ambiguous: bool
    ambiguity: float | None
    senses: tuple[Sense, ...]

    def interval(self) -> str:
        """Return the whole numbers in the 80% interval as text, such as "2 to 7", or "" if none."""
        if self.sense_count_low is None or self.sense_count_high is None:
            return ""
        low, high = math.ceil(self.sense_count_low), math.floor(self.sense_count_high)
        return f"{low}" if low == high else f"{low} to {high}"

    def __str__(self) -> str:
        """Show the verdict, the senses, the predicted count and the note, a line for each."""
        senses = WordSenses(self.word, self.ambiguous, self.ambiguity, self.senses, note="")
        lines = [str(senses) or f"{self.word}: no senses"]
        if self.probability is not None:
            listed = f"; it lists {self.dictionary_senses}" if self.dictionary_senses else ""
            lines.append(
                f"Predicted from its vector alone: a dictionary would list about "
                f"{self.sense_count:.1f} finer senses (80% interval: {self.interval()}; several "
                f"with probability {self.probability:.2f}){listed}."
            )
        return "\n".join(filter(None, [*lines, self.note]))


@dataclass(frozen=True)
class Scores(Result):
    """How well a predictor of sense counts, or a baseline, does on the held-out word families.

    A score is None where those words leave it undefined.

    Attributes:
        predictor: The name of the predictor or the baseline.
        words: How many held-out words were scored.
        pearson_r: The correlation between the expected and the dictionary's number of senses.
        auc: The area under the ROC curve, for telling polysemous words from the rest.
        calibration_error: The probability's expected calibration error, over ten equal-width bins.
        coverage: The share of the dictionary's counts that lie in their 80% intervals.
    """

    predictor: str
    words: int
    pearson_r: float | None
    auc: float | None
    calibration_error: float | None
    coverage: float | None

"""Scoring a model on a file of analogies or rated pairs, with the share that it could attempt."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from polyseme_services.index.evaluation.analogies import best_answers
from polyseme_services.index.evaluation.questions import Analogy, EvaluationSet, Pair
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress
from polyseme_services.text.spelling import folded
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import cosine

Score = dict[str, Any]
"""The fields of a `VectorScore`."""

_ALL_SECTIONS = "all"
_SYNTACTIC_PREFIX = "gram"  # How SSWR's syntactic sections start.


def score_vectors(
    model: Model, questions: EvaluationSet, top: int, progress: Progress
) -> list[Score]:
    """Score a model on one file, by accuracy for analogies or by Spearman's ρ for rated pairs.

    Only the model's first `top` words take part, and case is ignored.

    Returns:
        The fields of a `VectorScore` for each section of the file, and last for the whole of it.
    """
    first: dict[str, int] = {}
    first_rows = np.array([first.setdefault(folded(w), i) for i, w in enumerate(model.words[:top])])
    row_of = cache(lambda word: first.get(folded(word), -1))
    items: Sequence[Analogy | Pair] = questions.analogies or questions.pairs
    rows = np.array([list(map(row_of, item.words)) for item in items])
    known = rows.min(axis=1) >= 0
    if questions.analogies:
        scores = _accuracies(model, questions.analogies, rows, known, first_rows, progress)
    else:
        scores = _correlation(model, questions.pairs, rows, known)
    return [{"file": questions.name, **score} for score in scores]


def _accuracies(
    model: Model,
    analogies: list[Analogy],
    rows: Ints,
    known: Mask,
    first_rows: Ints,
    progress: Progress,
) -> Iterator[Score]:
    """Yield the accuracy on each section of the analogies, and then on all of them.

    Sections named as in SSWR are also summed up as semantic and syntactic. `score` and `baseline`
    (the word nearest to c) are over the attempted questions, and `score_on_all` counts the others
    as wrong.

    Args:
        model: The model to score.
        analogies: The questions.
        rows: The rows of a, b, c and the right answer, shape (questions, 4).
        known: Whether the model has all four words of each question, shape (questions,).
        first_rows: For each candidate answer, the first row with the same word in any case.
        progress: Is told how far the search for answers has come.
    """
    right, guessed = np.zeros((2, len(rows)), bool)
    answers, guesses = best_answers(model.vectors, rows[known, :3], first_rows, progress)
    right[known], guessed[known] = answers == rows[known, 3], guesses == rows[known, 3]

    sections = np.array([analogy.section for analogy in analogies])
    parts = {name: sections == name for name in dict.fromkeys(sections.tolist()) if name}
    if (syntactic := np.char.startswith(sections, _SYNTACTIC_PREFIX)).any() and not syntactic.all():
        parts |= {"semantic": ~syntactic, "syntactic": syntactic}
    for name, part in [*parts.items(), (_ALL_SECTIONS, np.ones(len(rows), bool))]:
        attempted = part & known
        yield {
            **_coverage(name, "accuracy", known[part]),
            "score": right[attempted].mean() if attempted.any() else None,
            "baseline": guessed[attempted].mean() if attempted.any() else None,
            "score_on_all": right[part].mean(),
        }


def _correlation(model: Model, pairs: list[Pair], rows: Ints, known: Mask) -> Iterator[Score]:
    """Yield one score: Spearman's ρ between the pairs' ratings and their cosine similarities.

    `rows` holds the two words' rows, shape (pairs, 2), and `known` marks the pairs of which the
    model has both. `score` is over those, and `score_on_all` gives the others a similarity of 0.
    """
    ratings, similarities = np.array([pair.rating for pair in pairs]), np.zeros(len(pairs))
    similarities[known] = cosine(model.vectors, rows[known, 0], rows[known, 1])

    def spearman(part: Mask) -> float | None:
        """Return ρ over the marked pairs, or None if their ratings or cosines are all equal."""
        varied = len(set(ratings[part])) > 1 and len(set(similarities[part])) > 1
        return float(spearmanr(ratings[part], similarities[part]).statistic) if varied else None

    yield {
        **_coverage(_ALL_SECTIONS, "spearman", known),
        "score": spearman(known),
        "baseline": 0,
        "score_on_all": spearman(np.ones_like(known)),
    }


def _coverage(section: str, measure: str, known: Mask) -> Score:
    """Return the fields that name a score, and give its items and the share that is `known`."""
    return {"section": section, "measure": measure, "items": len(known), "coverage": known.mean()}

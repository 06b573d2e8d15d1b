"""A model's scores on a file of questions, beside the share of them that it could attempt."""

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

_WHOLE = "all"
_SYNTACTIC = "gram"  # How SSWR's syntactic sections start.


def score_vectors(
    model: Model, questions: EvaluationSet, top: int, progress: Progress
) -> list[Score]:
    """Over the model's first `top` words, whatever their case."""
    first: dict[str, int] = {}
    spellings = np.array([first.setdefault(folded(w), i) for i, w in enumerate(model.words[:top])])
    row_of = cache(lambda word: first.get(folded(word), -1))
    items: Sequence[Analogy | Pair] = questions.analogies or questions.pairs
    rows = np.array([list(map(row_of, item.words)) for item in items])
    known = rows.min(axis=1) >= 0
    if questions.analogies:
        scores = _accuracies(model, questions.analogies, rows, known, spellings, progress)
    else:
        scores = _correlation(model, questions.pairs, rows, known)
    return [{"file": questions.name, **score} for score in scores]


def _accuracies(
    model: Model,
    analogies: list[Analogy],
    rows: Ints,
    known: Mask,
    spellings: Ints,
    progress: Progress,
) -> Iterator[Score]:
    right, guessed = np.zeros((2, len(rows)), bool)
    answers, guesses = best_answers(model.vectors, rows[known, :3], spellings, progress)
    right[known], guessed[known] = answers == rows[known, 3], guesses == rows[known, 3]

    sections = np.array([analogy.section for analogy in analogies])
    parts = {name: sections == name for name in dict.fromkeys(sections.tolist()) if name}
    if (syntactic := np.char.startswith(sections, _SYNTACTIC)).any() and not syntactic.all():
        parts |= {"semantic": ~syntactic, "syntactic": syntactic}
    for name, part in [*parts.items(), (_WHOLE, np.ones(len(rows), bool))]:
        attempted = part & known
        yield {
            **_coverage(name, "accuracy", known[part]),
            "score": right[attempted].mean() if attempted.any() else None,
            "baseline": guessed[attempted].mean() if attempted.any() else None,
            "score_on_all": right[part].mean(),
        }


def _correlation(model: Model, pairs: list[Pair], rows: Ints, known: Mask) -> Iterator[Score]:
    ratings, similarities = np.array([pair.rating for pair in pairs]), np.zeros(len(pairs))
    similarities[known] = cosine(model.vectors, rows[known, 0], rows[known, 1])

    def spearman(part: Mask) -> float | None:
        varied = len(set(ratings[part])) > 1 and len(set(similarities[part])) > 1
        return float(spearmanr(ratings[part], similarities[part]).statistic) if varied else None

    yield {
        **_coverage(_WHOLE, "spearman", known),
        "score": spearman(known),
        "baseline": 0,
        "score_on_all": spearman(np.ones_like(known)),
    }


def _coverage(section: str, measure: str, known: Mask) -> Score:
    return {"section": section, "measure": measure, "items": len(known), "coverage": known.mean()}

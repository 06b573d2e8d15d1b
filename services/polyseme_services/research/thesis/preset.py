"""Fitting, storing and applying the thesis's predictor, which `preset="thesis"` selects."""

from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import MissingDataError
from polyseme_services.geometry.words import WordSpace
from polyseme_services.polysemy.counts.folds import TEST_FOLD
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.polysemy.counts.labels import Labels, labels_for, require_enough
from polyseme_services.polysemy.counts.predictor import ANSWER_FIELDS
from polyseme_services.polysemy.counts.scores import score_predictions
from polyseme_services.research.thesis.feature_cache import FeatureCache
from polyseme_services.research.thesis.features import feature_set
from polyseme_services.research.thesis.linear import LinearModels
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.manifest import read_manifest, write_manifest
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.topology.measurements import as_table
from polyseme_services.vectors.frequency import Frequencies

_SEED = 0
_NOTE = "The count and the probability are the thesis preset's, which is weaker than the default."


def write_preset(folder: Path, cache: FeatureCache, table: LabelTable | None, sample: int) -> str:
    """Fit the thesis's linear models on its 194 features, and write them into a new `folder`.

    They are scored on the held-out fold, beside baselines on frequency alone and on no features.

    Args:
        cache: Measures the features of the model's words.
        table: The user's numbers of senses, or None to take WordNet's.
        sample: The number of labelled words to use, or 0 for all.

    Returns:
        A note for the user on how many words and features the fit used.
    """
    model, source = cache.words.model, table.name if table else wordnet.NAME
    labels, _ = labels_for(model, table)
    rows = nested_sample(np.flatnonzero(labels.senses), sample)
    senses, folds = labels.senses[rows], labels.folds[rows]
    require_enough(Labels(senses, folds), source, model.name)
    columns, test = cache.feature_columns("thesis", rows), folds == TEST_FOLD
    cache.progress("fitting", 0)

    def fit_and_score(name: str, features: Floats) -> tuple[LinearModels, dict[str, Any]]:
        """Fit on the training words' `features`, and return the models and their test scores.

        The scores are the fields of a `Scores` message, with `name` as its predictor.
        """
        models = LinearModels.fit(features[~test], senses[~test], folds[~test])
        scores = score_predictions(models.predict(features[test]), senses[test])
        return models, {"predictor": name, **scores}

    models, scores = fit_and_score("thesis preset", as_table(columns))
    _, frequency_scores = fit_and_score("frequency alone", Frequencies(model).both_logs[rows])
    _, constant_scores = fit_and_score("constant", np.zeros((len(rows), 1)))
    folder.mkdir()
    np.savez(folder / "models.npz", **vars(models))
    write_manifest(
        folder,
        labels=source,
        words=len(rows),
        seed=_SEED,
        search=cache.words.search,
        scores=[scores, frequency_scores, constant_scores],
        features=list(columns),
    )
    lasso, logistic = (models.weights != 0).sum(axis=0)
    return (
        f"The thesis preset was fitted on {(~test).sum():,} words, and scored on {test.sum():,}. "
        f"The count uses {lasso} features, and the probability {logistic}."
    ) + ("" if lasso and logistic else " With none, it is a constant: take a larger sample.")


def nested_sample(rows: Ints, size: int) -> Ints:
    """Draw `size` of the `rows` at random with a fixed seed, or shuffle them all if `size` is 0.

    A larger sample holds every smaller one, so their cached features need no measuring again.
    """
    return np.random.default_rng(_SEED).permutation(rows)[: size or None]


def preset_scores(folder: Path, model: str) -> list[dict[str, Any]]:
    """Read the held-out scores of the thesis preset in `folder`, and those of its baselines.

    If it has not been fitted, the `MissingDataError` names the `model`.
    """
    _require_fitted(folder, model)
    return list(read_manifest(folder)["scores"])


def preset_predictions(folder: Path, words: WordSpace, rows: Ints) -> list[dict[str, Any]]:
    """Measure the words in `rows`, and predict their senses by the thesis preset in `folder`.

    Returns:
        For each word, the `Prediction` fields that the preset decides: the probability, the count,
        the ends of its interval, and a note.
    """
    _require_fitted(folder, words.name)
    with np.load(folder / "models.npz") as stored:
        models = LinearModels(**stored)
    columns = feature_set("thesis", lambda group: group.measure(words, rows))
    table = np.column_stack([columns[name] for name in read_manifest(folder)["features"]])
    return [
        dict(zip(ANSWER_FIELDS[:4], answer, strict=True), note=_NOTE)
        for answer in models.predict(table).round(4).tolist()
    ]


def _require_fitted(folder: Path, model: str) -> None:
    """Raise `MissingDataError`, with the command to run, if a preset's `folder` is missing."""
    if not folder.exists():
        command = f"polyseme fit --model {model} --preset thesis"
        raise MissingDataError(f"The thesis preset has not been fitted. Run: {command}")

"""The thesis's predictor, fitted on a sample of words, stored and asked."""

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
from polyseme_services.vectors.frequency import Frequencies

_SEED = 0
_NOTE = "The count and the probability are the thesis preset's, which is weaker than the default."


def write_preset(folder: Path, kept: FeatureCache, table: LabelTable | None, sample: int) -> str:
    """Fit on `sample` labelled words, or with 0 on all. Returns a line on how it went."""
    model, source = kept.words.model, table.name if table else wordnet.NAME
    labels, _ = labels_for(model, table)
    rows = nested_sample(np.flatnonzero(labels.senses), sample)
    senses, folds = labels.senses[rows], labels.folds[rows]
    require_enough(Labels(senses, folds), source, model.name)
    columns, test = kept.set_columns("thesis", rows), folds == TEST_FOLD
    kept.progress("fitting", 0)

    def fitted(name: str, features: Floats) -> tuple[LinearModels, dict[str, Any]]:
        models = LinearModels.fit(features[~test], senses[~test], folds[~test])
        return models, {
            "predictor": name,
            **score_predictions(models.predict(features[test]), senses[test]),
        }

    models, scores = fitted("thesis preset", np.column_stack(list(columns.values())))
    baselines = [
        fitted("frequency alone", Frequencies(model).both_logs[rows])[1],
        fitted("constant", np.zeros((len(rows), 1)))[1],
    ]
    folder.mkdir()
    np.savez(folder / "models.npz", **vars(models))
    write_manifest(
        folder,
        labels=source,
        words=len(rows),
        seed=_SEED,
        search=kept.words.search,
        scores=[scores, *baselines],
        features=list(columns),
    )
    lasso, logistic = (models.weights != 0).sum(axis=0)
    return (
        f"The thesis preset was fitted on {(~test).sum():,} words, and scored on {test.sum():,}. "
        f"The count uses {lasso} features, and the probability {logistic}."
    ) + ("" if lasso and logistic else " With none, it is a constant: take a larger sample.")


def nested_sample(rows: Ints, size: int) -> Ints:
    """A larger sample holds every smaller one, so their features need no measuring again."""
    return np.random.default_rng(_SEED).permutation(rows)[: size or None]


def preset_scores(folder: Path, model: str) -> list[dict[str, Any]]:
    _require(folder, model)
    return list(read_manifest(folder)["scores"])


def preset_predictions(folder: Path, words: WordSpace, rows: Ints) -> list[dict[str, Any]]:
    """The fields of each word's `Prediction` that the preset decides."""
    _require(folder, words.name)
    with np.load(folder / "models.npz") as stored:
        models = LinearModels(**stored)
    columns = feature_set("thesis", lambda group: group.measure(words, rows))
    table = np.column_stack([columns[name] for name in read_manifest(folder)["features"]])
    return [
        dict(zip(ANSWER_FIELDS[:4], answer, strict=True), note=_NOTE)
        for answer in models.predict(table).round(4).tolist()
    ]


def _require(folder: Path, model: str) -> None:
    if not folder.exists():
        raise MissingDataError(
            f"The thesis preset has not been fitted. Run: polyseme fit --model {model} "
            "--preset thesis"
        )

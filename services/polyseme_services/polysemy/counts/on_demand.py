"""Computes the answers that a predictor has not stored."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from polyseme.errors import MissingDataError
from polyseme_services.polysemy.counts import crossfit
from polyseme_services.polysemy.counts.features import FeatureExtractor
from polyseme_services.polysemy.counts.folds import FOLDS
from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.topology.measurements import DIMENSION_COLUMN, TPS_COLUMN, measure_words
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model


def answer_table(
    predictions: Floats, feature: Callable[[str], Floats], frequency: Floats
) -> Floats:
    """One column for each of `predictor.ANSWER_FIELDS`."""
    return np.column_stack(
        [predictions, feature(TPS_COLUMN), feature(DIMENSION_COLUMN), frequency]
    ).astype(np.float32)


class Measurer:
    """For a model without a predictor: the measurements alone."""

    def __init__(self, model: Model) -> None:
        self._model, self._frequencies = model, Frequencies(model)

    def answers(self, rows: Ints) -> Floats:
        columns, _ = measure_words(self._model, rows)
        unknown = np.full((len(rows), 4), np.nan)
        return answer_table(unknown, columns.__getitem__, self._frequencies.per_million[rows])


class OnDemandPredictor:
    def __init__(self, model: Model, folder: Path) -> None:
        manifest = read_manifest(folder)
        self._frequencies, self._fitted_on = Frequencies(model), manifest["features"]
        self._features = FeatureExtractor(
            model, self._frequencies, manifest["rules"], partial(measure_words, model)
        )
        self._fits = [crossfit.FoldModel.load(folder, fold) for fold in range(FOLDS)]
        self._labels = Labels.load(folder)

    def answers(self, rows: Ints) -> Floats:
        sample = self._features.extract(rows)
        if sample.names != self._fitted_on:
            raise MissingDataError("The predictor was fitted on other features. Fit it again.")
        predictions = crossfit.predict(self._fits, sample, rows, self._labels)
        return answer_table(predictions, sample.column, self._frequencies.per_million[rows])

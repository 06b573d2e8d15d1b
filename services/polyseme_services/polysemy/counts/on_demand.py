"""Computing the answers that a predictor has not stored."""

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
    """Put n words' predictions and measurements in the columns of `predictor.ANSWER_FIELDS`.

    Args:
        predictions: The probability of several senses, their expected number, and the two ends of
            its interval, shape (n, 4).
        feature: Gives the words' values of a feature by its name, here TPS and dimension.
        frequency: Each word's occurrences per million words, shape (n,).

    Returns:
        The answers in single precision, shape (n, 7).
    """
    return np.column_stack(
        [predictions, feature(TPS_COLUMN), feature(DIMENSION_COLUMN), frequency]
    ).astype(np.float32)


def measurements_alone(model: Model, rows: Ints) -> Floats:
    """Measure TPS, dimension and frequency for the words in `rows` of a model with no predictor.

    The result is an `answer_table`, shape (n, 7), whose four predicted columns are NaN.
    """
    columns, _ = measure_words(model, rows)
    frequency = model.derived(Frequencies, model).per_million[rows]
    return answer_table(np.full((len(rows), 4), np.nan), columns.__getitem__, frequency)


class OnDemandPredictor:
    """Runs a predictor's saved models on words whose answers are not stored."""

    def __init__(self, model: Model, folder: Path) -> None:
        """Load every fold's model, the labels and the suffix rules from a predictor's `folder`."""
        manifest = read_manifest(folder)
        self._frequencies, self._fitted_on = Frequencies(model), manifest["features"]
        measure = partial(measure_words, model)
        self._extractor = FeatureExtractor(model, self._frequencies, manifest["rules"], measure)
        self._fits = [crossfit.FoldModel.load(folder, fold) for fold in range(FOLDS)]
        self._labels = Labels.load(folder)

    def answers(self, rows: Ints) -> Floats:
        """Measure the words in `rows`, and return their `answer_table`, shape (n, 7).

        The trees read features by position, so this raises `MissingDataError` if the features'
        names differ from those that the predictor was fitted on.
        """
        features = self._extractor.extract(rows)
        if features.names != self._fitted_on:
            raise MissingDataError("The predictor was fitted on other features. Fit it again.")
        predictions = crossfit.predict(self._fits, features, rows, self._labels)
        return answer_table(predictions, features.column, self._frequencies.per_million[rows])

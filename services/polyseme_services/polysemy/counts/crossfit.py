"""Cross-fitting: each fold of word families is predicted by a model that saw none of its labels."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np

from polyseme_services.polysemy.counts.boosting import BoostedTrees
from polyseme_services.polysemy.counts.folds import FOLDS
from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.polysemy.counts.stacking import FoldRidges, Scaling, stacked_features
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class FoldModel:
    """The ridge regressions and boosted trees that predict one fold, fitted on the other folds."""

    fold: int
    scaling: Scaling
    weights: Floats
    trees: BoostedTrees

    def predict(self, features: WordFeatures, labels: Labels) -> Floats:
        """Predict the number of senses of n words of this model's fold.

        `labels` supplies the counts of their neighbours in other folds. The result has shape
        (n, 4): the probability of several senses, their expected number, and the ends of its
        interval.
        """
        table = stacked_features(features, self.scaling, self.weights, labels, {self.fold})
        return self.trees.predict(table)

    def save(self, folder: Path) -> None:
        """Write the ridge's arrays and the trees into `folder`, as two files named for the fold."""
        np.savez(folder / f"ridge-{self.fold}.npz", weights=self.weights, **vars(self.scaling))
        boosters = (self.trees.polysemous, self.trees.further_senses)
        texts = [booster.model_to_string() for booster in boosters]
        trees = json.dumps({"boosters": texts, "shape": self.trees.shape}).encode()
        (folder / f"trees-{self.fold}.json.xz").write_bytes(lzma.compress(trees, preset=1))

    @classmethod
    def load(cls, folder: Path, fold: int) -> "FoldModel":
        """Read the model of one fold that `save` wrote into `folder`."""
        stored = json.loads(lzma.decompress((folder / f"trees-{fold}.json.xz").read_bytes()))
        polysemous, further = (lightgbm.Booster(model_str=text) for text in stored["boosters"])
        trees = BoostedTrees(polysemous, further, stored["shape"])
        with np.load(folder / f"ridge-{fold}.npz") as ridge:
            return cls(fold, Scaling(ridge["mean"], ridge["spread"]), ridge["weights"], trees)


class CrossFitter:
    """Fits a `FoldModel` for any fold, and shares the ridge regressions' work between the folds."""

    def __init__(self, features: WordFeatures, rows: Ints, labels: Labels) -> None:
        """Split the labelled words by fold, and prepare the ridge regressions on them.

        `features` describes the model's words in `rows`, and `labels` covers all the model's words.
        Words without a label only help to standardise the features.
        """
        senses, folds = labels.senses[rows], labels.folds[rows]
        self._features, self._labels = features, labels
        self._masks = [(senses > 0) & (folds == fold) for fold in range(FOLDS)]
        self._senses = [senses[mask] for mask in self._masks]
        self._scaling = Scaling.of(features.table)
        by_fold = zip(map(features.take, self._masks), self._senses, strict=True)
        self._ridges = FoldRidges(by_fold, self._scaling)

    def fit(self, fold: int) -> FoldModel:
        """Fit the model that predicts `fold`, without using any of that fold's labels.

        Of the other folds, one decides when the trees stop, and the rest train them.
        """

        def table_of(other: int) -> Floats:
            """Return the stacked features of the labelled words of the training fold `other`.

            The labels of both that fold and the predicted one are hidden from them.
            """
            hidden, features = frozenset({fold, other}), self._features.take(self._masks[other])
            weights = self._ridges.weights(hidden)
            return stacked_features(features, self._scaling, weights, self._labels, hidden)

        others = [other for other in range(FOLDS) if other != fold]
        senses = [self._senses[other] for other in others]
        validation = np.repeat(others, list(map(len, senses))) == validation_fold(fold)
        table = np.vstack(list(map(table_of, others)))
        trees = BoostedTrees.fit(table, np.concatenate(senses), validation)
        return FoldModel(fold, self._scaling, self._ridges.weights(frozenset({fold})), trees)


def validation_fold(fold: int) -> int:
    """Return the fold that decides when to stop adding trees to the model that predicts `fold`."""
    return (fold + 1) % FOLDS


def predict(fits: list[FoldModel], features: WordFeatures, rows: Ints, labels: Labels) -> Floats:
    """Predict each word in `rows`, which `features` describes, by the model of its own fold.

    Returns:
        The probability of several senses, their expected number, and the ends of its interval,
        shape (n, 4). The row of a word whose fold has no model in `fits` is left uninitialised.
    """
    predictions = np.empty((len(rows), 4))
    for fit in fits:
        if (own := labels.folds[rows] == fit.fold).any():
            predictions[own] = fit.predict(features.take(own), labels)
    return predictions

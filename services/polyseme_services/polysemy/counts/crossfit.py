"""One fit for each fold of word families, which predicts that fold and sees none of its labels."""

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
    fold: int
    scaling: Scaling
    weights: Floats
    trees: BoostedTrees

    def predict(self, sample: WordFeatures, labels: Labels) -> Floats:
        return self.trees.predict(
            stacked_features(sample, self.scaling, self.weights, labels, {self.fold})
        )

    def save(self, folder: Path) -> None:
        np.savez(folder / f"ridge-{self.fold}.npz", weights=self.weights, **vars(self.scaling))
        boosters = (self.trees.polysemous, self.trees.further_senses)
        trees = {
            "boosters": [booster.model_to_string() for booster in boosters],
            "shape": self.trees.shape,
        }
        (folder / f"trees-{self.fold}.json.xz").write_bytes(
            lzma.compress(json.dumps(trees).encode(), preset=1)
        )

    @classmethod
    def load(cls, folder: Path, fold: int) -> "FoldModel":
        trees = json.loads(lzma.decompress((folder / f"trees-{fold}.json.xz").read_bytes()))
        polysemous, further = (lightgbm.Booster(model_str=text) for text in trees["boosters"])
        with np.load(folder / f"ridge-{fold}.npz") as ridge:
            scaling = Scaling(ridge["mean"], ridge["spread"])
            return cls(
                fold, scaling, ridge["weights"], BoostedTrees(polysemous, further, trees["shape"])
            )


class CrossFitter:
    def __init__(self, sample: WordFeatures, rows: Ints, labels: Labels) -> None:
        """`sample` describes the model's `rows`. It learns from those that have a label."""
        senses, folds = labels.senses[rows], labels.folds[rows]
        self._sample, self._labels = sample, labels
        self._masks = [(senses > 0) & (folds == fold) for fold in range(FOLDS)]
        self._senses = [senses[mask] for mask in self._masks]
        self._scaling = Scaling.of(sample.table)
        self._ridges = FoldRidges(
            zip(map(sample.take, self._masks), self._senses, strict=True), self._scaling
        )

    def fit(self, fold: int) -> FoldModel:
        def table(other: int) -> Floats:
            hidden, sample = frozenset({fold, other}), self._sample.take(self._masks[other])
            return stacked_features(
                sample, self._scaling, self._ridges.weights(hidden), self._labels, hidden
            )

        others = [other for other in range(FOLDS) if other != fold]
        senses = [self._senses[other] for other in others]
        validation = np.repeat(others, list(map(len, senses))) == validation_fold(fold)
        trees = BoostedTrees.fit(
            np.vstack(list(map(table, others))), np.concatenate(senses), validation
        )
        return FoldModel(fold, self._scaling, self._ridges.weights(frozenset({fold})), trees)


def validation_fold(fold: int) -> int:
    return (fold + 1) % FOLDS


def predict(fits: list[FoldModel], sample: WordFeatures, rows: Ints, labels: Labels) -> Floats:
    """Each word by the fit of its own fold. The columns are those of `Trees.predict`."""
    predictions = np.empty((len(rows), 4))
    for fit in fits:
        if (own := labels.folds[rows] == fit.fold).any():
            predictions[own] = fit.predict(sample.take(own), labels)
    return predictions

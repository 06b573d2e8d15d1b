"""What a study is made from: models, and other people's data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from polyseme.errors import MissingDataError, quoted
from polyseme_services.catalogue.descriptions import PREDICTOR
from polyseme_services.clustering.selection import find_rows
from polyseme_services.polysemy.counts.folds import TEST_FOLD
from polyseme_services.polysemy.counts.labels import Labels, labels_for
from polyseme_services.research.study.data import Data
from polyseme_services.research.study.report import Blocks, MissingInput
from polyseme_services.research.thesis.feature_cache import FeatureCache
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.dictionary.families import families
from polyseme_services.topology.measurements import Columns
from polyseme_services.vectors.frequency import Frequencies


class StudiedModel:
    """A model, and what several sections measure of it."""

    def __init__(self, cache: FeatureCache) -> None:
        self.cache, self.model, self.name = cache, cache.words.model, cache.words.name
        self.frequencies = Frequencies(self.model)
        folder = self.model.folder / PREDICTOR
        self.predictor = read_manifest(folder) if folder.exists() else None
        self.dictionary = self.predictor["labels"] if self.predictor else wordnet.NAME

    @cached_property
    def labels(self) -> Labels:
        """Its predictor's, or else WordNet's. Raises `MissingDataError` if there are none."""
        if not self.predictor:
            return labels_for(self.model, None)[0]
        return Labels.load(self.model.folder / PREDICTOR)

    @cached_property
    def rows(self) -> Ints:
        """Of the labelled words. The properties below are in their order."""
        return np.flatnonzero(self.labels.senses)

    @property
    def senses(self) -> Ints:
        return self.labels.senses[self.rows]

    @property
    def folds(self) -> Ints:
        return self.labels.folds[self.rows]

    @property
    def held_out(self) -> Mask:
        return self.folds == TEST_FOLD

    @cached_property
    def families(self) -> np.ndarray:
        return np.array(families(self.model.words, self.model.manifest["language"]))[self.rows]

    @cached_property
    def features(self) -> Columns:
        """The 125 of TPS and dimension."""
        return self.cache.set_columns("cheap", self.rows)

    def find(self, words: Sequence[str]) -> Ints:
        """Each word's row, or -1."""
        return find_rows(self.model, words)

    def measure(self, rows: Ints) -> Columns:
        """The 125 features of any rows, and NaN for row -1."""
        distinct, places = np.unique(np.append(rows, -1), return_inverse=True)
        found = self.cache.set_columns("cheap", distinct[1:])
        return {name: np.append(np.nan, column)[places[:-1]] for name, column in found.items()}


@dataclass(frozen=True)
class StudyContext:
    models: list[StudiedModel]
    data: Data
    sample: int
    """How many words get all of the thesis's settings of GAD."""
    scratch: Path
    compute: Compute
    progress: Progress

    def for_each_model(self, part: Callable[[StudiedModel], Blocks]) -> Blocks:
        for studied in self.models:
            try:
                yield from part(studied)
            except MissingDataError as lack:
                yield MissingInput(f"Model {quoted(studied.name)}: {lack}")

"""What every section of a study works from: its models, its outside data and its resources."""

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
    """A model in a study, with the labels and features that several sections share.

    Attributes:
        cache: Measures the thesis's features of its words.
        predictor: The manifest of its predictor, or None if it has none.
        dictionary: The name of the dictionary or the table that its labels come from.
    """

    def __init__(self, cache: FeatureCache) -> None:
        """Take the model from its feature `cache`, and read its predictor's manifest if any."""
        self.cache, self.model, self.name = cache, cache.words.model, cache.words.name
        self.frequencies = Frequencies(self.model)
        folder = self.model.folder / PREDICTOR
        self.predictor = read_manifest(folder) if folder.exists() else None
        self.dictionary = self.predictor["labels"] if self.predictor else wordnet.NAME

    @cached_property
    def labels(self) -> Labels:
        """The numbers of senses and the folds of all the words: its predictor's, or WordNet's.

        This raises `MissingDataError` if the model has no predictor and WordNet cannot label it.
        """
        if not self.predictor:
            return labels_for(self.model, None)[0]
        return Labels.load(self.model.folder / PREDICTOR)

    @cached_property
    def rows(self) -> Ints:
        """The model's rows of the words that have a label, in ascending order.

        `senses`, `folds`, `held_out`, `families` and `features` have an entry for each of these.
        """
        return np.flatnonzero(self.labels.senses)

    @property
    def senses(self) -> Ints:
        """The dictionary's number of senses of each labelled word."""
        return self.labels.senses[self.rows]

    @property
    def folds(self) -> Ints:
        """The fold of cross-validation of each labelled word."""
        return self.labels.folds[self.rows]

    @property
    def held_out(self) -> Mask:
        """Whether each labelled word is in the fold that is kept for final scores."""
        return self.folds == TEST_FOLD

    @cached_property
    def families(self) -> np.ndarray:
        """The name of each labelled word's family, which "bank" and "banks" share."""
        return np.array(families(self.model.words, self.model.manifest["language"]))[self.rows]

    @cached_property
    def features(self) -> Columns:
        """The thesis's 125 features of TPS and dimension by name, for each labelled word."""
        return self.cache.feature_columns("cheap", self.rows)

    def find_rows(self, words: Sequence[str]) -> Ints:
        """Return each word's row in the model, with −1 for a word that the model lacks."""
        return find_rows(self.model, words)

    def features_of(self, rows: Ints) -> Columns:
        """Return the 125 features of TPS and dimension by name, for any `rows` of the model.

        Each has shape (len(rows),). Rows may repeat, and row −1, an unknown word, gives NaN.
        """
        distinct, positions = np.unique(np.append(rows, -1), return_inverse=True)
        found = self.cache.feature_columns("cheap", distinct[1:])
        return {name: np.append(np.nan, column)[positions[:-1]] for name, column in found.items()}


@dataclass(frozen=True)
class StudyContext:
    """The inputs and resources of one study, which each of its sections is given.

    Attributes:
        models: The models to study.
        data: The outside data sets that the user gave.
        sample: How many words get all 23 of the thesis's settings of GAD. Other sections take
            multiples of it.
        scratch: A folder for temporary files.
        compute: Runs the sections' tasks.
        progress: Is told how far the study has come.
    """

    models: list[StudiedModel]
    data: Data
    sample: int
    scratch: Path
    compute: Compute
    progress: Progress

    def for_each_model(self, analysis: Callable[["StudyContext", StudiedModel], Blocks]) -> Blocks:
        """Yield the report's blocks from `analysis(study, model)` for each model in turn.

        If an analysis raises `MissingDataError`, its message becomes a block, and the next model
        follows.
        """
        for studied in self.models:
            try:
                yield from analysis(self, studied)
            except MissingDataError as error:
                yield MissingInput(f"Model {quoted(studied.name)}: {error}")

"""Fitting a model's predictor of the number of senses, and writing its folder."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.catalogue.descriptions import ANSWERS
from polyseme_services.polysemy.counts import boosting, crossfit
from polyseme_services.polysemy.counts.features import FeatureExtractor, suffix_rules
from polyseme_services.polysemy.counts.folds import FOLDS
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.polysemy.counts.labels import labels_for
from polyseme_services.polysemy.counts.on_demand import answer_table
from polyseme_services.polysemy.counts.predictor import STORED_WORDS
from polyseme_services.polysemy.counts.scores import chance_warning, score_with_baselines
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import even_blocks
from polyseme_services.runtime.store.manifest import write_manifest
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.topology.measurements import Measure
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_MOST_RARE_LABELS = 50_000
"""The most labelled words, beyond the frequent ones, that a predictor learns from."""
_WORDS_AT_ONCE = 256


def write_predictor(
    folder: Path,
    model: Model,
    table: LabelTable | None,
    measure: Measure,
    progress: Progress,
    stored_words: int = STORED_WORDS,
) -> None:
    """Fit and score a predictor of the number of senses, and write it into `folder`.

    The folder gets the labels, the scores, and the predictions for the frequent words and for
    evenly spaced labelled rare ones. The fitted models are saved only if some words are left to
    predict on demand.

    Args:
        table: The user's numbers of senses, or None to take WordNet's.
        measure: Gives the geometric features and the neighbours of the words in some rows.
        stored_words: This many of the most frequent words get a stored prediction.

    Raises:
        MissingDataError: There are no labels, or too few.
    """
    progress("finding labels", 0)
    labels, notes = labels_for(model, table)
    frequencies = Frequencies(model)
    frequent, rare = np.split(frequencies.order, [stored_words])
    rare = rare[labels.senses[rare] > 0]
    rows = np.sort(np.concatenate([frequent, rare[:: len(rare) // _MOST_RARE_LABELS + 1]]))
    rules = suffix_rules(model, frequencies)
    extract = FeatureExtractor(model, frequencies, rules, measure).extract

    blocks = even_blocks(rows, _WORDS_AT_ONCE)
    with threadpool_limits(1, "blas"):
        parts = tracked(in_threads(extract, blocks), len(blocks), "measuring words", progress)
        features = WordFeatures.join(parts, len(rows))
        search = model.search().name
        model.unload_vectors()  # The fit needs their memory, and no longer reads them.
        progress("fitting", 0)
        fitter = crossfit.CrossFitter(features, rows, labels)
        fits = list(tracked(in_threads(fitter.fit, range(FOLDS)), FOLDS, "fitting", progress))
        del fitter
        progress("scoring", 0)
        predictions = crossfit.predict(fits, features, rows, labels)
        scores = score_with_baselines(features, rows, labels, predictions)

    folder.mkdir(exist_ok=True)
    answers = answer_table(predictions, features.column, frequencies.per_million[rows])
    np.savez_compressed(
        folder / ANSWERS, rows=rows, answers=answers, senses=labels.senses, folds=labels.folds
    )
    if len(rows) < len(model):
        for fit in fits:
            fit.save(folder)
    write_manifest(
        folder,
        labels=table.name if table else wordnet.NAME,
        notes=notes,
        warning=chance_warning(predictions, labels.senses[rows]),
        search=search,
        settings=boosting.SETTINGS,
        scores=scores,
        rules=rules,
        features=features.names,
    )

"""From a model and labels to a predictor's folder."""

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
from polyseme_services.polysemy.counts.scores import chance_warning, evaluate
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.store.manifest import write_manifest
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.topology.measurements import Measure
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_MOST_RARE_LABELS = 50_000
_WORDS_AT_ONCE = 256


def write_predictor(
    folder: Path,
    model: Model,
    table: LabelTable | None,
    measure: Measure,
    progress: Progress,
    stored_words: int = STORED_WORDS,
) -> None:
    """Fit on the table, or else on WordNet, and store the answers for the most frequent words."""
    progress("finding labels", 0)
    labels, notes = labels_for(model, table)
    frequencies = Frequencies(model)
    frequent, rare = np.split(frequencies.order, [stored_words])
    rare = rare[labels.senses[rare] > 0]
    rows = np.sort(np.concatenate([frequent, rare[:: len(rare) // _MOST_RARE_LABELS + 1]]))
    rules = suffix_rules(model, frequencies)
    features = FeatureExtractor(model, frequencies, rules, measure)

    blocks = np.array_split(rows, len(rows) // _WORDS_AT_ONCE + 1)
    with threadpool_limits(1, "blas"):
        parts = tracked(
            in_threads(features.extract, blocks), len(blocks), "measuring words", progress
        )
        sample = WordFeatures.join(parts, len(rows))
        search = model.search().name
        model.unload_vectors()  # Fitting needs their room, and not them.
        progress("fitting", 0)
        fitter = crossfit.CrossFitter(sample, rows, labels)
        fits = list(tracked(in_threads(fitter.fit, range(FOLDS)), FOLDS, "fitting", progress))
        del fitter
        progress("scoring", 0)
        predictions = crossfit.predict(fits, sample, rows, labels)
        scores = evaluate(sample, rows, labels, predictions)

    folder.mkdir(exist_ok=True)
    answers = answer_table(predictions, sample.column, frequencies.per_million[rows])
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
        features=sample.names,
    )

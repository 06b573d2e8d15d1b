"""Whether the thesis's further features improve the starter's default predictor.

The final tenth of the word families takes no part.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measuring import report
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.polysemy.counts import crossfit
from polyseme_services.polysemy.counts.features import FeatureExtractor, suffix_rules
from polyseme_services.polysemy.counts.folds import FOLDS, TEST_FOLD
from polyseme_services.polysemy.counts.labels import Labels
from polyseme_services.polysemy.counts.scores import score_predictions
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.research.study.context import StudiedModel
from polyseme_services.research.thesis.feature_cache import FeatureCache
from polyseme_services.research.thesis.features import CHEAP_GROUP, gad_group
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import in_threads, silent
from polyseme_services.topology.gad import RankAnnulus
from polyseme_services.topology.measurements import measure_words

_AFFORDABLE_ANNULI = [RankAnnulus(1, 100), RankAnnulus(25, 100), RankAnnulus(25, 250)]
# Each fit stops on the next fold, so the last, which would stop on the final tenth, is not scored.
_SCORED = range(TEST_FOLD + 1, FOLDS - 1)


@threadpool_limits.wrap(1)
def compare_additions(scratch: Path) -> None:
    starter = StudiedModel(
        FeatureCache(WordSpace(STARTER, "starter"), scratch, ThisMachine(), silent)
    )
    model, frequencies, folds = starter.model, starter.frequencies, starter.labels.folds
    labels = Labels(np.where(folds == TEST_FOLD, 0, starter.labels.senses), folds)
    rows = np.flatnonzero(labels.senses)
    features = FeatureExtractor(
        model, frequencies, suffix_rules(model, frequencies), partial(measure_words, model)
    )
    sample = WordFeatures.join(in_threads(features.extract, np.array_split(rows, 200)), len(rows))
    tps, dimension = np.hsplit(starter.cache.group_values(CHEAP_GROUP, rows), [100])
    gad = starter.cache.group_values(gad_group("affordable", _AFFORDABLE_ANNULI, 500), rows)
    scored = np.isin(folds[rows], _SCORED)
    additions = {"nothing": tps[:, :0], "dimension": dimension, "TPS": tps, "GAD": gad}
    for name, added in additions.items():
        wider = replace(sample, table=np.hstack([sample.table, added]))
        fits = list(in_threads(crossfit.CrossFitter(wider, rows, labels).fit, _SCORED))
        found = crossfit.predict(fits, wider, rows, labels)[scored]
        report(
            f"The predictor, with {name} added",
            str(score_predictions(found, labels.senses[rows][scored])),
        )

"""What topology adds to what is known of a word without any vectors."""

from functools import partial

import numpy as np

from polyseme_services.polysemy.counts.boosting import BoostedTrees
from polyseme_services.polysemy.counts.crossfit import validation_fold
from polyseme_services.polysemy.counts.features import (
    FeatureExtractor,
    needs_no_vectors,
    suffix_rules,
)
from polyseme_services.polysemy.counts.folds import TEST_FOLD
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.report import Blocks, ReportTable
from polyseme_services.research.study.statistics import bootstrap_gains, scores
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import in_threads, tracked
from polyseme_services.topology.measurements import MEASURED_NEIGHBOURS, Columns

_WORDS_AT_ONCE = 5_000


def ablation_section(study: StudyContext) -> Blocks:
    yield (
        "Boosted trees on each choice of features, scored on the held-out word families. Topology "
        "is the 125 features of TPS and dimension. Spelling is a word's length and capitals, and "
        "how common its longer forms and compounds are. The thesis has no such comparison."
    )
    yield from study.for_each_model(partial(_ablation, study))


def _ablation(study: StudyContext, studied: StudiedModel) -> Blocks:
    senses, test = studied.senses, studied.held_out
    frequency, spelling = _without_vectors(study, studied)
    topology = np.column_stack(list(studied.features.values()))
    bases = {"frequency": [frequency], "frequency, spelling": [frequency, spelling]}
    choices: dict[str, list[Floats]] = {
        "constant": [np.zeros((len(senses), 1))],
        "topology": [topology],
    }
    for name, parts in bases.items():
        choices |= {name: parts, f"{name}, topology": [*parts, topology]}

    def predict(parts: list[Floats]) -> Floats:
        table, stop = np.hstack(parts), studied.folds[~test] == validation_fold(TEST_FOLD)
        return BoostedTrees.fit(table[~test], senses[~test], stop).predict(table[test])

    fits = tracked(in_threads(predict, choices.values()), len(choices), "ablating", study.progress)
    found = dict(zip(choices, fits, strict=True))
    results = {
        name: {"words": test.sum(), **scores(predictions, senses[test])}
        for name, predictions in found.items()
    }
    titles = {"predictor": "default predictor", "without topology": "default, without topology"}
    for stored in reversed(studied.predictor["scores"] if studied.predictor else []):
        if title := titles.get(stored["predictor"]):
            results[title] = {key: stored[key] for key in ("words", "pearson_r", "auc")}
    rows = [{"source": studied.name, "features": name} | row for name, row in results.items()]
    yield ReportTable("scores", f"{studied.name}, on held-out words", rows)

    families = studied.families[test].tolist()
    rows = [
        {"source": studied.name, "topology_over": name}
        | bootstrap_gains(found[f"{name}, topology"], found[name], senses[test], families)
        for name in bases
    ]
    yield ReportTable("gains", "What topology adds, with 95% intervals", rows)

    axes = plots.panels(2, width=5.4)
    for panel, key, label, chance in zip(
        axes, ("pearson_r", "auc"), ("Pearson's r", "AUC"), (0, 0.5), strict=True
    ):
        values = np.nan_to_num(np.array([row[key] for row in results.values()], float), nan=chance)
        colours = [plots.ORANGE if _has_topology(name) else plots.BLUE for name in results]
        bars = panel.barh(list(results), values - chance, left=chance, color=colours)
        panel.bar_label(bars, [f"{value:.3f}" for value in values], padding=3)
        panel.set(xlabel=label, xlim=(min(chance, values.min()), 1))
        panel.invert_yaxis()
    yield plots.finished(axes, f"{studied.name}: each bar starts at chance. Orange uses topology.")


def _has_topology(choice: str) -> bool:
    return choice.split(", ")[-1] in ("topology", "default predictor")


def _without_vectors(study: StudyContext, studied: StudiedModel) -> tuple[Floats, Floats]:
    """The default predictor's features of frequency, and those of spelling."""
    model, frequencies = studied.model, studied.frequencies
    features = FeatureExtractor(model, frequencies, suffix_rules(model, frequencies), _unmeasured)
    blocks = np.array_split(studied.rows, len(studied.rows) // _WORDS_AT_ONCE + 1)
    samples = [
        (sample.names, sample.table)
        for block in tracked(blocks, len(blocks), "spelling", study.progress)
        for sample in [features.extract(block).with_features(needs_no_vectors)]
    ]
    table = np.vstack([table for _, table in samples])
    is_frequency = np.array([name.startswith("frequency/") for name in samples[0][0]])
    return table[:, is_frequency], table[:, ~is_frequency]


def _unmeasured(rows: Ints) -> tuple[Columns, Ints]:
    return {}, np.full((len(rows), MEASURED_NEIGHBOURS), -1)

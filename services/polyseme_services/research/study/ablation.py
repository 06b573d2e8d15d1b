"""The study's section on what topology adds to what is known of a word without any vectors."""

from typing import Any

import numpy as np

from polyseme_services.polysemy.counts import features
from polyseme_services.polysemy.counts.boosting import BoostedTrees
from polyseme_services.polysemy.counts.crossfit import validation_fold
from polyseme_services.polysemy.counts.folds import TEST_FOLD
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.report import Blocks, Plot, ReportTable
from polyseme_services.research.study.statistics import bootstrap_gains, r_and_auc
from polyseme_services.runtime.arrays import Floats, Ints, even_blocks
from polyseme_services.runtime.work import in_threads, tracked
from polyseme_services.topology.measurements import MEASURED_NEIGHBOURS, Columns, as_table

_WORDS_AT_ONCE = 5_000


def ablation_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on what topology adds to frequency and spelling, for each model."""
    yield (
        "Boosted trees on each choice of features, scored on the held-out word families. Topology "
        "is the 125 features of TPS and dimension. Spelling is a word's length and capitals, and "
        "how common its longer forms and compounds are. The thesis has no such comparison."
    )
    yield from study.for_each_model(_ablate_model)


def _ablate_model(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Fit boosted trees on each choice of one model's features, and yield the report's blocks.

    The choices combine frequency, spelling and topology. The blocks are a table of held-out scores,
    which also has those stored with the model's own predictor, a table of topology's gains with
    their intervals, and a bar chart.
    """
    senses, test = studied.senses, studied.held_out
    frequency, spelling = _frequency_and_spelling(study, studied)
    topology = as_table(studied.features)
    bases = {"frequency": [frequency], "frequency, spelling": [frequency, spelling]}
    constant: Floats = np.zeros((len(senses), 1))
    choices = {"constant": [constant], "topology": [topology]}
    for name, parts in bases.items():
        choices |= {name: parts, f"{name}, topology": [*parts, topology]}

    def predict(parts: list[Floats]) -> Floats:
        """Join the tables of features, fit trees on the training words, and predict the rest."""
        table, stop = np.hstack(parts), studied.folds[~test] == validation_fold(TEST_FOLD)
        return BoostedTrees.fit(table[~test], senses[~test], stop).predict(table[test])

    fits = tracked(in_threads(predict, choices.values()), len(choices), "ablating", study.progress)
    found = dict(zip(choices, fits, strict=True))
    results = {
        name: {"words": test.sum(), **r_and_auc(predictions, senses[test])}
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
    yield _score_bars(studied.name, results)


def _score_bars(model: str, results: dict[str, dict[str, Any]]) -> Plot:
    """Draw Pearson's r and the AUC of each choice of features as bars that start at chance.

    `results` maps each choice's name to its scores, and `model` names the model in the caption.
    """
    axes = plots.panels(2, width=5.4)
    scores = [("pearson_r", "Pearson's r", 0), ("auc", "AUC", 0.5)]
    for panel, (key, label, chance) in zip(axes, scores, strict=True):
        values = np.nan_to_num(np.array([row[key] for row in results.values()], float), nan=chance)
        colours = [plots.ORANGE if _has_topology(name) else plots.BLUE for name in results]
        bars = panel.barh(list(results), values - chance, left=chance, color=colours)
        panel.bar_label(bars, [f"{value:.3f}" for value in values], padding=3)
        panel.set(xlabel=label, xlim=(min(chance, values.min()), 1))
        panel.invert_yaxis()
    return plots.render(axes, f"{model}: each bar starts at chance. Orange uses topology.")


def _has_topology(choice: str) -> bool:
    """Tell whether the ablation's choice of features with this name includes topology."""
    return choice.split(", ")[-1] in ("topology", "default predictor")


def _frequency_and_spelling(study: StudyContext, studied: StudiedModel) -> tuple[Floats, Floats]:
    """Compute those features of the default predictor that need no vectors, for labelled words.

    Returns:
        The table of the words' frequencies, and the table of the features of their spelling and
        forms. Each has a row for each labelled word.
    """
    model, frequencies = studied.model, studied.frequencies
    rules = features.suffix_rules(model, frequencies)
    extractor = features.FeatureExtractor(model, frequencies, rules, _no_geometry)
    blocks, tables = even_blocks(studied.rows, _WORDS_AT_ONCE), []
    for block in tracked(blocks, len(blocks), "spelling", study.progress):
        chosen = extractor.extract(block).select_columns(features.needs_no_vectors)
        tables.append(chosen.table)
    table, is_frequency = np.vstack(tables), np.char.startswith(chosen.names, "frequency/")
    return table[:, is_frequency], table[:, ~is_frequency]


def _no_geometry(rows: Ints) -> tuple[Columns, Ints]:
    """Stand in for `measure_words` without any search: give no features, and neighbours of −1."""
    return {}, np.full((len(rows), MEASURED_NEIGHBOURS), -1)

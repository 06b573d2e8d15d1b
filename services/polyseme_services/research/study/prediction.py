"""The thesis's two linear models, and what GAD adds to them."""

import zlib
from functools import partial
from typing import Any

import numpy as np

from polyseme.errors import MissingDataError
from polyseme_services.polysemy.counts.folds import FOLDS
from polyseme_services.polysemy.counts.scores import pearson
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.data import NEEDS_SEMEVAL
from polyseme_services.research.study.report import THESIS_PREFIX, Blocks, Plot, ReportTable
from polyseme_services.research.study.statistics import bootstrap_gains, scores
from polyseme_services.research.thesis.features import GAD_GROUP, is_gad_score
from polyseme_services.research.thesis.linear import LinearModels
from polyseme_services.research.thesis.preset import nested_sample
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.work import tracked

_SHOWN_FEATURES = 10
_GAIN_FOLDS = 5
_THESIS = {
    "source": f"{THESIS_PREFIX}SGNS-enwiki",
    "features": "194, on a random split",
    "words": 7_216,
    "pearson_r": 0.370,
    "sensitivity": 0.394,
    "specificity": 0.884,  # From its counts of 1,484 and 553 errors.
    "semeval_r": 0.154,
}


def prediction_section(study: StudyContext) -> Blocks:
    yield (
        "WME is a lasso for the number of senses, and BWME an L1 logistic regression for whether "
        "there are several (section 3.3.4). Both are fitted on the 125 features of TPS and "
        "dimension of all the labelled words, less SemEval's and a tenth of the word families. "
        "That tenth gives the scores. The thesis split at random, which puts forms of one word "
        "on both sides."
    )
    if not study.data.semeval:
        yield NEEDS_SEMEVAL
    yield from study.for_each_model(partial(_prediction, study))


def _prediction(study: StudyContext, studied: StudiedModel) -> Blocks:
    names, senses, test = list(studied.features), studied.senses, studied.held_out
    table = np.column_stack(list(studied.features.values()))
    semeval, gold = studied.find(list(study.data.semeval)), np.array([*study.data.semeval.values()])
    semeval, gold = semeval[semeval >= 0], gold[semeval >= 0]
    train = ~test & ~np.isin(studied.rows, semeval)
    frequency = studied.frequencies.both_logs
    contenders = {
        "TPS and dimension": (table, np.column_stack(list(studied.measure(semeval).values()))),
        "frequency alone": (frequency[studied.rows], frequency[semeval]),
    }
    study.progress("fitting the linear models", 0)
    fits, rows = [], []
    for name, (features, of_semeval) in contenders.items():
        fits.append(LinearModels.fit(features[train], senses[train], studied.folds[train]))
        found = fits[-1].predict(features[test])
        confusion = _confusion(found, senses[test])
        specificity, sensitivity = confusion.diagonal() / confusion.sum(axis=1).clip(1)
        rows.append(
            {"source": studied.name, "features": name, "words": test.sum()}
            | scores(found, senses[test])
            | {"sensitivity": sensitivity, "specificity": specificity}
            | {"semeval_r": pearson(fits[-1].predict(of_semeval)[:, 1], gold)}
        )
    yield ReportTable(
        "scores", f"{studied.name}, fitted on {train.sum():,} words", [*rows, _THESIS]
    )

    models, splits = fits[0], {"fitted": train, "held out": test}
    predictions = models.predict(table)
    matrices = {name: _confusion(predictions[part], senses[part]) for name, part in splits.items()}
    yield ReportTable(
        "confusion", "BWME's confusion matrices", _confusion_rows(studied.name, matrices)
    )
    yield _outcome_plot(studied.name, predictions[test, 1], senses[test], matrices)
    yield from _importances(studied.name, names, models.weights)
    yield from _gad_gain(study, studied, models.outputs(table))


def _confusion(predictions: Floats, senses: Ints) -> Ints:
    """Rows are the dictionary's one and several, and columns the predicted."""
    return np.bincount(2 * (senses > 1) + (predictions[:, 0] > 0.5), minlength=4).reshape(2, 2)


def _confusion_rows(source: str, matrices: dict[str, Ints]) -> list[dict[str, Any]]:
    return [
        {"source": source, "words": name, "senses": senses}
        | {"predicted_one": one, "predicted_several": several}
        for name, matrix in matrices.items()
        for senses, (one, several) in zip(("one", "several"), matrix.tolist(), strict=True)
    ]


def _outcome_plot(model: str, counts: Floats, senses: Ints, matrices: dict[str, Ints]) -> Plot:
    first, *others = plots.panels(3)
    plots.against(first, counts, senses, ("WME's number of senses", "senses"), log=True)
    for panel, (name, matrix) in zip(others, matrices.items(), strict=True):
        plots.matrix(panel, matrix.astype(float), ("one", "several"), ",.0f", cmap="Blues", vmin=0)
        panel.set(xlabel="predicted", ylabel="in the dictionary", title=f"BWME, {name}")
    return plots.finished([first], f"{model}: WME on the held-out words, and BWME's decisions.")


def _importances(model: str, names: list[str], weights: Floats) -> Blocks:
    axes, rows = plots.panels(2, width=5.2), []
    for panel, title, column in zip(axes, ("WME", "BWME"), weights.T, strict=True):
        top = np.argsort(-np.abs(column), kind="stable")[:_SHOWN_FEATURES]
        top = top[column[top] != 0]
        colours = np.where(column[top] > 0, plots.BLUE, plots.RED)
        panel.barh([names[i] for i in top], column[top], color=colours)
        panel.invert_yaxis()
        panel.set(title=f"{title}: {(column != 0).sum()} features kept", xlabel="weight")
        rows += [
            {"source": model, "of": title, "feature": names[i], "weight": column[i]} for i in top
        ]
    yield plots.finished(
        axes,
        f"{model}: the largest weights of standardised features. In the thesis, TPS at large n "
        "came first, then MLE and TLE. Similar features can have large weights that cancel.",
    )
    yield ReportTable("importances", "The largest weights", rows)


def _gad_gain(study: StudyContext, studied: StudiedModel, outputs: Floats) -> Blocks:
    """`outputs` are those of the models without GAD, for all the labelled words."""
    chosen = nested_sample(np.flatnonzero(studied.held_out), study.sample)
    senses, families = studied.senses[chosen], studied.families[chosen].tolist()
    folds = np.array([zlib.crc32(name.encode()) // FOLDS % _GAIN_FOLDS for name in families])
    if min(len(set(folds[kind])) for kind in (senses == 1, senses > 1)) < _GAIN_FOLDS:
        raise MissingDataError("GAD's gain needs more held-out words with one and several senses.")
    gad = studied.cache.group_values(GAD_GROUP, studied.rows[chosen])
    if np.isnan(gad).all():
        raise MissingDataError("GAD's gain needs over 250 words with distinct vectors.")
    is_score: Mask = np.array(list(map(is_gad_score, GAD_GROUP.columns)))
    additions = {
        "nothing": gad[:, :0],
        "69 classes": gad[:, ~is_score],
        "46 scores": gad[:, is_score],
    }

    def cross_validated(added: Floats) -> Floats:
        table, found = np.hstack([outputs[chosen], added]), np.empty((len(chosen), 4))
        for own in folds == np.arange(_GAIN_FOLDS)[:, None]:
            found[own] = LinearModels.fit(table[~own], senses[~own], folds[~own]).predict(
                table[own]
            )
        return found

    found = list(
        tracked(map(cross_validated, additions.values()), 3, "fitting with GAD", study.progress)
    )
    yield (
        f"GAD's 23 settings are measured on {len(chosen):,} of the held-out words. Both models are "
        "fitted again on those, by cross-validation over word families, from their earlier outputs "
        "and GAD's features. The intervals are of 95%. The thesis found that GAD adds least."
    )
    rows = [
        {"source": studied.name, "gad_adds": name, "words": len(chosen)}
        | scores(predictions, senses)
        | (bootstrap_gains(predictions, found[0], senses, families) if place else {})
        for place, (name, predictions) in enumerate(zip(additions, found, strict=True))
    ]
    yield ReportTable("gad_gain", "What GAD adds", rows)

"""The study's section on the thesis's two linear models, and on what GAD adds to them."""

import zlib

import numpy as np
from sklearn.metrics import confusion_matrix, recall_score

from polyseme.errors import MissingDataError
from polyseme_services.polysemy.counts.folds import FOLDS
from polyseme_services.polysemy.counts.scores import pearson
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.data import NEEDS_SEMEVAL
from polyseme_services.research.study.report import THESIS_PREFIX, Blocks, Plot, ReportTable
from polyseme_services.research.study.statistics import bootstrap_gains, r_and_auc
from polyseme_services.research.thesis.features import GAD_GROUP, is_gad_score
from polyseme_services.research.thesis.linear import LinearModels
from polyseme_services.research.thesis.preset import nested_sample
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import tracked
from polyseme_services.topology.measurements import as_table

_SHOWN_FEATURES = 10
_GAIN_FOLDS = 5
"""The number of folds into which the held-out words are split to measure what GAD adds."""
_THESIS_SCORES = {
    "source": f"{THESIS_PREFIX}SGNS-enwiki",
    "features": "194, on a random split",
    "words": 7_216,
    "pearson_r": 0.370,
    "sensitivity": 0.394,
    "specificity": 0.884,  # From its counts of 1,484 and 553 errors.
    "semeval_r": 0.154,
}


def prediction_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on the thesis's lasso and logistic regression, for each model."""
    yield (
        "WME is a lasso for the number of senses, and BWME an L1 logistic regression for whether "
        "there are several (section 3.3.4). Both are fitted on the 125 features of TPS and "
        "dimension of all the labelled words, less SemEval's and a tenth of the word families. "
        "That tenth gives the scores. The thesis split at random, which puts forms of one word "
        "on both sides."
    )
    if not study.data.semeval:
        yield NEEDS_SEMEVAL
    yield from study.for_each_model(_fit_linear_models)


def _fit_linear_models(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Fit the thesis's linear models (Triki 2021, section 3.3.4) on one model, and report them.

    They are fitted on TPS and dimension, and as a baseline on frequency alone, without the held-out
    fold and SemEval's words. This yields their scores, and then for the former the confusion
    matrices, a plot, the largest weights and what GAD adds.
    """
    names, senses, test = list(studied.features), studied.senses, studied.held_out
    table = as_table(studied.features)
    semeval = studied.find_rows(list(study.data.semeval))
    semeval, gold = semeval[semeval >= 0], np.array([*study.data.semeval.values()])[semeval >= 0]
    train = ~test & ~np.isin(studied.rows, semeval)
    frequency = studied.frequencies.both_logs
    semeval_table = as_table(studied.features_of(semeval))
    contenders = {
        "TPS and dimension": (table, semeval_table),
        "frequency alone": (frequency[studied.rows], frequency[semeval]),
    }
    study.progress("fitting the linear models", 0)
    fits, rows = [], []
    for name, (features, of_semeval) in contenders.items():
        fits.append(LinearModels.fit(features[train], senses[train], studied.folds[train]))
        found = fits[-1].predict(features[test])
        specificity, sensitivity = recall_score(
            senses[test] > 1, found[:, 0] > 0.5, labels=[False, True], average=None, zero_division=0
        )
        rows.append(
            {"source": studied.name, "features": name, "words": test.sum()}
            | r_and_auc(found, senses[test])
            | {"sensitivity": sensitivity, "specificity": specificity}
            | {"semeval_r": pearson(fits[-1].predict(of_semeval)[:, 1], gold)}
        )
    caption = f"{studied.name}, fitted on {train.sum():,} words"
    yield ReportTable("scores", caption, [*rows, _THESIS_SCORES])

    predictions = fits[0].predict(table)
    matrices = {
        name: confusion_matrix(senses[part] > 1, predictions[part, 0] > 0.5, labels=[False, True])
        for name, part in (("fitted", train), ("held out", test))
    }
    yield _confusion_table(studied.name, matrices)
    yield _outcome_plot(studied.name, predictions[test, 1], senses[test], matrices)
    yield from _largest_weights(studied.name, names, fits[0].weights)
    yield from _measure_gad_gain(study, studied, fits[0].outputs(table))


def _confusion_table(model: str, matrices: dict[str, Ints]) -> ReportTable:
    """Lay out a model's named confusion matrices, each of shape (2, 2), as one table.

    A matrix's rows are the words with one sense and with several in the dictionary, and its columns
    are the same classes as predicted.
    """
    rows = [
        {"source": model, "words": name, "senses": senses}
        | {"predicted_one": one, "predicted_several": several}
        for name, matrix in matrices.items()
        for senses, (one, several) in zip(("one", "several"), matrix.tolist(), strict=True)
    ]
    return ReportTable("confusion", "BWME's confusion matrices", rows)


def _outcome_plot(model: str, counts: Floats, senses: Ints, matrices: dict[str, Ints]) -> Plot:
    """Plot the true `senses` against the lasso's `counts`, beside two named confusion matrices.

    Both arrays have an entry for each held-out word, and `model` names the model in the caption.
    """
    first, *others = plots.panels(3)
    plots.correlation(first, counts, senses, ("WME's number of senses", "senses"), log=True)
    for panel, (name, matrix) in zip(others, matrices.items(), strict=True):
        plots.heatmap(panel, matrix.astype(float), ("one", "several"), ",.0f", cmap="Blues", vmin=0)
        panel.set(xlabel="predicted", ylabel="in the dictionary", title=f"BWME, {name}")
    return plots.render([first], f"{model}: WME on the held-out words, and BWME's decisions.")


def _largest_weights(model: str, names: list[str], weights: Floats) -> Blocks:
    """Yield a bar chart and a table of the largest weights in each of the two linear models.

    `weights` has a row for each feature in `names`, and a column each for the lasso (WME) and the
    logistic regression (BWME). Weights of zero are left out.
    """
    axes, rows = plots.panels(2, width=5.2), []
    for panel, title, column in zip(axes, ("WME", "BWME"), weights.T, strict=True):
        top = np.argsort(-np.abs(column), kind="stable")[:_SHOWN_FEATURES]
        top = top[column[top] != 0]
        colours = np.where(column[top] > 0, plots.BLUE, plots.RED)
        panel.barh([names[i] for i in top], column[top], color=colours)
        panel.invert_yaxis()
        panel.set(title=f"{title}: {(column != 0).sum()} features kept", xlabel="weight")
        for i in top:
            rows.append({"source": model, "of": title, "feature": names[i], "weight": column[i]})
    yield plots.render(
        axes,
        f"{model}: the largest weights of standardised features. In the thesis, TPS at large n "
        "came first, then MLE and TLE. Similar features can have large weights that cancel.",
    )
    yield ReportTable("importances", "The largest weights", rows)


def _measure_gad_gain(study: StudyContext, studied: StudiedModel, outputs: Floats) -> Blocks:
    """Measure what GAD's features add to the linear models, and yield a paragraph and a table.

    GAD is slow, so it runs on a sample of the held-out words. The models are refitted on those by
    cross-validation, from their earlier outputs alone, with GAD's classes, and with its scores.

    Args:
        outputs: The count and the log odds from the models without GAD, for all the labelled words,
            shape (n, 2).

    Raises:
        MissingDataError: The sample lacks words of either kind, or the model is too small for GAD.
    """
    chosen = nested_sample(np.flatnonzero(studied.held_out), study.sample)
    senses, families = studied.senses[chosen], studied.families[chosen].tolist()
    folds = np.array([zlib.crc32(name.encode()) // FOLDS % _GAIN_FOLDS for name in families])
    if min(len(set(folds[kind])) for kind in (senses == 1, senses > 1)) < _GAIN_FOLDS:
        raise MissingDataError("GAD's gain needs more held-out words with one and several senses.")
    gad = studied.cache.group_values(GAD_GROUP, studied.rows[chosen])
    if np.isnan(gad).all():
        raise MissingDataError("GAD's gain needs over 250 words with distinct vectors.")
    is_score = np.array(list(map(is_gad_score, GAD_GROUP.columns)))
    classes, scores = gad[:, ~is_score], gad[:, is_score]
    additions = {"nothing": gad[:, :0], "69 classes": classes, "46 scores": scores}

    def cross_validated(added: Floats) -> Floats:
        """Predict each sampled word from the earlier outputs and the `added` features.

        Each fold is predicted by models that are fitted on the others. The shape is (words, 4).
        """
        table, found = np.hstack([outputs[chosen], added]), np.empty((len(chosen), 4))
        for own in folds == np.arange(_GAIN_FOLDS)[:, None]:
            models = LinearModels.fit(table[~own], senses[~own], folds[~own])
            found[own] = models.predict(table[own])
        return found

    fits = map(cross_validated, additions.values())
    found = list(tracked(fits, len(additions), "fitting with GAD", study.progress))
    yield (
        f"GAD's 23 settings are measured on {len(chosen):,} of the held-out words. Both models are "
        "fitted again on those, by cross-validation over word families, from their earlier outputs "
        "and GAD's features. The intervals are of 95%. The thesis found that GAD adds least."
    )
    rows = [
        {"source": studied.name, "gad_adds": name, "words": len(chosen)}
        | r_and_auc(predictions, senses)
        | (bootstrap_gains(predictions, found[0], senses, families) if place else {})
        for place, (name, predictions) in enumerate(zip(additions, found, strict=True))
    ]
    yield ReportTable("gad_gain", "What GAD adds", rows)

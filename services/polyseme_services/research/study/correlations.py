"""The study's sections that correlate TPS and dimension with senses, and models with each other."""

from itertools import combinations
from typing import Any

import numpy as np

from polyseme.errors import MissingDataError, quoted
from polyseme_services.dimension.estimators import LOCAL_ESTIMATORS
from polyseme_services.polysemy.counts.scores import pearson
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.data import NEEDS_SEMEVAL
from polyseme_services.research.study.report import THESIS_PREFIX, Blocks, MissingInput, ReportTable
from polyseme_services.research.thesis.features import DIMENSION_SIZES
from polyseme_services.text.spelling import folded

_TPS_SIZES = (10, 40, 50, 60, 100)
"""The numbers of neighbours in the thesis's tables of TPS."""
_FREQUENT_WORDS = 10_000
"""TPS is correlated with frequency over this many of the most frequent words, as in the thesis."""
_SHARED_WORDS = 2_000
"""Models are compared on this many of the most frequent words that they all have."""
_TPS_TARGETS = {
    "semeval": "SemEval's numbers of senses",
    "dictionary": "the dictionary's numbers of senses",
    "frequency": "frequency",
    "log_frequency": "the logarithm of frequency, which the thesis did not try",
}
_THESIS_TPS: dict[str, dict[str, tuple[float, ...]]] = {
    "semeval": {
        "SGNS-enwiki": (98, -0.353, -0.383, -0.380, -0.381, -0.380),
        "SGNS-semeval": (100, -0.300, -0.201, -0.194, -0.169, -0.130),
        "fastText.TPS": (100, 0.131, 0.395, 0.416, 0.363, 0.301),
        "GoogleNews": (100, -0.446, -0.446, -0.436, -0.428, -0.417),
        "GloVe 840B": (100, -0.103, -0.125, -0.053, -0.023, -0.053),
        "fastText.en": (100, -0.240, -0.289, -0.199, -0.150, -0.105),
    },
    "dictionary": {
        "SGNS-enwiki": (144_412, -0.077, -0.181, -0.190, -0.196, -0.205),
        "SGNS-semeval": (62_111, -0.248, -0.300, -0.304, -0.306, -0.310),
        "fastText.TPS": (62_049, 0.135, 0.066, 0.053, 0.043, 0.020),
        "GoogleNews": (207_119, -0.095, -0.166, -0.174, -0.180, -0.193),
        "GloVe 840B": (249_352, 0.008, -0.039, -0.044, -0.048, -0.058),
        "fastText.en": (230_175, 0.114, 0.110, 0.108, 0.105, 0.099),
    },
    "frequency": {
        "SGNS-enwiki": (10_000, -0.043, -0.041, -0.041, -0.040, -0.033),
        "SGNS-semeval": (10_000, 0.102, 0.120, 0.116, 0.110, 0.098),
    },
}
"""The thesis's tables 3.7 to 3.10: the number of words, and then r at each of `_TPS_SIZES`."""
_THESIS_PAIRS = {
    "SGNS-enwiki and GoogleNews": 0.466,
    "SGNS-enwiki and SGNS-semeval": 0.459,
    "SGNS-semeval and GoogleNews": 0.412,
    "fastText.TPS and GoogleNews": -0.274,
}
"""The three highest correlations of the thesis's figure 3.20, and its lowest."""
_THESIS_DIMENSION = {"lpca": 0.019, "twonn": -0.151, "tle": 0.111}
"""The correlations of dimension with the number of senses in the thesis's figure 3.30."""


def tps_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on how TPS correlates with numbers of senses and with frequency.

    There is a table for each target, with a row for each model and the thesis's rows below (Triki
    2021, tables 3.7 to 3.10). Scatter plots for each model follow.
    """
    yield (
        "Pearson's r between topological polysemy over n neighbours and each of three quantities "
        "(the thesis's tables 3.7 to 3.10). If TPS counted senses, the first two would be positive."
    )
    if not study.data.semeval:
        yield NEEDS_SEMEVAL
    rows: dict[str, list[dict[str, Any]]] = {key: [] for key in _TPS_TARGETS}
    drawn = []
    for studied in study.models:
        frequent = studied.frequencies.order[:_FREQUENT_WORDS]
        tps, frequency = studied.features_of(frequent), studied.frequencies.per_million[frequent]
        pairs = {"frequency": (tps, frequency), "log_frequency": (tps, np.log(frequency))}
        if gold := study.data.semeval:
            gold_rows = studied.find_rows(list(gold))
            pairs["semeval"] = studied.features_of(gold_rows), np.array([*gold.values()])
        try:
            pairs["dictionary"] = studied.features, studied.senses.astype(float)
        except MissingDataError as error:
            yield MissingInput(f"Model {quoted(studied.name)}: {error}")
        for key, (columns, target) in pairs.items():
            words = np.isfinite(columns["tps_10"] + target).sum()
            found = [pearson(columns[f"tps_{n}"], target) for n in _TPS_SIZES]
            rows[key].append(_tps_row(studied.name, words, *found))
        labels = {"semeval": "SemEval's senses", "dictionary": "senses", "frequency": "per million"}
        shown = [key for key in labels if key in pairs]
        axes = plots.panels(len(shown))
        for panel, key in zip(axes, shown, strict=True):
            columns, target = pairs[key]
            is_log = key != "semeval"
            plots.correlation(panel, columns["tps_50"], target, ("TPS", labels[key]), is_log)
        drawn.append(plots.render(axes, f"{studied.name}: TPS at n = 50. Red follows the means."))
    for key, what in _TPS_TARGETS.items():
        in_thesis = _THESIS_TPS.get(key, {}).items()
        cited = [_tps_row(THESIS_PREFIX + name, *row) for name, row in in_thesis]
        if rows[key] or cited:
            yield ReportTable(key, f"TPS against {what}", [*rows[key], *cited])
    yield from drawn


def agreement_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on how well each pair of models agrees on words' TPS.

    Pearson's r is taken over the frequent words that all the models share, and over SemEval's words
    if they were given. The thesis's figures stand below (Triki 2021, figure 3.20).
    """
    yield "Pearson's r between two models' TPS at n = 40, for the same words (figure 3.20)."
    rows = [_agreement_row(THESIS_PREFIX + pair, "SemEval", r) for pair, r in _THESIS_PAIRS.items()]
    if len(study.models) < 2:
        yield MissingInput("This needs two models or more in `models`.")
    else:
        lists = {"frequent": _shared_words(study.models)}
        if study.data.semeval:
            lists["SemEval"] = list(study.data.semeval)
        else:
            yield NEEDS_SEMEVAL
        names, measured = [studied.name for studied in study.models], []
        side = 2.6 + 0.6 * len(names)
        axes = plots.panels(len(lists), width=side + 0.6, height=side)
        for panel, (kind, words) in zip(axes, lists.items(), strict=True):
            tps = [one.features_of(one.find_rows(words))["tps_40"] for one in study.models]
            r = np.array([[pearson(a, b) for b in tps] for a in tps])
            plots.heatmap(panel, r, names, ".2f", cmap="RdBu", vmin=-1, vmax=1)
            panel.set_title(f"{kind} words")
            for i, j in combinations(range(len(names)), 2):
                pair, shared = f"{names[i]} and {names[j]}", np.isfinite(tps[i] + tps[j]).sum()
                measured.append(_agreement_row(pair, kind, r[i, j], shared))
        rows = measured + rows
        yield plots.render(axes, "Agreement on TPS, over the words that the models share.")
    yield ReportTable("pairs", "Agreement between models", rows)


def _shared_words(models: list[StudiedModel]) -> list[str]:
    """List the first model's most frequent words that all `models` have, in folded spelling."""
    words = [folded(models[0].model.words[row]) for row in models[0].frequencies.order]
    shared = np.all([studied.find_rows(words) >= 0 for studied in models], axis=0)
    return list(dict.fromkeys(np.array(words)[shared].tolist()))[:_SHARED_WORDS]


def dimension_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on how local dimension correlates with senses, for each model."""
    yield (
        "Pearson's r between the local intrinsic dimension over k neighbours and the dictionary's "
        "number of senses (figure 3.30)."
    )
    yield from study.for_each_model(_correlate_dimensions)


def _correlate_dimensions(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Yield a table of Pearson's r between one model's local dimensions and numbers of senses.

    It has a row for each estimator and a column for each neighbourhood size. Scatter plots follow,
    for the three estimators that the thesis shows (Triki 2021, figure 3.30).
    """
    features, senses, k = studied.features, studied.senses, DIMENSION_SIZES[-1]
    rows = [
        {"source": studied.name, "estimator": name}
        | {f"k_{size}": pearson(features[f"{name}_{size}"], senses) for size in DIMENSION_SIZES}
        for name in LOCAL_ESTIMATORS
    ]
    cited = [
        {"source": f"{THESIS_PREFIX}SGNS-enwiki", "estimator": name, f"k_{k}": r}
        for name, r in _THESIS_DIMENSION.items()
    ]
    yield ReportTable("correlations", f"{studied.name}, {len(senses):,} words", [*rows, *cited])
    axes = plots.panels(len(_THESIS_DIMENSION))
    for panel, name in zip(axes, _THESIS_DIMENSION, strict=True):
        labels = (f"{name} dimension", "senses")
        plots.correlation(panel, features[f"{name}_{k}"], senses, labels, log=True)
    yield plots.render(axes, f"{studied.name}: dimension at k = {k}. Red follows the means.")


def _tps_row(source: str, words: float, *correlations: float) -> dict[str, Any]:
    """Build a table's row from a `source`, a number of `words`, and r at each of `_TPS_SIZES`."""
    by_size = {f"n_{n}": r for n, r in zip(_TPS_SIZES, correlations, strict=True)}
    return {"source": source, "words": words, **by_size}


def _agreement_row(source: str, kind: str, r: float, words: int | None = None) -> dict[str, Any]:
    """Build a table's row for the correlation `r` between the TPS of two models.

    `source` names the pair, `kind` the list of words that they were compared on, and `words` says
    how many of those both have a TPS for, if that is known.
    """
    return {"source": source, "on": kind, "words": words, "pearson_r": r}

"""TPS and dimension against numbers of senses, and the models against each other."""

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
from polyseme_services.runtime.arrays import Floats
from polyseme_services.text.spelling import folded

_SIZES = (10, 40, 50, 60, 100)
_FREQUENT_WORDS = 10_000
_SHARED_WORDS = 2_000
_AGAINST = {
    "semeval": "SemEval's numbers of senses",
    "dictionary": "the dictionary's numbers of senses",
    "frequency": "frequency",
    "log_frequency": "the logarithm of frequency, which the thesis did not try",
}
# Tables 3.7 to 3.10: the number of words, and r at each of _SIZES.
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
_THESIS_AGREEMENT = {  # Figure 3.20's three highest and its lowest.
    "SGNS-enwiki and GoogleNews": 0.466,
    "SGNS-enwiki and SGNS-semeval": 0.459,
    "SGNS-semeval and GoogleNews": 0.412,
    "fastText.TPS and GoogleNews": -0.274,
}
_THESIS_DIMENSION = {"lpca": 0.019, "twonn": -0.151, "tle": 0.111}  # Figure 3.30.


def tps_section(study: StudyContext) -> Blocks:
    yield (
        "Pearson's r between topological polysemy over n neighbours and each of three quantities "
        "(the thesis's tables 3.7 to 3.10). If TPS counted senses, the first two would be positive."
    )
    if not study.data.semeval:
        yield NEEDS_SEMEVAL
    rows: dict[str, list[dict[str, Any]]] = {key: [] for key in _AGAINST}
    drawn = []
    for studied in study.models:
        frequent = studied.frequencies.order[:_FREQUENT_WORDS]
        tps, frequency = studied.measure(frequent), studied.frequencies.per_million[frequent]
        pairs = {"frequency": (tps, frequency), "log_frequency": (tps, np.log(frequency))}
        if gold := study.data.semeval:
            pairs["semeval"] = studied.measure(studied.find(list(gold))), np.array([*gold.values()])
        try:
            pairs["dictionary"] = studied.features, studied.senses.astype(float)
        except MissingDataError as lack:
            yield MissingInput(f"Model {quoted(studied.name)}: {lack}")
        for key, (columns, target) in pairs.items():
            words = np.isfinite(columns["tps_10"] + target).sum()
            found = [pearson(columns[f"tps_{n}"], target) for n in _SIZES]
            rows[key].append(_tps_row(studied.name, words, *found))
        labels = {"semeval": "SemEval's senses", "dictionary": "senses", "frequency": "per million"}
        shown = [key for key in labels if key in pairs]
        axes = plots.panels(len(shown))
        for panel, key in zip(axes, shown, strict=True):
            columns, target = pairs[key]
            plots.against(panel, columns["tps_50"], target, ("TPS", labels[key]), key != "semeval")
        drawn.append(plots.finished(axes, f"{studied.name}: TPS at n = 50. Red follows the means."))
    for key, what in _AGAINST.items():
        cited = [
            _tps_row(THESIS_PREFIX + name, *row) for name, row in _THESIS_TPS.get(key, {}).items()
        ]
        if rows[key] or cited:
            yield ReportTable(key, f"TPS against {what}", [*rows[key], *cited])
    yield from drawn


def agreement_section(study: StudyContext) -> Blocks:
    yield "Pearson's r between two models' TPS at n = 40, for the same words (figure 3.20)."
    rows = []
    if len(study.models) < 2:
        yield MissingInput("This needs two models or more: give --model several times.")
    else:
        first, names = study.models[0], [studied.name for studied in study.models]
        words = [folded(first.model.words[row]) for row in first.frequencies.order]
        shared = np.all([studied.find(words) >= 0 for studied in study.models], axis=0)
        lists = {"frequent": list(dict.fromkeys(np.array(words)[shared].tolist()))[:_SHARED_WORDS]}
        if study.data.semeval:
            lists["SemEval"] = list(study.data.semeval)
        else:
            yield NEEDS_SEMEVAL
        side = 2.6 + 0.6 * len(names)
        axes = plots.panels(len(lists), width=side + 0.6, height=side)
        for panel, (kind, chosen) in zip(axes, lists.items(), strict=True):
            tps = [studied.measure(studied.find(chosen))["tps_40"] for studied in study.models]
            r = np.array([[pearson(a, b) for b in tps] for a in tps])
            plots.matrix(panel, r, names, ".2f", cmap="RdBu", vmin=-1, vmax=1)
            panel.set_title(f"{kind} words")
            rows += [
                _agreement_row(f"{names[i]} and {names[j]}", kind, r[i, j], tps[i] + tps[j])
                for i, j in combinations(range(len(names)), 2)
            ]
        yield plots.finished(axes, "Agreement on TPS, over the words that the models share.")
    cited = [
        _agreement_row(THESIS_PREFIX + pair, "SemEval", r) for pair, r in _THESIS_AGREEMENT.items()
    ]
    yield ReportTable("pairs", "Agreement between models", [*rows, *cited])


def dimension_section(study: StudyContext) -> Blocks:
    yield (
        "Pearson's r between the local intrinsic dimension over k neighbours and the dictionary's "
        "number of senses (figure 3.30)."
    )
    yield from study.for_each_model(_dimension)


def _dimension(studied: StudiedModel) -> Blocks:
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
        plots.against(panel, features[f"{name}_{k}"], senses, (f"{name} dimension", "senses"), True)
    yield plots.finished(axes, f"{studied.name}: dimension at k = {k}. Red follows the means.")


def _tps_row(source: str, words: float, *correlations: float) -> dict[str, Any]:
    by_size = {f"n_{n}": r for n, r in zip(_SIZES, correlations, strict=True)}
    return {"source": source, "words": words, **by_size}


def _agreement_row(source: str, kind: str, r: float, known: Floats | None = None) -> dict[str, Any]:
    words = None if known is None else np.isfinite(known).sum()
    return {"source": source, "on": kind, "words": words, "pearson_r": r}

"""The study's sections that repeat the thesis's clustering (Triki 2021, section 3.2)."""

from functools import partial
from typing import Any

import numpy as np
from num2words import num2words
from scipy.stats import rankdata, spearmanr
from sklearn.metrics import adjusted_mutual_info_score

from polyseme.errors import MissingDataError
from polyseme_services.clustering.algorithms import missing_algorithms
from polyseme_services.clustering.drawing import plots as maps
from polyseme_services.clustering.drawing.projection import default_method, project
from polyseme_services.clustering.grids import THESIS_ALGORITHMS, Grid
from polyseme_services.clustering.search import GridResult, grid_search, memory_for_search
from polyseme_services.clustering.selection import unknown_words
from polyseme_services.clustering.stored import cluster_name, number_clusters, trial_fields
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.data import COUNTRIES
from polyseme_services.research.study.report import THESIS_PREFIX, Blocks, MissingInput, ReportTable
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import run_in_subprocess
from polyseme_services.vectors.queries import neighbours

_COMPARED_MULTIPLE = 2
"""The algorithms are compared on this many times the study's sample of frequent words."""
_BACKGROUND_MULTIPLE = 6
"""The groups are mapped among this many times the study's sample of frequent words."""
_NEIGHBOURS = 10
"""This many neighbours of a group's word are checked for being in the same group."""
_FEWEST_WORDS = 10
_NUMBERS = (*range(101), 10**3, 10**6, 10**9, 10**12)


def comparison_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks that compare clustering algorithms on each model's frequent words.

    An algorithm whose library is not installed is left out, with a notice.
    """
    yield (
        f"The grid of the thesis's table 3.6, on the {_COMPARED_MULTIPLE * study.sample:,} most "
        "frequent words, where it has 10,000. A linkage is cut at every count, and the others are "
        "refined around their best. Each algorithm's best trial by silhouette is listed. The "
        "thesis found that Ward's linkage wins and k-medoids loses, that Davies–Bouldin prefers "
        "the most clusters, and Caliński–Harabasz the fewest."
    )
    missing = missing_algorithms(THESIS_ALGORITHMS)
    yield from (MissingInput(f"{name} is left out. {message}") for name, message in missing.items())
    names = [name for name in THESIS_ALGORITHMS if name not in missing]
    yield from study.for_each_model(partial(_compare_algorithms, names))


def groups_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on how closely the given groups of words lie in each model."""
    yield (
        "Groups of words among the most frequent ones (figures 3.6 and 3.7). The thesis found that "
        "names and numbers lie together, and that countries and food are more spread out."
    )
    if not study.data.groups:
        yield MissingInput("This needs lists of words: give `data` a folder that has word-groups/.")
    else:
        yield from study.for_each_model(_map_groups)


def countries_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on whether countries and capitals cluster by continent."""
    yield (
        "Countries, and then capitals, clustered with the default settings, which know nothing of "
        "continents (figures 3.10 and 3.13). Adjusted mutual information is 0 by chance, and 1 "
        "for the continents themselves."
    )
    if study.data.countries is None:
        yield MissingInput(f"This needs countries: give `data` a folder that has {COUNTRIES}.")
    else:
        yield from study.for_each_model(_cluster_countries)


def numbers_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on whether each model's number words lie in numerical order."""
    yield (
        "The words for 0 to 100, a thousand, a million, a billion and a trillion, under PCA "
        "(figure 3.17). The thesis saw them follow their order. Frequency does so too, since "
        "small numbers are common, so it stands beside the components."
    )
    yield from study.for_each_model(_order_numbers)


def _cluster_words(
    study: StudyContext, studied: StudiedModel, rows: Ints, *choice: Any
) -> GridResult:
    """Cluster the unit vectors of the words in `rows` by a grid search, and return its result.

    `choice` holds the algorithms, numbers of clusters and preset, as `Grid.checked` takes them.
    Without it, the default settings are used.
    """
    _require_enough_words(rows)
    points = studied.model.vectors.unit(rows)
    grid = Grid.checked(points.shape, memory_for_search(study.compute), *choice)
    return grid_search(points, grid, 0, study.scratch / "points", study.compute, study.progress)


def _require_enough_words(rows: Ints) -> None:
    """Raise `MissingDataError` if a model's `rows` are too few words to cluster or to map."""
    if len(rows) < _FEWEST_WORDS:
        raise MissingDataError(f"It has {len(rows)} of the words, and this needs {_FEWEST_WORDS}.")


def _known_rows(studied: StudiedModel, words: list[str]) -> tuple[Ints, Ints]:
    """Return the distinct rows of the `words` that the model has, and each one's index in `words`.

    The rows ascend. Where several words have one row, the index is that of the first.
    """
    rows, indices = np.unique(studied.find_rows(words), return_index=True)
    return rows[rows >= 0], indices[rows >= 0]


def _compare_algorithms(names: list[str], study: StudyContext, studied: StudiedModel) -> Blocks:
    """Run the thesis's grid of the algorithms in `names` on one model's most frequent words.

    This yields a table of each algorithm's best trial by silhouette, with the thesis's winner
    below, and a plot of every trial's validity scores (Triki 2021, table 3.6).
    """
    rows = studied.frequencies.order[: _COMPARED_MULTIPLE * study.sample]
    outcome = _cluster_words(study, studied, rows, names, (), "thesis")
    trials = sorted(outcome.trials, key=lambda trial: trial.sort_key, reverse=True)
    ranked = list(map(trial_fields, trials))
    best: dict[str, dict[str, Any]] = {}
    for trial in ranked:
        best.setdefault(trial["algorithm"], {"source": studied.name} | trial)
    cited = {"source": f"{THESIS_PREFIX}SGNS-enwiki", "algorithm": "ward", "options": ""}
    table = [*best.values(), cited | {"clusters": 4104, "silhouette": 0.27}]
    yield ReportTable("best", f"{studied.name}, {len(rows):,} words", table)
    figure = maps.new_figure(12, 3.8)
    maps.draw_validation(figure, ranked)
    yield plots.render(figure.axes, f"{studied.name}: the three scores of every trial.")


def _map_groups(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Yield the report's blocks on how closely each given group of words lies in one model.

    They are a table of the share of a group's neighbours that are in the group, beside the share
    expected by chance; the listed words that the model lacks; and a map of the groups among
    frequent words.
    """
    model, table = studied.model, []
    group_of: dict[int, str] = {}
    for name, words in study.data.groups.items():
        rows, _ = _known_rows(studied, words)
        group_of |= dict.fromkeys(set(rows.tolist()) - group_of.keys(), name)
        near = neighbours(model.vectors, model.search(), rows, min(_NEIGHBOURS, len(model) - 1))
        table.append(
            {"source": studied.name, "group": name, "listed": len(set(words)), "known": len(rows)}
            | {"neighbours_in_group": np.isin(near, rows).mean() if len(rows) else None}
            | {"by_chance": max(len(rows) - 1, 0) / (len(model) - 1)}
        )
    caption = f"The share of each word's {_NEIGHBOURS} nearest in its group"
    yield ReportTable("groups", caption, table)
    for name, words in study.data.groups.items():
        if unknown := unknown_words(words, studied.find_rows(words)):
            yield f"{studied.name} lacks these of {name}: {', '.join(unknown)}."
    background = studied.frequencies.order[: _BACKGROUND_MULTIPLE * study.sample]
    rows = np.union1d(background, [*group_of]).astype(int)
    _require_enough_words(rows)
    work = partial(project, model.vectors.unit(rows), method := default_method(len(rows)))
    places = run_in_subprocess(work, study.compute, "mapping", study.progress)
    [axes] = plots.panels(1, width=11, height=7.5)
    maps.draw_groups(axes, places, [group_of.get(row, "") for row in rows.tolist()])
    axes.set(xticks=[], yticks=[], title=f"{method.upper()} of {len(rows):,} words")
    labelled = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(rows, [*group_of])))
    maps.label_points(axes, places, model.words_at(rows), labelled[:60])
    yield plots.render([axes], f"{studied.name}: a word of several groups has its first's colour.")


def _cluster_countries(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Cluster one model's countries, and then its capitals, and compare them with the continents.

    This yields a table of their adjusted mutual information, beside that of shuffled clusters and
    the thesis's numbers of clusters. World maps follow, coloured by continent and by cluster.
    """
    countries, table, drawn = study.data.countries or [], [], []
    for kind, thesis in (("country", 47), ("capital", 21)):
        rows, indices = _known_rows(studied, [getattr(country, kind) for country in countries])
        outcome, known = _cluster_words(study, studied, rows), [countries[i] for i in indices]
        continents = [country.continent for country in known]
        shuffled = np.random.default_rng(0).permutation(outcome.labels)
        table += [
            {"source": studied.name, "of": kind, "words": len(rows)}
            | {"clusters": outcome.best.clusters}
            | {"mutual_information": adjusted_mutual_info_score(continents, outcome.labels)}
            | {"when_shuffled": adjusted_mutual_info_score(continents, shuffled)},
            {"source": f"{THESIS_PREFIX}SGNS-enwiki", "of": kind, "words": 217, "clusters": thesis},
        ]
        clusters, order = number_clusters(studied.model.vectors.unit(rows), outcome.labels)
        words = studied.model.words_at(rows)
        names = [cluster_name([words[i] for i in order if clusters[i] == own]) for own in clusters]
        globe = np.array([(country.longitude, country.latitude) for country in known])
        axes = plots.panels(1, 2, width=11, height=4)
        colourings = {"continent": continents, "cluster": names}
        for panel, (title, groups) in zip(axes, colourings.items(), strict=True):
            maps.draw_groups(panel, globe, groups)
            panel.set(title=f"By {title}", xlabel="longitude", ylabel="latitude")
        drawn.append(plots.render(axes, f"{studied.name}: each {kind}, at the capital's place."))
    yield ReportTable("agreement", "Clusters against continents", table)
    yield from drawn


def _order_numbers(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Yield the report's blocks on whether one model's number words lie in numerical order.

    They are Spearman's correlation of that order with the first two principal components and with
    frequency; the share of numbers whose nearest number is adjacent in the order; and a plot of the
    two components (Triki 2021, figure 3.17).
    """
    try:
        spelt = [num2words(n, lang=studied.model.manifest["language"] or "en") for n in _NUMBERS]
    except (NotImplementedError, OverflowError):
        raise MissingDataError("num2words cannot spell the numbers of its language.") from None
    rows, indices = _known_rows(studied, [words.removeprefix("one ") for words in spelt])
    _require_enough_words(rows)
    points, order = studied.model.vectors.unit(rows), rankdata(indices)
    found = project(points, "pca")
    along = {"first component": found[:, 0], "second component": found[:, 1]}
    along["frequency"] = studied.frequencies.log_own[rows]
    table = [
        {"source": studied.name, "words": len(rows), "along": name}
        | {"absolute_spearman": abs(spearmanr(values, order).statistic) if np.ptp(values) else None}
        for name, values in along.items()
    ]
    yield ReportTable("order", "Rank correlation with the numbers' order", table)
    nearest = (points @ points.T - 3 * np.eye(len(rows))).argmax(axis=1)
    row = {"share": (np.abs(order[nearest] - order) == 1).mean(), "by_chance": 2 / len(rows)}
    caption = "Numbers whose nearest number is next to them in the order"
    yield ReportTable("adjacent", caption, [{"source": studied.name, **row}])
    [axes] = plots.panels(1, width=10, height=6.5)
    maps.draw_scores(axes, found, order, "place in the order")
    axes.set(xticks=[], yticks=[])
    maps.label_points(axes, found, studied.model.words_at(rows), np.argsort(indices))
    yield plots.render([axes], f"{studied.name}: PCA of the number words.")

"""GAD on words."""

from functools import partial

import numpy as np

from polyseme.errors import MissingDataError
from polyseme.settings import GAD_NEIGHBOURS
from polyseme_services.clustering.drawing.projection import project
from polyseme_services.polysemy.counts.scores import auc
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudiedModel, StudyContext
from polyseme_services.research.study.report import THESIS_PREFIX, Blocks, ReportTable
from polyseme_services.research.thesis.features import gad_group
from polyseme_services.research.thesis.preset import nested_sample
from polyseme_services.runtime.compute import run_in_subprocess
from polyseme_services.topology.gad import KINDS, RankAnnulus

_GROUP = gad_group("gad-default", [RankAnnulus(*GAD_NEIGHBOURS)], words_at_once=250)
_CHEAPER = 20  # This one annulus goes to so many times the study's sample.
_THESIS = {"one": (86_731, 4_640, 4_161), "several": (47_902, 634, 344)}  # Table 3.11.


def gad_section(study: StudyContext) -> Blocks:
    yield (
        "GAD with the annulus from the {}th to the {}th neighbour, on a random sample of the "
        "labelled words (table 3.11 and figure 3.29). If polysemous words were singular points, "
        "they would be singular more often than the others.".format(*GAD_NEIGHBOURS)
    )
    yield from study.for_each_model(partial(_gad, study))


def _gad(study: StudyContext, studied: StudiedModel) -> Blocks:
    rows = nested_sample(studied.rows, _CHEAPER * study.sample)
    values = studied.cache.group_values(_GROUP, rows)
    if not (known := np.isfinite(values).all(axis=1)).any():
        raise MissingDataError(f"This needs over {GAD_NEIGHBOURS[1]} words with distinct vectors.")
    rows, (classes, scores) = rows[known], np.hsplit(values[known], [len(KINDS)])
    kinds, several = classes.argmax(axis=1), studied.labels.senses[rows] > 1

    measured = {
        senses: np.bincount(kinds[chosen], minlength=len(KINDS)).tolist()
        for senses, chosen in (("one", ~several), ("several", several))
    }
    table = [
        {"source": source, "senses": senses}
        | dict(zip(KINDS, counts, strict=True), share_singular=counts[-1] / max(sum(counts), 1))
        for source, found in ((studied.name, measured), (f"{THESIS_PREFIX}SGNS-enwiki", _THESIS))
        for senses, counts in found.items()
    ]
    yield ReportTable("kinds", f"{studied.name}, {len(rows):,} words", table)
    contenders = {
        "class, from boundary to singular": kinds,
        "longest bar over the width": scores[:, 0],
        "second bar over the width": scores[:, 1],
        "frequency, as a baseline": studied.frequencies.log_own[rows],
    }
    table = [
        {"source": studied.name, "score": name, "auc": auc(score, several)}
        for name, score in contenders.items()
    ]
    yield ReportTable("scores", "AUC for several senses; 0.5 is chance", table)

    points = studied.model.vectors.unit(rows)
    left, right = plots.panels(2, width=5.4, height=4.8)
    plots.by_kind(
        left,
        run_in_subprocess(
            partial(project, points, "umap"), study.compute, "mapping", study.progress
        ),
        kinds,
    )
    left.set(xticks=[], yticks=[], title="UMAP of the words")
    bins = np.linspace(0, max(scores[:, 0].max(), 1), 50)
    for label, chosen, colour in (
        ("one sense", ~several, plots.BLUE),
        ("several", several, plots.RED),
    ):
        shares = np.full(chosen.sum(), 1 / max(chosen.sum(), 1))
        right.hist(
            scores[chosen, 0], bins, weights=shares, histtype="step", color=colour, label=label
        )
    right.axvline(1, color=plots.GREY, label="boundary below this")
    right.set(xlabel="longest bar over the annulus's width", ylabel="share of the words")
    right.legend()
    yield plots.finished([left], f"{studied.name}: GAD's classes, and the score behind them.")

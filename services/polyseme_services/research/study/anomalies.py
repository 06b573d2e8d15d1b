"""The study's section on Geometric Anomaly Detection, GAD, applied to words."""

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

_DEFAULT_ANNULUS = gad_group("gad-default", [RankAnnulus(*GAD_NEIGHBOURS)], words_at_once=250)
_SAMPLE_MULTIPLE = 20
"""One annulus is cheap, so it is measured on this many times the study's sample."""
_THESIS_COUNTS = {"one": (86_731, 4_640, 4_161), "several": (47_902, 634, 344)}
"""The thesis's boundary, manifold and singular words, by their senses (its table 3.11)."""


def gad_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on whether GAD finds polysemous words singular, for each model."""
    yield (
        "GAD with the annulus from the {}th to the {}th neighbour, on a random sample of the "
        "labelled words (table 3.11 and figure 3.29). If polysemous words were singular points, "
        "they would be singular more often than the others.".format(*GAD_NEIGHBOURS)
    )
    yield from study.for_each_model(_classify_words)


def _classify_words(study: StudyContext, studied: StudiedModel) -> Blocks:
    """Run GAD on a sample of one model's labelled words, and yield the report's blocks.

    They are the count of each class among words with one sense and with several, beside the
    thesis's (Triki 2021, table 3.11); the AUC of GAD's outputs and of frequency for having several
    senses; and a map of the classes with a histogram of the longest bars.
    """
    rows = nested_sample(studied.rows, _SAMPLE_MULTIPLE * study.sample)
    values = studied.cache.group_values(_DEFAULT_ANNULUS, rows)
    if not (known := np.isfinite(values).all(axis=1)).any():
        raise MissingDataError(f"This needs over {GAD_NEIGHBOURS[1]} words with distinct vectors.")
    rows, (*classes, longest, second) = rows[known], values[known].T
    kinds, several = np.argmax(classes, axis=0), studied.labels.senses[rows] > 1

    measured = {
        senses: np.bincount(kinds[chosen], minlength=len(KINDS)).tolist()
        for senses, chosen in (("one", ~several), ("several", several))
    }
    sources = {studied.name: measured, f"{THESIS_PREFIX}SGNS-enwiki": _THESIS_COUNTS}
    table = [
        {"source": source, "senses": senses}
        | dict(zip(KINDS, counts, strict=True), share_singular=counts[-1] / max(sum(counts), 1))
        for source, found in sources.items()
        for senses, counts in found.items()
    ]
    yield ReportTable("kinds", f"{studied.name}, {len(rows):,} words", table)
    contenders = {
        "class, from boundary to singular": kinds,
        "longest bar over the width": longest,
        "second bar over the width": second,
        "frequency, as a baseline": studied.frequencies.log_own[rows],
    }
    table = [
        {"source": studied.name, "score": name, "auc": auc(score, several)}
        for name, score in contenders.items()
    ]
    yield ReportTable("scores", "AUC for several senses; 0.5 is chance", table)

    work = partial(project, studied.model.vectors.unit(rows), "umap")
    places = run_in_subprocess(work, study.compute, "mapping", study.progress)
    left, right = plots.panels(2, width=5.4, height=4.8)
    plots.gad_classes(left, places, kinds)
    left.set(xticks=[], yticks=[], title="UMAP of the words")
    bins = np.linspace(0, max(longest.max(), 1), 50)
    curves = [("one sense", ~several, plots.BLUE), ("several", several, plots.RED)]
    for label, chosen, colour in curves:
        shares = np.full(chosen.sum(), 1 / max(chosen.sum(), 1))
        right.hist(
            longest[chosen], bins, weights=shares, histtype="step", color=colour, label=label
        )
    right.axvline(1, color=plots.GREY, label="boundary below this")
    right.set(xlabel="longest bar over the annulus's width", ylabel="share of the words")
    right.legend()
    yield plots.render([left], f"{studied.name}: GAD's classes, and the score behind them.")

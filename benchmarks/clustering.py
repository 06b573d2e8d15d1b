"""Ward's clustering beside a plain loop of scikit-learn, and the default on a whole vocabulary."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import numpy as np
import psutil
from sklearn import metrics
from sklearn.cluster import AgglomerativeClustering
from threadpoolctl import threadpool_limits

from benchmarks.measuring import report, timed
from polyseme_services.clustering.distances import cosine_distances
from polyseme_services.clustering.grids import THESIS_COUNTS
from polyseme_services.clustering.trees import cut, grow_tree, score_cuts
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_WORDS = 10_000


def compare_ward(model: Model) -> None:
    """Polyseme has one thread, as in a task. scikit-learn may use every core."""
    points = model.vectors.unit(Frequencies(model).order[:_WORDS])

    @threadpool_limits.wrap(1)
    def ours(counts) -> tuple:
        tree = grow_tree(cosine_distances(points), "ward")
        return tree, dict(score_cuts(points, tree, counts))

    def scores_of(labels: np.ndarray) -> tuple:
        return (
            metrics.silhouette_score(points, labels, metric="cosine"),
            metrics.davies_bouldin_score(points, labels),
            metrics.calinski_harabasz_score(points, labels),
        )

    seconds, (tree, found) = timed(lambda: ours(THESIS_COUNTS))
    labelling, labels = timed(lambda: {count: cut(tree, count) for count in THESIS_COUNTS})
    fitting, scoring, same, errors = 0.0, 0.0, 0, []
    for count in THESIS_COUNTS:
        fit, theirs = timed(lambda n=count: AgglomerativeClustering(n).fit_predict(points))
        score, expected = timed(lambda theirs=theirs: scores_of(theirs))
        fitting, scoring = fitting + fit, scoring + score
        same += metrics.rand_score(theirs, labels[count]) == 1
        errors.append(np.abs(np.divide(astuple(found[count]), expected) - 1).max())
    seconds += labelling
    report(
        "Ward with three scores at 22 counts",
        f"{seconds:.1f} s; scikit-learn {fitting + scoring:.0f} s; "
        f"{(fitting + scoring) / seconds:.1f} times; the same labels at {same}; "
        f"scores within {max(errors):.0e}",
    )
    seconds, (_, found) = timed(lambda: ours(range(3000, 6001)))
    best, one_fit = max(found, key=lambda n: found[n].silhouette), fitting / len(THESIS_COUNTS)
    error = np.abs(np.divide(astuple(found[3000]), scores_of(labels[3000])) - 1).max()
    report(
        "Every count from 3,000 to 6,000",
        f"{seconds:.1f} s, or {seconds / one_fit:.2f} fits of {one_fit:.1f} s; the last within "
        f"{error:.0e}; best {best}, with silhouette {found[best].silhouette:.3f}",
    )


def time_vocabulary(model: Model, scratch: Path) -> None:
    """The command, with the memory of all its processes."""
    command = [sys.executable, "-m", "polyseme", "cluster", "--top", str(len(model)), "--json"]
    start, peak = time.perf_counter(), 0
    environment = os.environ | {"POLYSEME_HOME": str(scratch / "clustering"), "POLYSEME_URL": ""}
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit("polyseme cluster failed.")
    report(
        f"The default on all {len(model):,} words",
        f"{time.perf_counter() - start:.0f} s; {peak / 1e9:.2f} GB",
    )

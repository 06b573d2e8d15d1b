"""A grid search for the clustering with the best silhouette, spread over the workers."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.errors import MissingDataError
from polyseme_services.clustering import algorithms
from polyseme_services.clustering.algorithms import NEED_DISTANCES, ClusteringSetting
from polyseme_services.clustering.distances import SharedPoints
from polyseme_services.clustering.grids import Grid
from polyseme_services.clustering.trees import LINKAGES, cut, grow_tree, score_cuts
from polyseme_services.clustering.validation import NOISE, ValidityScores, score_clustering
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import Compute, task_memory
from polyseme_services.runtime.work import Progress

_FINE_ROUNDS = 4
"""The number of times that the search narrows down each algorithm's best number of clusters."""
_MOST_WORDS_WITHOUT_A_TASK = 1_000
"""Up to this many words take only a moment, so a lone setting runs in the job's process."""


@dataclass(frozen=True)
class ScoredSetting:
    """A setting that was tried, and what came of it."""

    setting: ClusteringSetting
    clusters: int
    """The number of clusters that came out."""
    noise: int
    """The number of words that were left in no cluster."""
    scores: ValidityScores | None
    """None if the result cannot be scored, or lacks the number of clusters that was asked for."""

    @property
    def sort_key(self) -> tuple[float, int]:
        """A key that is greatest for the best trial: by silhouette, then by fewer clusters."""
        return self.scores.silhouette if self.scores else -np.inf, -self.clusters


@dataclass(frozen=True)
class GridResult:
    """The trials of a search or of one of its tasks, and the clusters of the best one."""

    trials: list[ScoredSetting]
    labels: Ints
    """Each point's cluster in the best trial, shape (n,), with −1 for noise."""
    tree: Floats | None
    """The linkage matrix of the best trial, if its algorithm builds one."""

    @property
    def best(self) -> ScoredSetting:
        """The trial with the highest silhouette, and among equals that with the fewest clusters."""
        return max(self.trials, key=lambda trial: trial.sort_key)


def memory_for_search(compute: Compute) -> tuple[int, int]:
    """Return the bytes that a clustering task may use if it runs alone, and if among many.

    A lone task gets half of the smallest machine's memory.
    """
    least = min(machine.memory for machine in compute.machines() if machine.cores)
    return least // 2, task_memory(compute)


def grid_search(
    points: Floats,
    grid: Grid,
    seed: int,
    scratch: Path,
    compute: Compute,
    progress: Progress,
    is_unit: bool = True,
    matrix: Floats | None = None,
) -> GridResult:
    """Try the grid's settings on the points, and return the clustering of best silhouette.

    The coarse settings run first. Further rounds then try numbers of clusters near each algorithm's
    best so far.

    Args:
        points: The points to cluster, shape (n, d).
        grid: The settings to try.
        seed: The seed of the algorithms that are random.
        scratch: A path for a new folder, which the tasks share and which is removed again.
        compute: Where the tasks run.
        progress: Receives the stage and the share of it that is done.
        is_unit: Whether they are unit vectors, to be compared by cosine distance.
        matrix: The distances between them, shape (n, n), if they were given.

    Returns:
        All the trials, with the best first, and that one's labels and tree.

    Raises:
        MissingDataError: No setting gave a clustering that could be scored.
    """
    shared, settings = SharedPoints.saved(scratch, points, is_unit, matrix), grid.coarse()
    attempt = partial(_try_setting, shared, grid, seed)
    trials: list[ScoredSetting] = []
    leaders: dict[str, GridResult] = {}
    with closing(compute.tasks()) as tasks:
        if sum(setting.algorithm in NEED_DISTANCES for setting in settings) > 1:
            progress("finding distances", 0)
            tasks.call(SharedPoints.share_distances, shared, progress)
        for stage in ["clustering", *["refining"] * _FINE_ROUNDS]:
            if len(settings) == 1 and len(points) > _MOST_WORDS_WITHOUT_A_TASK:
                progress(stage, 0)  # In a task all the same, since that can be cancelled.
                outcomes: Iterable[GridResult] = [tasks.call(attempt, settings[0], progress)]
            else:
                outcomes = tasks.map(attempt, settings, stage, progress)
            for outcome in outcomes:
                trials += outcome.trials
                name = outcome.best.setting.algorithm
                if name not in leaders or outcome.best.sort_key > leaders[name].best.sort_key:
                    leaders[name] = outcome
            settings = [
                finer
                for name, leader in leaders.items()
                for finer in grid.finer(leader.best.setting, _counts_tried(trials, name))
            ]
    shutil.rmtree(scratch)
    winner = max(leaders.values(), key=lambda outcome: outcome.best.sort_key)
    if not winner.best.scores:
        wanted = "that number of clusters" if grid.asked else "two clusters"
        raise MissingDataError(
            f'No setting found {wanted} among these {grid.noun}. Try `algorithm="ward"`.'
        )
    return replace(winner, trials=[winner.best, *(t for t in trials if t is not winner.best)])


def _counts_tried(trials: Sequence[ScoredSetting], algorithm: str) -> list[int]:
    """List the numbers of clusters that `algorithm` was given in `trials`, with 0 for none."""
    return [t.setting.clusters or 0 for t in trials if t.setting.algorithm == algorithm]


def _try_setting(
    shared: SharedPoints, grid: Grid, seed: int, setting: ClusteringSetting
) -> GridResult:
    """Cluster the shared points with one setting, on one thread, and score the result.

    A linkage builds one tree, and gives a trial for each of the grid's numbers of clusters. Any
    other algorithm gives one trial, which has no scores if the algorithm chose a number of clusters
    that was not asked for.
    """
    # One thread gives the same sums on any machine, and leaves the other cores to other tasks.
    import sklearn.cluster  # noqa: F401  # First, or the limit would miss its threads.

    with threadpool_limits(1):
        points, distances = shared.points, shared.for_silhouettes()
        if setting.algorithm not in LINKAGES:
            labels = algorithms.fit(setting, shared, seed)
            found, noise = len(set(labels.tolist()) - {NOISE}), int((labels == NOISE).sum())
            chose_count = setting.algorithm in algorithms.FIND_OWN_COUNT
            unasked = chose_count and grid.asked and found not in grid.asked
            scores = None if unasked else score_clustering(points, labels, distances)
            return GridResult([ScoredSetting(setting, found, noise, scores)], labels, None)
        tree = grow_tree(shared.condensed(), setting.algorithm, shared.is_unit)
        tree[:, 2] *= shared.scale
        trials = [
            ScoredSetting(replace(setting, clusters=count), count, 0, scores)
            for count, scores in score_cuts(points, tree, grid.counts(setting.algorithm), distances)
        ]
        return GridResult(trials, cut(tree, max(trials, key=lambda t: t.sort_key).clusters), tree)

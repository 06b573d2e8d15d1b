"""A grid search over the workers, which the silhouette decides."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.errors import MissingDataError
from polyseme_services.clustering.algorithms import (
    FIND_OWN_COUNT,
    NEED_DISTANCES,
    ClusteringSetting,
    fit,
)
from polyseme_services.clustering.distances import SharedPoints
from polyseme_services.clustering.grids import Grid
from polyseme_services.clustering.trees import LINKAGES, cut, grow_tree, score_cuts
from polyseme_services.clustering.validation import NOISE, ValidityScores, score_clustering
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import Compute, task_memory
from polyseme_services.runtime.work import Progress

_FINE_ROUNDS = 4
_MOST_WORDS_IN_A_MOMENT = 1_000


@dataclass(frozen=True)
class ScoredSetting:
    setting: ClusteringSetting
    clusters: int
    """How many came out."""
    noise: int
    scores: ValidityScores | None

    @property
    def sort_key(self) -> tuple[float, int]:
        """Of equal silhouettes, fewer clusters win."""
        return self.scores.silhouette if self.scores else -np.inf, -self.clusters


@dataclass(frozen=True)
class GridResult:
    trials: list[ScoredSetting]
    labels: Ints
    tree: Floats | None
    """Like `labels`, of the best trial."""

    @property
    def best(self) -> ScoredSetting:
        return max(self.trials, key=lambda trial: trial.sort_key)


def memory_for_search(compute: Compute) -> tuple[int, int]:
    """Of a lone task, and of one among many."""
    least = min(machine.memory for machine in compute.machines() if machine.cores)
    return least // 2, task_memory(compute)


def grid_search(
    points: Floats, grid: Grid, seed: int, scratch: Path, compute: Compute, progress: Progress
) -> GridResult:
    """`points` are unit vectors. `scratch` is a folder's new name, which is removed again."""
    shared, settings = SharedPoints.saved(scratch, points), grid.coarse()
    attempt = partial(_attempt, shared, grid, seed)
    trials: list[ScoredSetting] = []
    leaders: dict[str, GridResult] = {}
    with closing(compute.tasks()) as tasks:
        if sum(setting.algorithm in NEED_DISTANCES for setting in settings) > 1:
            progress("finding distances", 0)
            tasks.call(SharedPoints.share_distances, shared, progress)
        for stage in ["clustering", *["refining"] * _FINE_ROUNDS]:
            if len(settings) == 1 and len(points) > _MOST_WORDS_IN_A_MOMENT:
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
        raise MissingDataError(f"No setting found {wanted} among these words. Try ward.")
    return replace(winner, trials=[winner.best, *(t for t in trials if t is not winner.best)])


def _counts_tried(trials: Sequence[ScoredSetting], algorithm: str) -> list[int]:
    return [t.setting.clusters or 0 for t in trials if t.setting.algorithm == algorithm]


def _attempt(shared: SharedPoints, grid: Grid, seed: int, setting: ClusteringSetting) -> GridResult:
    # One thread gives the same sums on any machine, and leaves the other cores to other tasks.
    import sklearn.cluster  # noqa: F401  # First, or the limit would miss its threads.

    with threadpool_limits(1):
        points = shared.points
        if setting.algorithm not in LINKAGES:
            labels = fit(setting, shared, seed)
            found, noise = len(set(labels.tolist()) - {NOISE}), int((labels == NOISE).sum())
            unasked = setting.algorithm in FIND_OWN_COUNT and grid.asked and found not in grid.asked
            scores = None if unasked else score_clustering(points, labels)
            return GridResult([ScoredSetting(setting, found, noise, scores)], labels, None)
        tree = grow_tree(shared.condensed(), setting.algorithm)
        trials = [
            ScoredSetting(replace(setting, clusters=count), count, 0, scores)
            for count, scores in score_cuts(points, tree, grid.counts(setting.algorithm))
        ]
        return GridResult(trials, cut(tree, max(trials, key=lambda t: t.sort_key).clusters), tree)

from dataclasses import astuple

import numpy as np
import pytest
from sklearn import metrics
from sklearn.cluster import AgglomerativeClustering

from polyseme import InvalidArgumentError, MissingDataError
from polyseme.settings import CLUSTERING_ALGORITHMS
from polyseme_services.clustering import distances, validation
from polyseme_services.clustering.algorithms import fit
from polyseme_services.clustering.grids import Grid
from polyseme_services.clustering.search import grid_search
from polyseme_services.clustering.stored import number_clusters
from polyseme_services.clustering.trees import LINKAGES, cut, grow_tree, score_cuts
from polyseme_services.clustering.validation import score_clustering
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from tests.made import blobs, random_matrix, unit

AMPLE = (10**12, 10**12)


def sklearns(points, labels):
    points = points.astype(float)
    return (
        metrics.silhouette_score(points, labels, metric="cosine"),
        metrics.davies_bouldin_score(points, labels),
        metrics.calinski_harabasz_score(points, labels),
    )


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("seed", range(3))
def test_every_cut_has_scikit_learns_labels_and_scores(method, seed):
    points = unit(random_matrix(40, [4, 8, 50][seed], seed))
    tree = grow_tree(distances.cosine_distances(points), method)
    metric = "euclidean" if method == "ward" else "cosine"
    scored = dict(score_cuts(points, tree, range(2, 40)))
    assert len(scored) == 38
    for count, scores in scored.items():
        theirs = AgglomerativeClustering(count, linkage=method, metric=metric)
        labels = theirs.fit_predict(points.astype(float))
        assert metrics.rand_score(labels, cut(tree, count)) == 1
        assert astuple(scores) == pytest.approx(sklearns(points, labels), rel=1e-3, abs=1e-5)


def test_cuts_far_apart_and_among_duplicates():
    points = unit(random_matrix(300, 10))[np.arange(600) % 300]
    tree = grow_tree(distances.cosine_distances(points), "ward")
    for count, scores in score_cuts(points, tree, [5, 280, 290]):
        assert astuple(scores) == pytest.approx(sklearns(points, cut(tree, count)), rel=1e-3)
    assert len(set(cut(tree, 450))) == 450


@pytest.mark.parametrize("share", [0.02, 0.1, 0.4])
def test_discarding_the_worst_placed_words_lowers_the_silhouette(share):
    points, _ = blobs(spread=1)
    labels = cut(grow_tree(distances.cosine_distances(points), "ward"), 7)
    fit = metrics.silhouette_samples(points, labels, metric="cosine")
    worst = fit < np.quantile(fit, share)
    assert sklearns(points[~worst], labels[~worst])[0] > fit.mean()
    assert score_clustering(points, np.where(worst, -1, labels)).silhouette < fit.mean()
    assert score_clustering(points, np.where(labels == 0, 0, -1)) is None


def test_tomato_gives_the_number_asked_or_says_that_it_cannot(tmp_path):
    points, _ = blobs()
    six, too_many = (Grid.checked(points.shape, AMPLE, ["tomato"], [k]) for k in (6, 90))
    assert grid_search(points, six, 0, tmp_path / "a", ThisMachine(), silent).best.clusters == 6
    with pytest.raises(MissingDataError, match="that number of clusters"):
        grid_search(points, too_many, 0, tmp_path / "b", ThisMachine(), silent)


def test_a_sampled_silhouette_is_near_the_whole_one(monkeypatch):
    points, truth = blobs(each=300, spread=0.6)
    monkeypatch.setattr(validation, "MOST_SCORED_POINTS", 400)
    found, whole = score_clustering(points, truth).silhouette, sklearns(points, truth)[0]
    assert 1e-5 < abs(found - whole) < 0.02


@pytest.mark.parametrize("algorithm", CLUSTERING_ALGORITHMS)
def test_each_algorithm_finds_four_blobs_and_their_number(tmp_path, algorithm):
    points, truth = blobs()
    grid = Grid.checked(points.shape, AMPLE, [algorithm])
    outcome = grid_search(points, grid, 0, tmp_path / "points", ThisMachine(), silent)
    assert metrics.rand_score(truth, outcome.labels) == 1
    assert (outcome.best.setting.algorithm, outcome.best.clusters) == (algorithm, 4)


@pytest.mark.parametrize("algorithm", ["kmeans", "minibatch", "kmedoids", "gmm", "spectral"])
def test_the_seed_decides(tmp_path, algorithm):
    shared = distances.SharedPoints.saved(tmp_path / "points", unit(random_matrix(150, 30)))
    [setting] = Grid.checked((150, 30), AMPLE, [algorithm], [12]).coarse()
    first, again, other = (fit(setting, shared, seed).tolist() for seed in (1, 1, 2))
    assert first == again
    assert algorithm == "spectral" or first != other


def test_the_fine_rounds_find_a_count_that_the_coarse_one_lacks(tmp_path):
    points, truth = blobs(count=17, each=8, dimensions=40)
    grid = Grid.checked(points.shape, AMPLE, ["kmeans"])
    assert 17 not in [setting.clusters for setting in grid.coarse()]
    outcome = grid_search(points, grid, 0, tmp_path / "points", ThisMachine(), silent)
    assert metrics.rand_score(truth, outcome.labels) == 1


def test_the_thesis_preset_is_its_table():
    settings = Grid.checked((10_000, 300), AMPLE, preset="thesis").coarse()
    counts = "2 3 4 5 10 50 100 150 200 300 400 500 750 1000 1500 2000 3000 4000 5000 6000 7000"
    assert [str(s.clusters) for s in settings if s.algorithm == "gmm"] == [*counts.split(), "8000"]
    near = {s.options["neighbours"] for s in settings if s.algorithm == "tomato"}
    assert near == {2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 30, 40, 50, 100, 150, 200, 250}
    # Four trees; four algorithms at every count; HDBSCAN's 6 × 7; ToMATo's 4 × 17.
    assert len(settings) == 4 + 4 * 22 + 6 * 7 + 4 * 17


@pytest.mark.parametrize(
    ("words", "memory", "expected"),
    [(15_000, 10**10, "ward"), (15_001, 10**10, "minibatch"), (15_000, 10**9, "minibatch")],
)
def test_the_default_follows_the_words_and_the_memory(words, memory, expected):
    assert Grid.checked((words, 300), (memory, memory)).algorithms == [expected]


def test_what_would_not_fit_is_refused_with_an_alternative():
    with pytest.raises(InvalidArgumentError, match=r"ward needs about 44\.2 GB .*=.minibatch"):
        Grid.checked((66_000, 300), (10**10, 10**10), ["ward"])


def test_clusters_are_numbered_by_size_and_start_with_their_central_word():
    angles = np.array([3, 0, 0.3, 2, 0.1, 3.1])
    points = np.c_[np.cos(angles), np.sin(angles)].astype(np.float32)
    clusters, order = number_clusters(points, np.array([0, 7, 7, -1, 7, 0]))
    assert (clusters.tolist(), order.tolist()) == ([2, 1, 1, 0, 1, 2], [4, 1, 2, 0, 5, 3])

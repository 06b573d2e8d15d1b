"""Clusters and maps of a user's own points."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import AgglomerativeClustering

from polyseme import NotFoundError
from polyseme.cli.main import main
from polyseme.settings import CLUSTERING_ALGORITHMS
from polyseme_services.clustering.algorithms import ClusteringSetting, fit
from polyseme_services.clustering.distances import SharedPoints
from tests.made import random_matrix

TRUTH = np.arange(45) % 3
POINTS = random_matrix(45, 2) + 20.0 * TRUTH[:, None]  # They differ in length, not in direction.


def labels_of(clustering):
    return [member.cluster for member in sorted(clustering.members, key=lambda one: one.index)]


def texts_of(svg):
    return {element.text for element in ElementTree.parse(svg).iter()}


@pytest.mark.parametrize("algorithm", CLUSTERING_ALGORITHMS)
def test_each_algorithm_finds_three_groups_in_tiny_units_far_from_the_origin(client, algorithm):
    counts = None if algorithm in ("hdbscan", "tomato") else [2, 3, 4]
    found = client.cluster_points(POINTS * 1e-7 + 5, algorithm=algorithm, clusters=counts)
    assert metrics.rand_score(TRUTH, labels_of(found)) == 1


def test_many_points_in_groups_far_apart_each_get_a_centre(tmp_path):
    truth = np.arange(16_000) % 12
    shared = SharedPoints.saved(
        tmp_path / "p", random_matrix(16_000, 2) + 50.0 * truth[:, None], False
    )
    assert metrics.rand_score(truth, fit(ClusteringSetting("minibatch", 12), shared, 0)) == 1


def test_every_cut_has_scikit_learns_euclidean_scores(client):
    for trial in client.cluster_points(POINTS).trials:
        labels = AgglomerativeClustering(trial.clusters).fit_predict(POINTS)
        for score in ("silhouette", "davies_bouldin", "calinski_harabasz"):
            expected = getattr(metrics, f"{score}_score")(POINTS, labels)
            assert getattr(trial, score) == pytest.approx(expected, rel=1e-4)


def test_distances_that_are_not_euclidean_are_clustered_as_given(client):
    matrix = cdist(*[random_matrix(40, 5)] * 2, "cityblock")
    found = client.cluster_points(matrix, algorithm="average", clusters=5)
    labels = AgglomerativeClustering(5, metric="precomputed", linkage="average").fit_predict(matrix)
    assert metrics.rand_score(labels, labels_of(found)) == 1
    expected = metrics.silhouette_score(matrix, labels, metric="precomputed")
    assert found.best.silhouette == pytest.approx(expected, rel=1e-5)


def test_stored_points_are_found_exported_drawn_and_deleted(client, name, tmp_path):
    names = [f"p{n}" for n in range(45)]
    found = client.cluster_points(POINTS, labels=names, name=name)
    assert client.clustering(name) == found
    member, same, unknown = client.cluster_of_batch(["p7", "7", "p99"], name)
    assert (member, member.index, unknown.word) == (same, 7, "p99")
    vectors, metadata = client.export_clustering(tmp_path / "c.tsv", found)
    rows = list(csv.DictReader(metadata.read_text().splitlines(), delimiter="\t"))
    assert [row["word"] for row in rows] == [names[int(row["index"])] for row in rows]
    assert np.loadtxt(vectors) == pytest.approx(POINTS[[int(row["index"]) for row in rows]])
    assert set(names) <= texts_of(client.plot_dendrogram(tmp_path / "d.svg", name).file)
    assert f"{found.clusters[0].name} (15)" in texts_of(
        client.plot_map(tmp_path / "m.svg", found).file
    )
    client.delete_clustering(name)
    with pytest.raises(NotFoundError):
        client.clustering(name)


def test_a_map_colours_points_by_their_labels_or_numbers(client, tmp_path):
    classes = np.array(["oak", "elm", "ash"])[TRUTH]
    by_class = client.plot_map_points(tmp_path / "a.svg", POINTS, labels=classes)
    assert {"oak (15)", "PCA of 45 points"} <= texts_of(by_class.file)
    colour = {"oak": "old", 1: "old", "fir": "young"}
    marked = client.plot_map_points(tmp_path / "b.svg", POINTS, labels=classes, colour=colour)
    assert ("old (16)" in texts_of(marked.file), marked.unknown) == (True, ("fir",))


def test_the_command_clusters_a_table_with_a_column_of_text(tmp_path, capsys):
    rows = (f"{x},{y},{'abc'[kind]}\n" for (x, y), kind in zip(POINTS, TRUTH, strict=True))
    (tmp_path / "p.csv").write_text("x,y,kind\n" + "".join(rows))
    assert main(["cluster", "--points", str(tmp_path / "p.csv")]) == 0
    table = capsys.readouterr().out.splitlines()[1:4]
    assert [line.split(None, 2)[2] for line in table] == ["a (15)", "b (15)", "c (15)"]

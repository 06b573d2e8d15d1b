"""Points carry their labels, and at unit length they are measured as words are."""

import json
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest

from polyseme import BadFileError, Client, InvalidArgumentError
from polyseme.cli.main import main
from tests.made import invented_words, random_matrix

POINTS, NAMES = random_matrix(5, 3), ["ann", "null", "水", "a, b", "ann"]
FRAME = pd.DataFrame(POINTS, columns=list("xyz"))
LABELLED = {
    "a list": (POINTS, {"labels": np.array(NAMES)}),
    "an index": (FRAME.set_axis(NAMES), {}),
    "a column": (FRAME.assign(who=pd.Categorical(NAMES)), {}),
    "a chosen column": (FRAME.assign(kind="x", who=NAMES), {"label_column": "who"}),
    "a column of points": (pd.DataFrame({"text": NAMES, "embedding": list(POINTS)}), {}),
    "a pair": ((NAMES, POINTS), {}),
}


@pytest.mark.parametrize(("points", "options"), LABELLED.values(), ids=LABELLED)
def test_labels_name_the_results_and_change_nothing_else(client, points, options):
    found = client.tps_points(points, **options)
    assert [result.word for result in found] == NAMES
    assert [replace(result, word="") for result in found] == client.tps_points(FRAME)


def test_the_command_takes_a_file_with_a_label_for_each_point(tmp_path, capsys):
    points, labels = tmp_path / "p.npy", tmp_path / "metadata.tsv"
    np.save(points, POINTS)
    pd.DataFrame({"size": 0.5, "label": NAMES}).to_csv(labels, sep="\t", index=False)
    assert main(["project", "--points", str(points), "--labels", str(labels), "--json"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(row["index"], row["word"]) for row in rows] == list(enumerate(NAMES))
    with pytest.raises(BadFileError, match="has 5 labels, and there are 4 points"):
        Client().tps_points(POINTS[:4], labels=labels)


def test_a_frames_classes_may_be_floats(client):
    found = client.tps_points(FRAME.assign(target=[0.0, 1.0, 1.0, 0.0, 2.0]))
    assert [result.tps for result in found] == [result.tps for result in client.tps_points(FRAME)]


def test_a_frames_numbers_with_a_unit_are_no_labels(client):
    with pytest.raises(InvalidArgumentError, match="real numbers"):
        client.tps_points(FRAME.assign(z=[f"{n} mm" for n in range(5)]))


def test_a_point_at_the_origin_has_no_unit_length(client):
    with pytest.raises(BadFileError, match="point 1: it is zero"):
        client.tps_points([[1, 2], [0, 0], [3, 1]], unit=True)


def test_an_array_past_the_limit_is_refused_before_it_is_sent(client, monkeypatch):
    monkeypatch.delattr(client, "_transport")
    with pytest.raises(BadFileError, match="up to 50,000,000 numbers"):
        client.tps_points(np.broadcast_to(0.0, (100_000, 501)))
    monkeypatch.undo()


@pytest.fixture(scope="module")
def vectors():
    """Of many lengths. The last 40 are copies in direction, and 30 of those are of one vector."""
    matrix = random_matrix(160, 8) * np.linspace(0.1, 9, 160, dtype=np.float32)[:, None]
    factors = np.linspace(0.3, 3, 40, dtype=np.float32)[:, None]
    return np.r_[matrix, matrix[np.r_[:10, [20] * 30]] * factors]


@pytest.fixture(scope="module")
def words(vectors):
    Client().import_vectors(
        (listed := invented_words(200), vectors), "as-points", vectors_only=True
    )
    return listed


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("tps", {"n": [5, 30]}),
        ("dimension", {"k": 20, "estimator": ["mle", "twonn", "tle", "lpca"]}),
        ("gad", {}),
        ("gad", {"inner": 0, "outer": 1.1}),
    ],
)
def test_each_unit_point_is_measured_as_its_word_is(client, words, vectors, method, options):
    rows = [*range(25), 160, 199]
    as_words = getattr(client, f"{method}_batch")(
        [words[n] for n in rows], model="as-points", **options
    )
    as_points = getattr(client, f"{method}_points")(vectors, labels=words, unit=True, **options)
    as_points = [replace(one, index=None) for one in as_points if one.index in rows]
    for word, point in zip(as_words, as_points, strict=True):
        for field, value in vars(word).items():
            close = pytest.approx(value, 1e-3, 1e-5) if isinstance(value, float) else value
            assert vars(point)[field] == close
    assert max(word.merged for word in as_words) >= 30


def test_unit_points_have_their_words_dimension_diagram_and_clusters(client, words, vectors):
    model, unit = {"model": "as-points"}, {"unit": True, "labels": words}
    assert client.global_dimension_points(vectors, 9, **unit) == client.global_dimension(
        (), 9, **model
    )
    sphere = vectors[:160] / np.linalg.norm(vectors[:160], axis=1, keepdims=True)
    offsets = sphere[np.argsort(-sphere @ sphere[0])[1:41]] - sphere[0]
    bars = (
        client.diagram_points(offsets, unit=True).bars,
        client.diagram(words[0], 40, **model).bars,
    )
    np.testing.assert_allclose(*([astuple(bar) for bar in one] for one in bars), rtol=1e-4)
    search = {"algorithm": ["ward", "average", "kmeans"], "clusters": [4, 9]}
    of_points = client.cluster_points(vectors, **unit, **search)
    of_words = client.cluster(words, **model, **search)
    assert of_points.trials == of_words.trials
    assert [c.words for c in of_points.clusters] == [c.words for c in of_words.clusters]

"""The clustering service, called in-process."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from polyseme import (
    AlreadyExistsError,
    Client,
    InvalidArgumentError,
    MissingDataError,
    NotFoundError,
    UnknownWordError,
)
from polyseme.cli.main import main
from tests.made import blobs, invented_words, write_vector_file

GROUPS = [
    {"monday", "tuesday", "friday", "saturday"},
    {"violin", "cello", "flute", "oboe"},
    {"new_york", "chicago", "boston"},
]
WORDS = sorted(set().union(*GROUPS))


@pytest.fixture(scope="module")
def grouped():
    return Client().cluster(WORDS)


def texts_of(svg):
    return {element.text for element in ElementTree.parse(svg).iter()}


def test_a_list_gets_its_groups_which_are_stored_and_can_be_asked(client, name):
    typed = [word.replace("_", " ").title() for word in WORDS]
    found = client.cluster([*typed, "cello", " ", "soluton"], name=name)
    assert sorted(sorted(c.words) for c in found.clusters) == sorted(map(sorted, GROUPS))
    assert (found.best.algorithm, found.unknown) == ("ward", ("soluton",))
    assert found.best.silhouette == max(trial.silhouette for trial in found.trials)
    assert client.clustering(name) == found
    assert name in [summary.name for summary in client.clusterings()]
    city, outsider = client.cluster_of_batch(["New York", "bank"], name)
    assert (city.cluster, set(city.name.split(", "))) == (3, GROUPS[2])
    assert isinstance(outsider.error, UnknownWordError)
    with pytest.raises(AlreadyExistsError):
        client.cluster(WORDS, name=name)
    assert len(client.cluster(WORDS, clusters=2, name=name, replace=True).clusters) == 2
    assert client.cluster_of("boston", name).cluster < 3


def test_a_lists_order_changes_nothing(grouped):
    assert Client().cluster(WORDS[::-1]) == grouped


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": WORDS, "clusters": 12}, "between 2 and 10"),
        ({"words": ["cat", "Cat", "soluton"]}, 'has 1 of those given. It lacks "soluton"'),
        ({}, "Give words, or else `top`"),
        ({"words": WORDS, "algorithm": "best"}, "ward, average"),
        ({"words": WORDS, "algorithm": "hdbscan", "clusters": 3}, "its own number"),
        ({"top": 66_000, "algorithm": "spectral"}, r"needs about \d+\.\d GB.*=.minibatch"),
        ({"words": WORDS, "name": "../up"}, "name is 1 to 50"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(InvalidArgumentError, match=message):
        Client().cluster(**options)


def test_exports_keep_words_as_text_and_vectors_beside_their_words(client, tmp_path, name):
    points, truth = blobs(each=5)
    words = ["=1+1", *invented_words(19)]
    client.import_vectors(write_vector_file(tmp_path / "v", words, points), name, vectors_only=True)
    found = client.cluster(top=20, model=name)
    [table] = client.export_clustering(tmp_path / "c.csv", found)
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert {row["word"] for row in rows} == {"'=1+1", *words[1:]}
    vectors, metadata = client.export_clustering(tmp_path / "c.tsv", found.name, model=name)
    listed = list(csv.DictReader(metadata.read_text().splitlines(), delimiter="\t"))
    order = [words.index(row["word"]) for row in listed]
    assert np.loadtxt(vectors) == pytest.approx(points[order], abs=1e-5)
    assert len({(row["cluster"], truth[i]) for row, i in zip(listed, order, strict=True)}) == 4
    with pytest.raises(NotFoundError):
        client.clustering(found.name)


def test_four_words_keep_their_distances_in_three_dimensions(client, starter):
    found = client.project(["cat", "dog", "paris", "oboe", "soluton"], dimensions=3)
    rows = np.array([starter.words.index(place.word) for place in found.places])
    assert (found.method, found.unknown) == ("pca", ("soluton",))
    placed = pdist([(place.x, place.y, place.z) for place in found.places])
    assert placed == pytest.approx(pdist(starter.vectors.unit(rows)), rel=1e-4)


def test_a_map_shows_the_words_and_the_clusters_names(client, grouped, tmp_path):
    picture = client.plot_map(tmp_path / "map.svg", grouped)
    names = {f"{cluster.name} ({len(cluster.words)})" for cluster in grouped.clusters}
    assert names | {cluster.words[0] for cluster in grouped.clusters} <= texts_of(picture.file)


def test_the_other_plots(client, grouped, tmp_path):
    assert set(WORDS) <= texts_of(client.plot_dendrogram(tmp_path / "d.svg", grouped).file)
    client.plot_validation(tmp_path / "v.png", grouped)
    assert (tmp_path / "v.png").read_bytes().startswith(b"\x89PNG")
    pairs = [("France", "Paris"), ("Japan", "Tokyo"), ("Peru", "soluton")]
    picture = client.plot_map(tmp_path / "p.svg", pairs=pairs, colour={"paris": 2.5, "tokyo": 9})
    assert picture.unknown == ("soluton",)
    assert {"france", "tokyo"} <= texts_of(picture.file)
    with pytest.raises(MissingDataError, match="builds no tree"):
        client.plot_dendrogram(
            tmp_path / "k.png", client.cluster(WORDS, clusters=3, algorithm="gmm")
        )


def test_the_command_lists_unknown_words_and_exits_with_one(tmp_path, capsys):
    lines = (f"{n};{word.upper()}\r\n" for n, word in enumerate([*WORDS, "soluton"]))
    (tmp_path / "w.csv").write_text("\ufeffnr;Wort\r\n" + "".join(lines))
    assert main(["cluster", "--words", str(tmp_path / "w.csv"), "-k", "2-4", "--json"]) == 1
    *members, unknown = map(json.loads, capsys.readouterr().out.splitlines())
    assert sorted(member["word"] for member in members) == WORDS
    assert {member["cluster"] for member in members} == {1, 2, 3}
    assert (unknown["word"], unknown["reason"]) == ("SOLUTON", "UNKNOWN_WORD")

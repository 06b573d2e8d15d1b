"""Each RPC is called on each transport, with the smallest input that shows that it worked.

The `rpc` mark names the RPCs that a test stands for, and the test fails unless it sends them. What
a service computes is tested in depth, and in-process, by the other two tiers.
"""

import csv
import json

import numpy as np
import pytest

from polyseme import Client
from polyseme.api import METHODS
from tests.made import (
    TOPICS,
    invented_words,
    random_matrix,
    topical_text,
    write_vector_file,
)

rpc = pytest.mark.rpc

DAYS_AND_INSTRUMENTS = ["friday", "monday", "tuesday", "cello", "oboe", "violin"]
FISH = "He caught a big bass and two trout in the lake."
BAND = "She plays bass and sings in a rock band."
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
QUICK = {"dimensions": 16, "sample": 0, "epochs": 3, "threads": 1}


def test_every_rpc_has_a_test():
    marks = [mark for test in globals().values() for mark in getattr(test, "pytestmark", [])]
    tested = {name for mark in marks if mark.name == "rpc" for name in mark.args}
    assert tested | set(LOOKUPS) == {method.descriptor.name for method in METHODS}


@pytest.fixture
def client(client, request, monkeypatch):
    """A client that has to send the RPCs that the test's mark names."""
    sent, call = set(), client._transport.call

    def note_and_call(method, message):
        sent.add(method.descriptor.name)
        return call(method, message)

    monkeypatch.setattr(client._transport, "call", note_and_call)
    yield client
    assert set(request.node.get_closest_marker("rpc").args) <= sent


@pytest.fixture
def local():
    """An in-process client of the same store, which prepares inputs and gives expected answers."""
    return Client("")


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "topics.txt"
    path.write_text(topical_text())
    return path


@pytest.fixture(scope="module")
def topics(text):
    """The name of a corpus of three topics, and of a model that was trained on it."""
    Client("").create_corpus(text, "topics", replace=True)
    return Client("").train_vectors("topics", "topics", replace=True, **QUICK).name


@pytest.fixture(scope="module")
def read_topics(topics):
    """The name of a copy of that model, with the senses of its text."""
    return Client("").fit(Client("").copy(topics, "read-topics", replace=True).name).name


@pytest.fixture(scope="module")
def clustering():
    return Client("").cluster(DAYS_AND_INSTRUMENTS, clusters=2, name="two-groups", replace=True)


def lookup(name, *arguments, **options):
    """Describe a call of a `Client` method that changes nothing, and is no job."""
    return lambda client: getattr(client, name)(*arguments, **options)


LOOKUPS = {
    "PredictPolysemy": lookup("predict_polysemy", "bass"),
    "BatchPredictPolysemy": lookup("predict_polysemy_batch", ["bass", "nintendo"]),
    "EvaluatePredictor": lookup("evaluate"),
    "FindSenses": lookup("senses", "bass", all=True),
    "ListAmbiguous": lookup("ambiguous", 7, only_terms=True),
    "ProfileWord": lookup("profile", "bass"),
    "MapVocabulary": lookup("atlas", 50),
    "Disambiguate": lookup("disambiguate", "bass", FISH),
    "DisambiguateText": lookup("disambiguate_text", f"{FISH} {BAND}"),
    "BatchDisambiguateText": lookup("disambiguate_text_batch", [FISH, "Of it.", BAND]),
    "InduceSenses": lookup("induce", "bass", [FISH, BAND]),
    "FindRelations": lookup("relations", "cold"),
    "FindNeighbours": lookup("neighbours_batch", ["bank", "bass"], 3, exact=True),
    "MeasureSimilarity": lookup("similarity", "cat", "dog"),
    "SolveAnalogy": lookup("analogy", "France", "Paris", "Germany", 3, exact=True),
    "CompleteWord": lookup("complete", "New Y"),
    "MeasureTps": lookup("tps", "bank", 20, diagram=True),
    "EstimateDimension": lookup("dimension", "bank", 20, estimator="twonn"),
    "FindExamples": lookup("examples", "violin", 3, model="topics"),
    "FindCollocations": lookup("collocations", "violin", 3, model="topics"),
    "EmbedTexts": lookup("embed", "The New York bank, qzxqzx!"),
    "GetClustering": lookup("clustering", "two-groups"),
    "ListClusterings": lookup("clusterings"),
    "FindClusters": lookup("cluster_of", "oboe", "two-groups"),
    "ListModels": lookup("models"),
    "ListCorpora": lookup("corpora"),
}


@pytest.mark.usefixtures("topics", "clustering")
@pytest.mark.parametrize(
    "ask", [pytest.param(ask, id=name, marks=rpc(name)) for name, ask in LOOKUPS.items()]
)
def test_a_lookup_gives_the_in_process_answer(client, local, ask):
    assert (answer := ask(client))
    assert answer == ask(local)


@rpc("TabulateAmbiguous")
def test_the_ranking_is_saved(client, local, tmp_path):
    saved = client.export_ambiguous(tmp_path / "top.csv", 5).read_text("utf-8-sig")
    words = [row["word"] for row in csv.DictReader(saved.splitlines())]
    assert words == [found.word for found in local.ambiguous(5)]


@rpc("CopyModel", "AddSense", "RenameSense", "MergeSenses", "SplitSense", "RemoveSense")
def test_edits_are_seen_at_once_by_another_process(client, local, read_topics, name):
    def labels():
        return {sense.id: sense.label for sense in local.senses("ship", model=name).senses}

    client.copy(read_topics, name)
    client.rename_sense("ship#1", "vessel", model=name)
    client.add_sense("ship", model=name, label="send", examples=["We ship the parcel."])
    assert labels() == {"ship#1": "vessel", "ship#2": "send"}
    assert client.disambiguate("ship", "They ship parcels.", model=name).sense.label == "send"
    client.merge_senses(["ship#1", "ship#2"], model=name)
    client.split_sense("ship#1", model=name, label="part")
    client.remove_sense("ship#1", model=name)
    assert labels() == {"ship#3": "part"}


@rpc("ImportGlossary", "MoveExample", "UndoEdit", "ListEdits", "ExportGlossary")
def test_a_glossary_goes_in_and_out(client, name, tmp_path):
    (tmp_path / "in.csv").write_text("word,label\nbass,fish\nbass,guitar\n")
    client.import_glossary(tmp_path / "in.csv", model=name)
    client.move_example("bass#1", FISH, model=name)
    client.move_example("bass#2", BAND, model=name)
    client.undo(model=name)
    assert [edit.action for edit in client.history(model=name)] == [
        "undo",
        "move",
        "move",
        "import",
    ]
    rows = json.loads(client.export_glossary(tmp_path / "out.json", model=name).read_text())
    assert {row["label"]: row["examples"] for row in rows} == {"fish": [FISH], "guitar": []}


@rpc("CompareModels")
def test_models_are_compared(client, local, read_topics):
    assert (found := client.compare(read_topics, top=3))
    assert found == local.compare(read_topics, top=3)


@rpc("TagFiles")
def test_files_are_tagged(client, local, tmp_path):
    (tmp_path / "a.html").write_text(f"<html><p>{FISH}</p>\n<p>{BAND}</p></html>")
    tags = client.tag(tmp_path, words=["bass"])
    assert [(tag.line, tag.sense) for tag in tags] == [
        (line, local.disambiguate("bass", text).sense.id)
        for line, text in enumerate([FISH, BAND], 1)
    ]


@rpc("CreateCorpus", "UploadFile", "GetJob", "ListJobs", "DeleteCorpus")
def test_a_corpus_is_made_and_deleted(client, local, text, name):
    corpus = client.create_corpus(text, name, language="en")
    assert (corpus.tokens, corpus.words) == (12_000, 24)
    newest = client.jobs()[0]
    assert (newest.kind, newest.subject, newest.state) == ("CreateCorpus", name, "succeeded")
    client.delete_corpus(name)
    assert corpus not in local.corpora()


@rpc("TrainVectors", "DeleteModel")
def test_vectors_are_trained_and_deleted(client, local, topics, name):
    model = client.train_vectors(topics, name, **QUICK)
    assert local.neighbours("ship", model=name) == local.neighbours("ship", model=topics)
    client.delete_model(name)
    assert model not in local.models()


@rpc("TrainModel")
def test_a_model_is_trained_on_a_text(client, local, text, name):
    model = client.train(text, name, language="en", vectors_only=True, **QUICK)
    assert (model.name, model.words, model.dimensions) == (name, 24, 16)
    assert {near.word for near in local.neighbours("ship", 7, model=name)} == set(TOPICS["sea"][1:])
    assert local.examples("ship", model=name)[0].file == str(text)


@rpc("CancelJob")
def test_a_job_is_cancelled(client, local, text, name):
    job = local.start_train(text, name, sample=0, epochs=1000)
    assert client.cancel(job).id == job.id
    assert local.follow(job).state == "cancelled"


@rpc("ImportModel", "FitPredictor")
def test_vectors_are_imported_and_a_predictor_is_fitted(client, tmp_path, name):
    words, matrix = invented_words(200), random_matrix(200, 4)
    file = write_vector_file(tmp_path / "v.txt", words, matrix)
    assert client.import_vectors(file, name, vectors_only=True).words == 200
    rows = (f"{word},{1 + 3 * (x > 0)}\n" for word, x in zip(words, matrix[:, 0], strict=True))
    (table := tmp_path / "labels.csv").write_text("".join(rows))
    assert client.fit(name, labels=table).labels == str(table)
    assert client.evaluate(model=name)[0].auc > 0.8


@rpc("ImportModel")
def test_a_matrix_in_memory_is_imported_with_its_words(client, name):
    words, matrix = invented_words(300), random_matrix(300, 1_000)  # It takes two chunks.
    matrix[-1] = matrix[0]
    assert client.import_vectors((words, matrix), name, vectors_only=True).words == 300
    assert client.neighbours(words[0], 1, model=name)[0].word == words[-1]


@rpc("ExportVectors", "DownloadFile", "DeleteFile")
def test_vectors_are_exported(client, topics, tmp_path, home):
    lines = client.export(tmp_path / "v.txt", model=topics, format="glove").read_text().splitlines()
    assert {line.split()[0] for line in lines} == set().union(*TOPICS.values())
    assert not list(home.glob("files/*"))


@rpc("ExportSenses")
def test_senses_are_exported(client, jargon, tmp_path):
    assert "\ncrane#2 " in client.export(tmp_path / "v", model=jargon[0], senses=True).read_text()


@rpc("ExportFeatures")
def test_features_are_exported(client, local, tmp_path, name):
    file = write_vector_file(tmp_path / "v.txt", invented_words(60), random_matrix(60))
    local.import_vectors(file, name, vectors_only=True)
    saved = client.export_features(tmp_path / "f.csv", top=1, model=name).read_text("utf-8-sig")
    [row] = csv.DictReader(saved.splitlines())
    assert float(row["tps_50"]) == pytest.approx(local.tps(row["word"], model=name).tps, rel=1e-4)


@rpc("EvaluateVectors")
def test_vectors_are_scored(client, tmp_path):
    (tmp_path / "pairs.csv").write_text("cat,dog,9\ncat,tax,1\ncat,lion,8\ncat,qzxqzx,5\n")
    [score] = client.evaluate_vectors(tmp_path / "pairs.csv")
    assert (score.measure, score.items, score.coverage) == ("spearman", 4, 0.75)


@rpc("EvaluatePlanted")
def test_planted_homonyms_are_scored(client, jargon):
    scores = client.evaluate_planted(model=jargon[0], pairs=10)
    assert (scores.pairs, scores.auc > 0.5) == (10, True)


@rpc("EvaluateSenses")
def test_senses_are_scored(client, tmp_path):
    for split, uses in {"train": [FISH, BAND], "test": [FISH, BAND, BAND, BAND]}.items():
        lines = (f"{use.split().index('bass')}\t{use}\n" for use in uses)
        (tmp_path / f"{split}.data.txt").write_text("".join(lines))
        (tmp_path / f"{split}.gold.txt").write_text("".join(f"{use == BAND:d}\n" for use in uses))
    row = client.evaluate_senses(tmp_path, encoder="static")[0]
    assert (row.dataset, row.measure, row.encoder) == ("CoarseWSD-20", "accuracy", "static")
    assert (row.items, row.score, row.baseline) == (4, 1, 1 / 4)


@rpc("EvaluateSemeval")
def test_semeval_is_scored(client, tmp_path):
    uses = (
        f"<bass.n.{number}><TargetSentence>{use}</TargetSentence></bass.n.{number}>"
        for number, use in enumerate([FISH, BAND])
    )
    (tmp_path / "bass.n.xml").write_text(f"<bass.n.test>{''.join(uses)}</bass.n.test>")
    (tmp_path / "all.key").write_text("bass.n bass.n.0 fish\nbass.n bass.n.1 music\n")
    scores = {row.system: row for row in client.evaluate_semeval(tmp_path)}
    assert (scores["one cluster"].groups, scores["one cluster"].v_measure) == (1, 0)


@rpc("RunStudy")
def test_a_study_is_reported(client, tmp_path):
    page, numbers = client.study(tmp_path / "s.html", sections=["agreement"])
    assert "two models or more" in page.read_text()
    assert "agreement" in json.loads(numbers.read_text())


@rpc("SurveyTps")
def test_tps_is_surveyed(client, local):
    found = [one.tps for one in client.tps_batch(["bank"], [10, 30])]
    assert found == pytest.approx([local.tps("bank", n).tps for n in (10, 30)])


@rpc("SurveyDimension")
def test_dimensions_are_surveyed(client, local):
    found = [one.dimension for one in client.dimension_batch(["bank"], [10, 30])]
    assert found == pytest.approx([local.dimension("bank", k).dimension for k in (10, 30)])


@rpc("EstimateGlobalDimension")
def test_a_clouds_dimension_is_estimated(client):
    wide = random_matrix(100, 3) @ random_matrix(3, 12_000)  # It is larger than a request may be.
    [found] = client.global_dimension_points(wide, 10)
    assert (found.points, found.dimension) == (100, pytest.approx(3, abs=0.5))


@rpc("DetectAnomalies")
def test_anomalies_are_detected(client):
    found = client.gad_points(np.mgrid[:7, :7].reshape(2, -1).T, inner=1.9, outer=2.9)
    assert (found[0].kind, found[24].kind) == ("boundary", "manifold")


@rpc("ComputeDiagrams")
def test_a_diagram_is_computed(client):
    [bar] = client.diagram_points(SQUARE).bars
    assert (bar.birth, bar.death) == pytest.approx((1, 2**0.5))


@rpc("CompareDiagrams")
def test_diagrams_are_compared(client):
    [distance] = client.compare_diagrams([[(0, 4)], [(0, 5)]])
    assert (distance.wasserstein, distance.bottleneck) == pytest.approx((1, 1), rel=1e-3)


@rpc("ImageDiagrams")
def test_a_diagram_becomes_an_image(client):
    [image] = client.persistence_images([[(1, 4)]], 3)
    assert (image.extent, len(image.pixels), max(image.pixels) > 0) == (4, 9, True)


@rpc("ClusterWords")
def test_words_are_clustered(client):
    found = client.cluster([*DAYS_AND_INSTRUMENTS, "soluton"], clusters=2)
    groups = sorted(sorted(cluster.words) for cluster in found.clusters)
    assert groups == [DAYS_AND_INSTRUMENTS[3:], DAYS_AND_INSTRUMENTS[:3]]
    assert found.unknown == ("soluton",)


@rpc("ClusterWords", "DrawMap", "ProjectWords", "DeleteClustering")
def test_labelled_points_are_clustered_and_mapped(client, name, tmp_path):
    points = np.array([[0, 0], [9, 9], [0, 1], [9, 8], [8, 9]], np.float32)
    found = client.cluster_points(points, labels=list("abcde"), name=name)
    assert [sorted(cluster.words) for cluster in found.clusters] == [list("bde"), list("ac")]
    client.plot_map_points(tmp_path / "map.svg", points, labels=["水", *"bcde"])
    assert "水" in (tmp_path / "map.svg").read_text()
    assert [place.index for place in client.project_points(points).places] == [0, 1, 2, 3, 4]
    client.delete_clustering(found)
    assert name not in [one.name for one in client.clusterings()]


@rpc("ExportClustering")
def test_a_clustering_is_exported(client, clustering, tmp_path):
    vectors, _ = client.export_clustering(tmp_path / "c.tsv", clustering)
    assert np.loadtxt(vectors).shape == (6, 300)


@rpc("ProjectWords")
def test_words_are_projected(client):
    found = client.project(DAYS_AND_INSTRUMENTS)
    is_on_the_left = {place.word: place.x < 0 for place in found.places}
    assert is_on_the_left.keys() == set(DAYS_AND_INSTRUMENTS)
    assert is_on_the_left["monday"] == is_on_the_left["friday"] != is_on_the_left["oboe"]


@rpc("DrawMap")
def test_a_map_is_drawn(client, clustering, tmp_path):
    client.plot_map(tmp_path / "map.svg", clustering)
    assert clustering.clusters[0].name in (tmp_path / "map.svg").read_text()


@rpc("DrawClustering")
def test_a_dendrogram_is_drawn(client, clustering, tmp_path):
    client.plot_dendrogram(tmp_path / "tree.png", clustering)
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")

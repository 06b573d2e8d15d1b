"""Deleting a model leaves nothing that was derived from it."""

import threading

import pytest

from polyseme import Client, JobCancelledError, NotFoundError
from polyseme.v1 import clustering_pb2, index_pb2, store_pb2
from polyseme_services.handlers import exports
from polyseme_services.handlers.shelves import model_shelf
from tests.made import random_matrix, topical_text, write_vector_file


def test_a_model_keeps_its_text_when_its_corpus_is_deleted(client, name, tmp_path):
    (tmp_path / "text.txt").write_text(text := topical_text())
    corpus = client.create_corpus(tmp_path / "text.txt", name)
    assert corpus in client.corpora()
    client.train_vectors(name, name, epochs=1, dimensions=8)
    client.delete_corpus(name)
    assert name not in [corpus.name for corpus in client.corpora()]
    assert client.examples(text.split()[0], model=name)


WORDS = [f"confidential{number}" for number in range(120)]


@pytest.fixture
def vectors(tmp_path):
    return write_vector_file(tmp_path / "v.txt", WORDS, random_matrix(len(WORDS)))


def start_export(client, model):
    """As a direct caller does, who need not fetch the file."""
    return client._job(index_pb2.ExportVectorsRequest, model=model)


def download(client, file):
    return client._call(store_pb2.DownloadFileRequest, id=file.id).data


def files_that_hold(home, text):
    files = [path for path in home.rglob("*") if path.is_file()]
    return [path for path in files if text.encode() in path.read_bytes()]


def test_exports_and_results_go_with_their_model_and_no_other(tmp_path, monkeypatch, vectors):
    monkeypatch.setenv("POLYSEME_HOME", str(home := tmp_path / "store"))
    client = Client()
    other = write_vector_file(tmp_path / "o.txt", ["a", "b"], random_matrix(2))
    client.import_vectors(other, "other", vectors_only=True)
    client.import_vectors(vectors, "gone", vectors_only=True)
    gone, kept = (client.wait(start_export(client, model)) for model in ("gone", "other"))
    client.import_vectors(vectors, "gone", vectors_only=True, replace=True)
    client.tps_batch(WORDS[:2], [5, 10], model="gone")
    client.cluster(top=20, clusters=2, name="groups", model="gone")
    client.wait(client._job(clustering_pb2.DrawMapRequest, top=9, format="svg", model="gone"))
    assert len(files_that_hold(home, "confidential")) >= 5

    client.delete_model("gone")

    assert files_that_hold(home, "confidential") == []
    with pytest.raises(NotFoundError):
        download(client, gone.file)
    assert download(client, kept.file)
    assert {job.subject for job in client.jobs()} == {"other"}


def test_an_export_that_ends_after_the_deletion_is_thrown_away(vectors, name, monkeypatch, home):
    client, is_written, is_deleted = Client(), threading.Event(), threading.Event()
    client.import_vectors(vectors, name, vectors_only=True)
    write_vectors = exports.write_vectors

    def write_and_pause(*arguments):
        write_vectors(*arguments)
        is_written.set()
        is_deleted.wait(60)

    monkeypatch.setattr(exports, "write_vectors", write_and_pause)
    job = start_export(client, name)
    is_written.wait(60)
    client.delete_model(name)
    is_deleted.set()
    with pytest.raises(JobCancelledError, match="has been deleted"):
        client.wait(job)
    assert not list(home.glob("files/*"))


def test_a_job_that_makes_the_model_anew_outlives_the_deletion(vectors, name, tmp_path):
    (tmp_path / "text.txt").write_text(topical_text())
    (client := Client()).import_vectors(vectors, name, vectors_only=True)
    job = client.start_train(tmp_path / "text.txt", name, replace=True, epochs=1000, sample=0)
    client.delete_model(name)
    assert not client.job(job.id).done
    assert client.follow(client.cancel(job)).state == "cancelled"


def test_a_deletion_that_was_cut_off_is_finished_by_the_next(vectors, name, home):
    (client := Client()).import_vectors(vectors, name, vectors_only=True)
    export = client.wait(start_export(client, name))
    model_shelf(home).delete(name)
    for call in (lambda: client.delete_model(name), lambda: download(client, export.file)):
        with pytest.raises(NotFoundError):
            call()

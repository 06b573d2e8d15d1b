"""No slip costs a model, or the work of a job."""

import gzip
from functools import partial

import numpy as np
import pytest

from polyseme import AlreadyExistsError, BadFileError, Client, MissingDataError
from tests.conftest import in_process_and_on_ray
from tests.made import invented_words, random_matrix, topical_text, write_vector_file

WORDS = invented_words(300)
ENDLESS = {"sample": 0, "epochs": 1000, "negatives": 100, "threads": 1, "language": "en"}
QUICK = {"sample": 0, "epochs": 1, "dimensions": 8, "language": "en", "replace": True}


@pytest.fixture
def vectors(tmp_path):
    return write_vector_file(tmp_path / "v.vec", WORDS, random_matrix(len(WORDS)))


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(topical_text())
    return tmp_path / "text.txt"


@pytest.fixture
def model(vectors, name):
    return Client().import_vectors(vectors, name, vectors_only=True)


@pytest.mark.parametrize("form", ["word2vec", "word2vec-binary", "glove", "fasttext"])
def test_vectors_are_not_trained_on_as_prose(model, tmp_path, form):
    file = (client := Client()).export(tmp_path / "file.txt", model=model.name, format=form)
    (packed := tmp_path / "file.gz").write_bytes(gzip.compress(file.read_bytes()))
    for path in (file, packed):
        with pytest.raises(BadFileError, match="polyseme import"):
            client.train(path, model.name, replace=True)
    assert model in client.models()


def test_no_other_tools_vectors_are_read_as_prose(data, name):
    for path in (data / "vector-files").iterdir():
        with pytest.raises(BadFileError, match="polyseme import"):
            Client().create_corpus(path, name)


def test_vectors_among_documents_are_left_out_and_figures_are_not(text, vectors, name):
    text.write_text("2026 12\nNorth 1 2 3\nSouth 4 5 6\nEast 7 8 9\n")
    corpus = Client().create_corpus([text, vectors], name, language="en", phrase_passes=0)
    assert corpus.sentences == 4
    assert [vectors.name in note and "polyseme import" in note for note in corpus.notes] == [True]


def test_a_table_of_texts_with_many_labels_is_not_taken_for_vectors(tmp_path, name):
    rows = [f"{line}\t" + "\t".join("01101001") for line in topical_text(50).splitlines()]
    (tmp_path / "labelled.tsv").write_text("\n".join(["text\t" + "\t".join("abcdefgh"), *rows]))
    assert Client().create_corpus(tmp_path / "labelled.tsv", name).sentences == 50


def test_a_model_of_a_few_words_replaces_no_usable_one(model, text, tmp_path):
    client = Client()
    few = write_vector_file(tmp_path / "few.vec", WORDS[:14], random_matrix(14))
    alike = write_vector_file(
        tmp_path / "alike.vec", WORDS, np.resize(random_matrix(14), (300, 16))
    )
    client.create_corpus(text, model.name)
    for replace in (
        lambda: client.train(text, model.name, **QUICK),
        lambda: client.train(text, model.name, vectors_only=True, **QUICK),
        lambda: client.train_vectors(model.name, model.name, epochs=1, sample=0, replace=True),
        lambda: client.import_vectors(few, model.name, replace=True),
        lambda: client.import_vectors(few, model.name, vectors_only=True, replace=True),
        lambda: client.import_vectors(alike, model.name, replace=True),
    ):
        with pytest.raises(MissingDataError, match=r"was kept.* It has [12]4 words"):
            replace()
    assert model in client.models()
    for _ in range(2):  # It may be made, and may replace its like.
        assert client.train(text, f"{model.name}-small", **QUICK).words == 24


def test_a_model_without_senses_replaces_no_usable_one(model, text):
    text.write_text("".join(f"{' '.join(row)}.\n" for row in np.reshape(WORDS, (-1, 10))) * 6)
    with pytest.raises(MissingDataError, match=r"was kept.* no word occurs 20 times"):
        Client().train(text, model.name, phrase_passes=0, **QUICK)
    assert model in Client().models()


def test_a_predictor_that_guesses_replaces_none_that_works(model, vectors, tmp_path):
    def table(several):
        lines = (f"{word},{1 + 3 * x}\n" for word, x in zip(WORDS, several, strict=True))
        (tmp_path / "labels.csv").write_text("".join(lines))
        return tmp_path / "labels.csv"

    client = Client()
    client.fit(model.name, labels=table(random_matrix(300)[:, 0] > 0))
    scores = client.evaluate(model=model.name)
    junk = {"labels": table(random_matrix(300, seed=1)[:, 0] > 0), "replace": True}
    for replace in (client.fit, partial(client.import_vectors, vectors)):
        with pytest.raises(MissingDataError, match=r"was kept.* little better than chance"):
            replace(model.name, **junk)
    assert client.evaluate(model=model.name) == scores


@in_process_and_on_ray
def test_a_name_that_a_job_holds_is_refused_at_once(client, text, vectors, name):
    first = client.start_train(text, name, **ENDLESS)
    try:
        for replace in (False, True):
            with pytest.raises(AlreadyExistsError, match=f"being made by job {first.id}"):
                client.start_import(vectors, name, replace=replace)
    finally:
        client.cancel(first)
    assert client.import_vectors(vectors, name, vectors_only=True).words == len(WORDS)
    assert client.follow(first).state == "cancelled"


def test_a_bad_label_table_is_read_by_the_job_and_before_its_long_work(text, name, tmp_path):
    (tmp_path / "labels.csv").write_text("bank,many\nbass,few\n")
    job = Client().start_train(text, name, labels=tmp_path / "labels.csv", **ENDLESS)
    with pytest.raises(BadFileError, match=r"labels\.csv, line 1"):
        Client().wait(job)

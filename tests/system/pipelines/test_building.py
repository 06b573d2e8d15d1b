"""Training, importing and fitting, from files to a published model."""

import numpy as np
import pytest

from polyseme import (
    AlreadyExistsError,
    BadFileError,
    MissingDataError,
)
from tests.conftest import leftovers
from tests.made import TOPICS, invented_words, random_matrix, topical_text, write_vector_file

SMALL = {"dimensions": 16, "sample": 0, "epochs": 3, "threads": 1}


def test_training_gives_topics_and_examples(client, text, name):
    model = client.train(text, name, **SMALL)
    assert (model.name, model.words, model.dimensions, model.labels) == (name, 24, 16, "")
    assert model in client.models()
    assert {near.word for near in client.neighbours("ship", 7, model=name)} == set(
        TOPICS["sea"][1:]
    )
    assert client.predict_polysemy("ship", model=name).frequency == pytest.approx(1e6 / 24, rel=0.2)
    examples = client.examples("Violin", 3, model=name)
    assert len(examples) == 3
    for example in examples:
        assert example.file == str(text / "a.txt.gz")
        assert "violin" in example.text.lower()
        assert example.text.startswith(topical_text().splitlines()[example.line - 1])


def test_a_model_keeps_its_examples_when_its_corpus_is_replaced(client, text, name):
    corpus = client.create_corpus(text, name, normalisation="thesis", language="en-GB")
    assert (corpus.tokens, corpus.words, corpus.language) == (12_000, 24, "en")
    client.train_vectors(name, name, **SMALL)
    (text / "other.txt").write_text("Something else entirely.")
    assert client.create_corpus(text / "other.txt", name, replace=True).tokens == 3
    assert "cow" in client.examples("cow", model=name)[0].text.lower()


def test_import_then_fit_on_a_table(client, vectors, name, tmp_path):
    client.import_vectors(vectors, name, vectors_only=True)
    words, first = invented_words(300), random_matrix(300)[:, 0]
    assert f"polyseme fit --model {name}" in client.predict_polysemy(words[0], model=name).note
    assert "No labels" in client.fit(name).notes[-1]
    assert client.predict_polysemy(words[0], model=name).senses
    with pytest.raises(MissingDataError, match="No labels"):
        client.fit(name)

    table = tmp_path / "labels.csv"
    table.write_text(
        "".join(f"{w},{1 + 3 * (x > 0)}\n" for w, x in zip(words[:250], first, strict=False))
    )
    assert client.fit(name, labels=table).labels == str(table)
    unlabelled = client.predict_polysemy_batch(words[250:], model=name)
    assert {result.dictionary_senses for result in unlabelled} == {None}
    assert np.mean([result.probability > 0.5 for result in unlabelled] == (first[250:] > 0)) > 0.8
    with pytest.raises(AlreadyExistsError, match="replace"):
        client.fit(name, labels=table)


def test_nothing_is_replaced_unasked(client, vectors, name, tmp_path, home):
    client.import_vectors(vectors, name, vectors_only=True)
    assert client.neighbours(invented_words(1)[0], model=name)
    others = [f"other{number}" for number in range(120)]
    other = write_vector_file(tmp_path / "other.txt", others, random_matrix(len(others)))
    with pytest.raises(AlreadyExistsError, match="replace"):
        client.import_vectors(other, name)
    client.import_vectors(other, name, vectors_only=True, replace=True)
    assert client.neighbours("other0", model=name)[0].word in others
    assert len(leftovers(home, name)) == 2  # The link and one folder.


def test_an_unusable_table_does_not_cost_the_model_that_it_would_replace(
    client, vectors, name, tmp_path
):
    before = client.import_vectors(vectors, name, vectors_only=True)
    (tmp_path / "labels.csv").write_text("bank,18\n")
    with pytest.raises(MissingDataError, match="Too few labels"):
        client.import_vectors(vectors, name, labels=tmp_path / "labels.csv", replace=True)
    assert before in client.models()


def test_a_missing_file_is_named(client, name):
    with pytest.raises(BadFileError, match=r"nowhere\.txt: No such file"):
        client.import_vectors("nowhere.txt", name)


def test_an_imported_model_has_no_examples(client, german):
    with pytest.raises(MissingDataError, match="no text"):
        client.examples("gift", model=german)

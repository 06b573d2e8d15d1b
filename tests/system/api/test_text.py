import json

import numpy as np
import pytest

from polyseme import (
    BadFileError,
    Client,
    Failure,
    InvalidArgumentError,
    MissingDataError,
    UnknownWordError,
)
from tests.made import GERMAN, random_matrix, topical_text, write_vector_file


@pytest.fixture(scope="module")
def travel(home, tmp_path_factory):
    """A model of a text with phrases in it."""
    path = tmp_path_factory.mktemp("travel") / "travel.txt"
    path.write_text(topical_text() + "Ship to New York.\nNew York sail.\nNew mast.\n" * 10)
    return Client().train(path, "travel", dimensions=16, epochs=3, vectors_only=True).name


def test_a_phrase_is_one_token_and_is_found_as_typed(client, travel):
    assert client.predict_polysemy("New York", model=travel).word == "new_york"
    assert client.examples("new york", 1, model=travel)[0].text == "Ship to New York."


def test_a_word_that_occurs_only_in_a_phrase_has_a_vector_and_examples(client, travel):
    assert client.predict_polysemy("York", model=travel).word == "york"
    assert len(client.examples("York", 100, model=travel)) == 20


def test_a_phrase_is_found_as_a_text_would_spell_it(client):
    found = [client.predict_polysemy(typed).word for typed in ("St. Louis", "X-ray")]
    assert found == ["st_louis", "x_ray"]
    with pytest.raises(UnknownWordError):
        client.predict_polysemy("C++")


def test_any_words_in_a_row_have_examples(client, travel):
    found = client.examples("to New York", 100, model=travel)
    assert [example.text for example in found] == ["Ship to New York."] * 10
    assert client.examples("York to", model=travel) == []


def test_collocations_have_their_count_and_pmi(client, travel):
    best = client.collocations("York", model=travel)[0]
    assert (best.first, best.second, best.count) == ("new", "york", 20)
    assert best.pmi == pytest.approx(np.log2(20 * 12_090 / (30 * 20)))
    pairs = {(c.first, c.second, c.count) for c in client.collocations("New York", model=travel)}
    assert pairs == {("to", "new york", 10), ("new york", "sail", 10)}
    with pytest.raises(UnknownWordError):
        client.collocations("boston", model=travel)
    with pytest.raises(MissingDataError, match="no text"):
        client.collocations("bank")


def test_a_texts_vector_is_the_weighted_average_of_its_words(client, starter):
    rows = [starter.vocabulary.find(word) for word in ("the", "new_york", "bank", "bank")]
    weights = 1e-3 / (1e-3 + starter.counts[rows] / starter.counts.sum())
    expected = weights @ starter.vectors.matrix[rows]
    found = client.embed("The New York bank, qzxqzx bank!")
    assert (found.words, found.unknown) == (4, ("qzxqzx",))
    assert found.vector == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)


def test_a_text_without_a_known_word_fails_alone(client):
    results = client.embed_batch(["", "bank", "qzxqzx"])
    assert [isinstance(result, Failure) for result in results] == [True, False, True]


def test_long_documents_are_split_over_requests(client):
    assert len(client.embed_batch(["river" + " " * 900_000] * 6)) == 6


def test_relations_stand_beside_the_models_neighbours(client):
    found = {(row.relation, row.word): row for row in client.relations("Cold")}
    hot = found["antonym", "hot"]
    assert hot.similarity == pytest.approx(client.similarity("cold", "hot").similarity)
    assert client.neighbours("cold", hot.rank)[-1].word == "hot"
    assert found["hypernym", "respiratory_disorder"].rank is None
    with pytest.raises(UnknownWordError, match="not in WordNet"):
        client.relations("qzxqzx")


def test_wordnet_is_not_consulted_for_another_language(client, tmp_path, name):
    path = write_vector_file(tmp_path / "de.txt", GERMAN, random_matrix(len(GERMAN)))
    client.import_vectors(path, name, language="de", vectors_only=True)
    with pytest.raises(MissingDataError, match="is for English"):
        client.relations("die", model=name)


def test_vectors_are_scored_with_their_coverage(client, tmp_path, home):
    (tmp_path / "pairs.csv").write_text("cat,dog,9\ncat,lion,8\ncat,tax,1\ncat,qzxqzx,5\n")
    [score] = client.evaluate_vectors(tmp_path / "pairs.csv")
    assert (score.measure, score.items, score.coverage) == ("spearman", 4, 0.75)
    assert score.score >= 0.5
    assert not list(home.glob("files/*"))


def test_a_corpus_comes_from_the_data_folder_and_stays_there(client, home, name):
    folder = home / "data" / name
    folder.mkdir(parents=True)
    (folder / "a.jsonl").write_text(json.dumps({"body": "One two three."}) + "\n{")
    corpus = client.create_corpus(name, name, from_data=True, text_field="body", language="en")
    assert corpus.tokens == 3
    assert corpus.notes == (f"Broken records, left out: 1 ({name}/a.jsonl, line 2).",)
    assert (folder / "a.jsonl").exists()


def test_nothing_outside_the_data_folder_is_read(client, home, name, tmp_path):
    (home / "data" / name).mkdir(parents=True)
    (tmp_path / "private.txt").write_text("Private.")
    (home / "data" / name / "link.txt").symlink_to(tmp_path / "private.txt")
    for path in (tmp_path / "private.txt", "../models", name):
        with pytest.raises(InvalidArgumentError, match="not within the data folder"):
            client.create_corpus(path, name, from_data=True)
    with pytest.raises(BadFileError, match='no files at "absent"'):
        client.create_corpus("absent", name, from_data=True)


def test_shards_are_tasks_on_ray(gateway, tmp_path, name):
    for number in range(3):
        (tmp_path / f"{number}.txt").write_text(topical_text(100, number) + " " * (1 << 22))
    client = Client(gateway.grpc)
    assert client.create_corpus(tmp_path, name, language="en").tokens == 2_400
    (tmp_path / "3.csv").write_text("a,b\n")
    with pytest.raises(BadFileError, match=r"3\.csv has no text"):
        client.create_corpus(tmp_path, name, replace=True)

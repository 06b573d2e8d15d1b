"""Stores that earlier releases wrote still open, give the same answers, and can be changed."""

import json
import tarfile
import time
from pathlib import Path

import pytest

from polyseme import Client, NotFoundError
from polyseme_services.vectors.scann_index import scann_available
from polyseme_services.vectors.search import ExactSearch
from tests.contract.released.write_store import as_json, questions, topic_word

QUESTIONS = list(questions(None, "", None))
needs_scann = pytest.mark.skipif(not scann_available(), reason="ScaNN has no wheel here")


@pytest.fixture(params=[1, 2], ids="format {}".format)
def format_version(request):
    return request.param


@pytest.fixture
def store(format_version, tmp_path, monkeypatch):
    """Unpack the store of that format, and make it the one that a new `Client` opens."""

    def as_if_new(member, folder):
        """Date each file now, since the records of old jobs are cleared."""
        return tarfile.data_filter(member, folder).replace(mtime=time.time(), deep=False)

    path = Path(__file__).with_name("released") / f"format_{format_version}.tar.xz"
    with tarfile.open(path) as archive:
        archive.extractall(tmp_path, filter=as_if_new)
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def assert_same(found, recorded, place):
    """Compare numbers to within rounding, and allow fields and notes that have been added."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert_same(found[key], value, f"{place}.{key}")
    elif place.endswith(".notes"):
        assert found[: len(recorded)] == recorded, place
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), place
        for index, value in enumerate(recorded):
            assert_same(found[index], value, f"{place}[{index}]")
    elif isinstance(recorded, float):
        assert found == pytest.approx(recorded, rel=1e-3, abs=1e-5), place
    else:
        assert found == recorded, place


def check_answer(store, question):
    """Ask today's code one question, and compare its answer with that of the store's writer."""
    recorded = json.loads(store.with_name("answers.json").read_text())
    ask = questions(Client(), recorded["job"]["id"], store.parent)[question]
    assert_same(as_json(ask()), recorded[question], question)


def test_the_archive_holds_what_is_particular_to_its_format(store, format_version):
    trained, indexed = store / "models" / "trained", store / "models" / "indexed"
    for model in (trained, indexed):
        assert json.loads((model / "manifest.json").read_text())["format_version"] == format_version
    parts = {"corpus", "senses", "predictor", "clusterings", "features"}
    assert parts <= {path.name for path in trained.iterdir()}
    searchers = [path.parent.name for path in sorted(indexed.glob("index/**/scann_config.pb"))]
    assert searchers == {1: ["index"], 2: ["0", "1", "2"]}[format_version]
    assert (indexed / "words.npy").exists() == (format_version == 2)


@pytest.mark.parametrize("question", [one for one in QUESTIONS if not one.startswith("indexed")])
def test_the_answers_are_those_that_the_release_gave(store, question):
    check_answer(store, question)


def test_a_text_gets_the_confidences_that_the_release_gave(store):
    """The archives hold no confidence, so these are the answers of commit 2c91991."""
    first, second = ([topic_word(topic, number) for number in range(5)] for topic in (0, 1))
    text = (
        f"{first[1].title()} crane.\n{second[1].title()} Cranes {first[2]} {second[2]}.\nCrane.\n"
        f"{topic_word(5, 1).title()} crane {first[3]} {first[4]}."
    )
    found = Client().disambiguate_text(text, model="trained")
    assert [(one.sense.id, one.start, one.confidence, one.decided) for one in found] == [
        ("crane#1", 10, 0.634, True),
        ("crane#2", 27, 0.552, False),
        ("crane#1", 55, 0.509, False),
        ("crane#1", 72, 0.7, True),
    ]


def test_a_model_that_is_imported_again_follows_the_revision_of_the_release(store, tmp_path):
    client, word = Client(), topic_word(3, 0)
    before = client.senses(word, model="trained")
    client.import_vectors(
        client.export(tmp_path / "v.bin", model="trained"), "trained", replace=True
    )
    after = client.senses(word, model="trained")
    assert (before.revision, after.revision, after.senses[0].id) == (1, 2, before.senses[0].id)


@needs_scann
@pytest.mark.parametrize("question", [one for one in QUESTIONS if one.startswith("indexed")])
def test_the_scann_index_gives_the_same_answers_without_exact_search(store, question, monkeypatch):
    monkeypatch.setattr(ExactSearch, "nearest", lambda *_: pytest.fail("The index was not used."))
    check_answer(store, question)


def test_new_work_can_build_on_what_is_stored(store):
    client, word = Client(), topic_word(3, 0)
    retrained = client.train_vectors("text", "retrained", dimensions=8, epochs=1)
    client.cluster(top=20, clusters=2, name="pair", model="trained")
    client.fit("indexed")
    assert retrained.words == 301
    assert client.examples(word, model="retrained") == client.examples(word, model="trained")
    assert [one.name for one in client.clusterings(model="trained")] == ["pair", "topics"]
    assert client.senses("w7", model="indexed").senses
    check_answer(store, "prediction")


def test_what_is_stored_can_be_replaced_and_deleted(store, tmp_path):
    client = Client()
    assert [corpus.name for corpus in client.corpora()] == ["text"]
    client.delete_corpus("text")
    check_answer(store, "examples")
    vectors = client.export(tmp_path / "vectors.bin", model="trained")
    assert client.import_vectors(vectors, "indexed", vectors_only=True, replace=True).words == 301
    for model in ("trained", "indexed"):
        client.delete_model(model)
        with pytest.raises(NotFoundError):
            client.neighbours("crane", model=model)
    assert [path.name for path in store.glob("[mc]o*/*") if ".lock" not in path.name] == []

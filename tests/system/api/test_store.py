import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from polyseme import Client, InvalidArgumentError, NotFoundError
from polyseme.cli.main import main
from tests.made import random_matrix, topical_text, write_vector_file


def vector_file(folder, prefix):
    words = ["shared", *(f"{prefix}{number}" for number in range(200))]
    return write_vector_file(folder / prefix, words, random_matrix(201, seed=len(prefix)))


def test_a_deleted_model_is_gone_from_the_services_and_the_disk(client, name, tmp_path, home):
    client.import_vectors(vector_file(tmp_path, "w"), name, vectors_only=True)
    assert client.neighbours("shared", model=name)
    client.delete_model(name)
    for call in (
        lambda: client.neighbours("shared", model=name),
        lambda: client.delete_model(name),
    ):
        with pytest.raises(NotFoundError):
            call()
    assert list(home.glob(f"models/*{name}*")) == []


def test_a_model_keeps_its_text_when_its_corpus_is_deleted(client, name, tmp_path):
    (tmp_path / "text.txt").write_text(text := topical_text())
    corpus = client.create_corpus(tmp_path / "text.txt", name)
    assert corpus in client.corpora()
    client.train_vectors(name, name, epochs=1, dimensions=8)
    client.delete_corpus(name)
    assert name not in [corpus.name for corpus in client.corpora()]
    assert client.examples(text.split()[0], model=name)


@pytest.mark.parametrize(
    "name", ["starter", "", ".", "..", "../models", "/tmp", "a/b", ".lock", "*"]
)
def test_nothing_but_a_model_of_ones_own_can_be_deleted(client, name):
    with pytest.raises(InvalidArgumentError):
        client.delete_model(name)


def test_jobs_are_listed_followed_and_cancelled_by_command(client, url, name, tmp_path, capsys):
    def command(*words):
        code = main([*words, "--json", "--url", url])
        return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    (tmp_path / "text.txt").write_text(topical_text())
    job = client.start_train(tmp_path / "text.txt", name, epochs=1000, sample=0)
    newest = command("jobs")[1][0]
    assert (newest["id"], newest["kind"], newest["subject"]) == (job.id, "TrainModel", name)
    assert newest["state"] in ("waiting", "running")
    assert command("cancel", job.id)[0] == 0
    assert command("follow", job.id)[0] == 130
    assert client.jobs()[0].state == "cancelled"


def test_an_answer_is_of_the_old_model_or_the_new_and_never_of_both(client, name, tmp_path):
    files, local = [vector_file(tmp_path, prefix) for prefix in ("old", "newer")], Client("")

    def answer():
        return client.predict_polysemy("shared", model=name), client.neighbours(
            "shared", model=name
        )

    def publish(file):
        local.import_vectors(file, name, vectors_only=True, replace=True, language="en")

    whole = [publish(file) or answer() for file in files]
    seen = []
    with ThreadPoolExecutor(1) as thread:
        replacing = thread.submit(lambda: list(map(publish, files * 8)))
        while not replacing.done():
            seen.append(answer())
        replacing.result()
    for part in (0, 1):
        assert {repr(one[part]) for one in seen} == {repr(one[part]) for one in whole}

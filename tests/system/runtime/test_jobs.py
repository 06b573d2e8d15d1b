"""Jobs that run for a while: their order, their cancellation, and what readers see meanwhile."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from polyseme import (
    AsyncClient,
    Client,
    JobCancelledError,
    NotFoundError,
    PolysemeError,
)
from polyseme.cli.main import main
from tests.conftest import in_process_and_on_ray, leftovers
from tests.made import random_matrix, topical_text, write_vector_file
from tests.processes import eventually


def vector_file(folder, prefix):
    words = ["shared", *(f"{prefix}{number}" for number in range(200))]
    return write_vector_file(folder / prefix, words, random_matrix(201, seed=len(prefix)))


@in_process_and_on_ray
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


@in_process_and_on_ray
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


ENDLESS = {"dimensions": 2000, "sample": 0, "epochs": 1000, "negatives": 100}


@in_process_and_on_ray
def test_cancelling_the_coroutine_cancels_the_job(client, url, text, name, home):
    job = client.start_train(text, name, **ENDLESS)

    async def give_up():
        async with AsyncClient(url) as other:
            await asyncio.wait_for(other.wait(job), 0.5)

    with pytest.raises(TimeoutError):
        asyncio.run(give_up())
    with pytest.raises(JobCancelledError):
        client.wait(job)
    eventually(lambda: not leftovers(home, name))


@pytest.mark.parametrize(("killed", "message"), [(True, "ended before"), (False, "cancelled")])
def test_a_job_ends_with_its_process_and_is_cleared(tmp_path, monkeypatch, killed, message):
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path))
    (tmp_path / "text.txt").write_text(topical_text())
    start = "print(polyseme.Client().start_train('text.txt', 'm', epochs=1000, sample=0).id)"
    command = [sys.executable, "-uc", f"import polyseme, sys; {start}; sys.stdin.read()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    client = Client()
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        job = client.job(process.stdout.readline().strip())
        if killed:
            process.kill()
    assert not job.done
    with pytest.raises(PolysemeError, match=message):
        client.wait(job)
    client.create_corpus(tmp_path / "text.txt", "next")
    assert [
        *tmp_path.glob("models/*"),
        *tmp_path.glob("files/*"),
        *tmp_path.glob("jobs/*/draft"),
    ] == []


@in_process_and_on_ray
def test_a_deleted_model_is_gone_from_the_services_and_the_disk(client, name, tmp_path, home):
    Client("").import_vectors(vector_file(tmp_path, "w"), name, vectors_only=True)
    assert client.neighbours("shared", model=name)
    client.delete_model(name)
    for call in (
        lambda: client.neighbours("shared", model=name),
        lambda: client.delete_model(name),
    ):
        with pytest.raises(NotFoundError):
            call()
    assert list(home.glob(f"models/*{name}*")) == []

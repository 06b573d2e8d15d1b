import pytest

from polyseme import Client
from polyseme.v1.index_pb2 import ExportVectorsRequest
from polyseme_services.runtime.work import core_count
from tests.made import invented_words, random_matrix, topical_text, write_vector_file
from tests.processes import eventually

WORDS = invented_words(300)
ENDLESS = {"sample": 0, "epochs": 1000, "negatives": 100, "threads": 1, "language": "en"}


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


def test_waiting_jobs_start_in_the_order_in_which_they_were_asked_for(gateway, text, model, home):
    client, busy, started = Client(gateway.grpc), [], []

    def start(number):
        """Jobs of two kinds, which Ray would run in an order of its own."""
        if number % 2:
            return client.start_import(text, f"{model.name}-{number}")
        return client._job(ExportVectorsRequest, model=model.name)

    def have_all_started():
        """It looks at the last first, so it never sees a later job start before an earlier one."""
        now = [job for job in reversed(waiting) if not is_waiting(job) and job not in started]
        started.extend(reversed(now))
        return len(started) == len(waiting)

    def is_waiting(job):
        return '"waiting"' in (home / "jobs" / job.id / "job.json").read_text()

    try:
        for core in range(core_count()):
            busy.append(client.start_train(text, f"{model.name}-busy-{core}", **ENDLESS))
        eventually(lambda: all(client.job(job.id).stage == "training" for job in busy), 240)
        waiting = list(map(start, range(8)))
        client.cancel(waiting.pop(2))
        assert all(map(is_waiting, waiting))
    finally:
        for job in busy:
            client.cancel(job)
    eventually(have_all_started, 240)
    for job in [*busy, *waiting]:
        client.follow(job)
    client.delete_model(model.name)  # With its exports.
    assert started == waiting

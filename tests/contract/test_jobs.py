"""How a job ends when it does not succeed."""

import time

import pytest

from polyseme import (
    BadFileError,
    JobCancelledError,
)
from tests.conftest import leftovers

ENDLESS = {"dimensions": 2000, "sample": 0, "epochs": 1000, "negatives": 100, "language": "en"}


def test_a_bad_file_leaves_nothing(client, vectors, name, home):
    vectors.write_bytes(vectors.read_bytes()[:2000])
    with pytest.raises(BadFileError, match=r"v\.txt, line \d+"):
        client.import_vectors(vectors, name)
    assert not leftovers(home, name)


def test_a_cancelled_job_publishes_nothing(client, text, name, home):
    job = client.start_train(text, name, **ENDLESS)
    while job.stage != "training":
        assert not job.done
        time.sleep(0.1)
        job = client.job(job.id)
    assert 0 < job.progress < 1
    assert job.loss > 0
    assert job.words_per_second > 0
    with pytest.raises(JobCancelledError):
        client.wait(client.cancel(job))
    assert not leftovers(home, name)

import json
import os
import threading
import time
from types import SimpleNamespace

import pytest

from polyseme import OverloadedError
from polyseme.v1.job_pb2 import Job
from polyseme_services.runtime.jobs.queue import MAX_JOBS, Jobs
from polyseme_services.runtime.store.files import Files
from polyseme_services.runtime.this_machine import ThisMachine
from tests.processes import eventually


@pytest.fixture
def jobs(tmp_path):
    return Jobs(tmp_path / "jobs", Files(tmp_path / "files"), ThisMachine())


def finished(jobs, work):
    job = jobs.start(work)
    return eventually(lambda: (now := jobs.get(job.id)).done and now)


def test_jobs_come_in_pages_newest_first_and_without_their_results(jobs):
    large = {"notes": ["x" * 20_000]}
    made = [finished(jobs, lambda *_, n=n: Job(model=large if n % 2 else {})) for n in range(3)]
    first, token = jobs.page("", 2)
    rest, last_token = jobs.page(token, 2)
    assert [job.id for job in first + rest] == [job.id for job in reversed(made)]
    assert (last_token, {job.WhichOneof("outcome") for job in first}) == ("", {None})
    assert list(made[1].model.notes) == large["notes"]


def test_past_the_limit_a_job_is_refused_until_one_is_cancelled(jobs):
    go = threading.Event()
    try:
        started = [jobs.start(lambda *_: go.wait() and Job()) for _ in range(MAX_JOBS)]
        with pytest.raises(OverloadedError, match="Cancel some"):
            jobs.start(lambda *_: Job())
        jobs.cancel(started[0].id)
        assert not finished(jobs, lambda *_: Job()).HasField("error")
    finally:
        go.set()


def test_only_old_records_are_cleared(jobs):
    old, new = (finished(jobs, lambda *_: Job()) for _ in range(2))
    os.utime(jobs.folder / old.id / "job.json", (0, 0))
    os.utime(jobs.folder / ".aged", (0, 0))
    jobs.tidy()
    assert [job.id for job in jobs.page("", 0)[0]] == [new.id]


def test_a_record_of_format_1_opens(jobs):
    (folder := jobs.folder / ("a" * 32)).mkdir(parents=True)
    record = {"id": folder.name, "done": True, "progress": 1, "model": {"name": "old"}}
    for name, text in (("lock", ""), ("uploads", ""), ("job.json", json.dumps(record))):
        (folder / name).write_text(text)
    assert jobs.get(folder.name).model.name == "old"
    assert [job.id for job in jobs.page("", 0)[0]] == [folder.name]


def test_a_record_that_names_only_its_subject_goes_with_that_model(jobs, tmp_path):
    for letter in "ab":
        (folder := jobs.folder / (letter * 32)).mkdir(parents=True)
        record = {"id": folder.name, "done": True, "subject": letter}
        for name, text in (("lock", ""), ("uploads", ""), ("job.json", json.dumps(record))):
            (folder / name).write_text(text)
    jobs.forget(tmp_path / "models" / "a", cancel_readers=True)
    assert [job.subject for job in jobs.page("", 0)[0]] == ["b"]


def test_a_waiting_job_is_cancelled_at_once_and_never_runs(tmp_path):
    worker_free, ran = threading.Event(), []
    jobs = Jobs(
        tmp_path,
        Files(tmp_path / "files"),
        SimpleNamespace(
            launch=lambda supervise, run, _: supervise(lambda: worker_free.wait() and run())
        ),
    )
    job = jobs.start(lambda draft, progress: ran.append(draft))
    reason = jobs.cancel(job.id).error.reason
    worker_free.set()
    while list(tmp_path.glob("*/draft")):
        time.sleep(0.01)
    assert (reason, ran) == ("CANCELLED", [])


def test_a_bug_in_a_job_is_logged_and_not_shown(tmp_path, caplog):
    jobs = Jobs(tmp_path, Files(tmp_path / "files"), ThisMachine())
    job = jobs.start(lambda draft, progress: {}["private detail"])
    while not (job := jobs.get(job.id)).done:
        time.sleep(0.01)
    assert job.error.reason == "INTERNAL"
    assert "private detail" not in job.error.message
    assert "private detail" in caplog.text


def test_abandoned_uploads_go_within_hours_and_a_waiting_jobs_stay(jobs, tmp_path):
    def aged(file_id, hours):
        os.utime(jobs.files.source(file_id).path, (time.time() - 3600 * hours,) * 2)
        return file_id

    def export(hours):
        (tmp_path / "export").touch()
        return aged(jobs.files.offer(tmp_path / "export").id, hours)

    go, awaited = threading.Event(), aged(jobs.files.create("awaited"), 48)
    jobs.start(lambda *_: go.wait() and Job(), [awaited])
    kept = {awaited, aged(jobs.files.create("recent"), 5), export(6 * 24)}
    gone = {aged(jobs.files.create("abandoned"), 7), export(8 * 24)}
    jobs.tidy()
    left = {path.name for path in jobs.files.folder.iterdir()}
    go.set()
    assert (left & gone, left) == (set(), kept)

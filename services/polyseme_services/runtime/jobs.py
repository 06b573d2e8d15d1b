"""Long work, with an id, progress, cancellation and a durable record.

All of a job's state is in its folder, so any process on the store can follow or cancel it. The
process that starts a job holds a lock on that folder, and so a job that died with it is known.
"""

import fcntl
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from google.protobuf import json_format

from polyseme.errors import JobCancelledError, PolysemeError
from polyseme.v1.store_pb2 import Job
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.errors import error_message, public
from polyseme_services.runtime.files import Files, find_by_id, new_id
from polyseme_services.runtime.work import WAITING, Progress

Work = Callable[[Path, Progress], Job]
"""Takes an empty folder to build in, and returns a `Job` that holds only its outcome."""

_REPORT_SECONDS = 0.1
_CANCELLED = "The job was cancelled, and published nothing."
_LOST = PolysemeError("The process that ran the job ended before it did. Start the job again.")


@dataclass(frozen=True)
class Jobs:
    folder: Path
    files: Files
    compute: Compute

    def start(self, work: Work, uploads: Iterable[str] = ()) -> Job:
        """Run `work` in the background, and delete `uploads` when it ends."""
        self._clear_leftovers()
        folder = self.folder / new_id()
        folder.mkdir(parents=True)
        lock = os.open(folder / "lock", os.O_CREAT | os.O_RDWR, 0o666)
        fcntl.flock(lock, fcntl.LOCK_EX)
        job = Job(id=folder.name, stage=WAITING)
        _record(folder, job)
        (folder / "uploads").write_text(" ".join(uploads))
        (folder / "draft").mkdir()
        threading.Thread(target=self._see_through, args=(folder, work, lock)).start()
        return job

    def get(self, job_id: str) -> Job:
        folder = find_by_id(self.folder, "job", job_id)
        alive = _is_alive(folder)  # First, since the job may end between the two looks.
        job = json_format.Parse(
            (folder / "job.json").read_bytes(), Job(), ignore_unknown_fields=True
        )
        if job.stage == WAITING and (folder / "cancel").exists():
            return Job(id=job_id, done=True, error=error_message(JobCancelledError(_CANCELLED)))
        return job if job.done or alive else Job(id=job_id, done=True, error=error_message(_LOST))

    def cancel(self, job_id: str) -> Job:
        (find_by_id(self.folder, "job", job_id) / "cancel").touch()
        return self.get(job_id)

    def _see_through(self, folder: Path, work: Work, lock: int) -> None:
        try:
            job = self.compute.run(partial(_attempt, folder, work))
        except Exception as error:
            job = Job(error=error_message(public(error)))
        try:
            self._clear(folder)
            job.id, job.done, job.progress = folder.name, True, 1
            _record(folder, job)
        finally:
            os.close(lock)

    def _clear_leftovers(self) -> None:
        self.files.delete_forgotten()
        for draft in self.folder.glob("*/draft"):
            if not _is_alive(draft.parent):
                self._clear(draft.parent)

    def _clear(self, folder: Path) -> None:
        for upload in (folder / "uploads").read_text().split():
            self.files.delete(upload)
        shutil.rmtree(folder / "draft", ignore_errors=True)


class _Reporter:
    """A job's `Progress`. It works from any process on the store."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._stage, self._time = folder, "", 0.0

    def __call__(self, stage: str, fraction: float, /, **figures: Any) -> None:
        if stage != self._stage or time.time() > self._time + _REPORT_SECONDS:
            self._stage, self._time, folder = stage, time.time(), self._folder
            if (folder / "cancel").exists() or _python_is_exiting() or not _is_alive(folder):
                raise JobCancelledError(_CANCELLED)
            if stage:
                _record(folder, Job(id=folder.name, stage=stage, progress=fraction, **figures))


def _attempt(folder: Path, work: Work) -> Job:
    progress = _Reporter(folder)
    try:
        progress("starting", 0)
        return work(folder / "draft", progress)
    except PolysemeError as error:
        return Job(error=error_message(error))
    except RuntimeError:
        if not _python_is_exiting():
            raise
        return Job(error=error_message(JobCancelledError(_CANCELLED)))


def _python_is_exiting() -> bool:
    """From then on it starts no thread pool, so a job cannot finish."""
    return not threading.main_thread().is_alive()


def _record(folder: Path, job: Job) -> None:
    (folder / "job.next").write_text(json_format.MessageToJson(job), encoding="utf-8")
    (folder / "job.next").replace(folder / "job.json")


def _is_alive(folder: Path) -> bool:
    with (folder / "lock").open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False

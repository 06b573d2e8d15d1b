"""One job's way from its start to its end."""

import os
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polyseme.errors import JobCancelledError, PolysemeError
from polyseme.results.jobs import job_state
from polyseme.v1.job_pb2 import Job
from polyseme_services.runtime.calls import CALL, Call
from polyseme_services.runtime.errors import public_error, store_full
from polyseme_services.runtime.jobs.records import (
    CANCELLED,
    ORPHANED,
    JobRecord,
    Links,
    ended,
    failure,
)
from polyseme_services.runtime.logs import log_event
from polyseme_services.runtime.store.files import Files
from polyseme_services.runtime.store.shelves import locked
from polyseme_services.runtime.work import Progress

Work = Callable[[Path, Progress], Job]
"""Takes an empty folder to build in, and returns a `Job` that holds only its outcome."""

_REPORT_SECONDS = 0.1
_AS_GOOD_AS_FULL = 1 << 20


@dataclass(frozen=True)
class Run:
    record: JobRecord
    job: Job
    uploads: list[str]
    links: Links
    files: Files
    call: Call

    def keep(self, attempt: Callable[[], Job]) -> None:
        """Record the job, and see `attempt` through in the background."""
        lock = self.record.create(self.job, self.uploads, self.links)
        threading.Thread(target=self._see_through, args=(attempt, lock)).start()

    def attempt(self, work: Work) -> Job:
        """In whichever process does the work."""
        CALL.set(self.call)
        progress = _Reporter(self.record, self.job)
        try:
            progress("starting", 0)
            return work(self.record.draft, progress)
        except Exception as error:
            return failure(self._explained(error))

    def _explained(self, error: Exception) -> PolysemeError:
        if isinstance(error, RuntimeError) and _python_is_exiting():
            return JobCancelledError(CANCELLED)
        # NumPy, Arrow and a team's workers each have their own way to fail on a full disk.
        is_specific = isinstance(error, PolysemeError) and type(error) is not PolysemeError
        if not is_specific and shutil.disk_usage(self.record.folder).free < _AS_GOOD_AS_FULL:
            return store_full()
        return public_error(error)

    def _see_through(self, attempt: Callable[[], Job], lock: int) -> None:
        CALL.set(self.call)
        log_event("job started", job=self.job.id, kind=self.job.kind)
        try:
            job = ended(self.job, attempt())
        except Exception as error:
            job = ended(self.job, failure(public_error(error)))
        try:
            clear(self.record, self.files)  # First, since a large result may need the room.
            with locked(self.record.folder):  # Against the deletion of a model that it has read.
                if self.record.is_orphaned():
                    job = ended(self.job, failure(JobCancelledError(ORPHANED)))
                if job.HasField("error"):
                    self.files.delete_exports([job.id])
                self.record.finish(job)
        finally:
            os.close(lock)
        reason = job.error.reason
        log_event(
            f"job {job_state(True, '', reason)}", job=job.id, kind=job.kind, reason=reason or "OK"
        )


def clear(record: JobRecord, files: Files) -> None:
    """Delete what a job needed only while it ran."""
    with suppress(OSError):
        for upload in record.uploads:
            files.delete(upload)
    shutil.rmtree(record.draft, ignore_errors=True)


class _Reporter:
    """A job's `Progress`. It works from any process on the store."""

    def __init__(self, record: JobRecord, job: Job) -> None:
        self._record, self._job, self._stage, self._time = record, job, "", 0.0

    def __call__(self, stage: str, fraction: float, /, **figures: Any) -> None:
        if stage != self._stage or time.time() > self._time + _REPORT_SECONDS:
            self._stage, self._time, record = stage, time.time(), self._record
            if record.is_cancelled() or _python_is_exiting() or not record.is_alive():
                raise JobCancelledError(CANCELLED)
            if stage:
                now = Job(progress=fraction, **figures)
                now.MergeFrom(self._job)
                now.stage = stage
                record.update(now)


def _python_is_exiting() -> bool:
    """From then on it starts no thread pool, so a job cannot finish."""
    return not threading.main_thread().is_alive()

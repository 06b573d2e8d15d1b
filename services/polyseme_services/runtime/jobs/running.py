"""Running one job: its work, its reports of progress, and the recording of its end."""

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
from polyseme_services.runtime.errors import error_message, public_error, store_full
from polyseme_services.runtime.jobs.records import (
    CANCELLED,
    ORPHANED,
    JobLinks,
    JobRecord,
    mark_ended,
)
from polyseme_services.runtime.logs import log_event
from polyseme_services.runtime.store.files import Files
from polyseme_services.runtime.store.shelves import locked
from polyseme_services.runtime.work import Progress

Work = Callable[[Path, Progress], Job]
"""A job's work. It takes an empty folder to build in, and returns a `Job` with only its result."""

_REPORT_SECONDS = 0.1
"""The least time between two writes of progress within one stage."""
_MIN_FREE_BYTES = 1 << 20
"""With less room than this, the store's disk counts as full."""


@dataclass(frozen=True)
class JobRunner:
    """All that is needed to run one job. It is pickled to the processes that take part."""

    record: JobRecord
    job: Job
    uploads: list[str]
    links: JobLinks
    files: Files
    call: Call

    def supervise(self, run: Callable[[], Job]) -> None:
        """Create the job's record, and start a thread that calls `run` and records its outcome."""
        lock = self.record.create(self.job, self.uploads, self.links)
        threading.Thread(target=self._run_and_record, args=(run, lock)).start()

    def run(self, work: Work) -> Job:
        """Do the job's work in this process, and return a `Job` with only its result or error."""
        CALL.set(self.call)
        progress = _ProgressWriter(self.record, self.job)
        try:
            progress("starting", 0)
            return work(self.record.draft, progress)
        except Exception as error:
            return Job(error=error_message(self._explain_failure(error)))

    def _explain_failure(self, error: Exception) -> PolysemeError:
        """Choose the error to record for an exception that the job's work raised.

        A job that fails because Python is exiting counts as cancelled. NumPy, Arrow and training
        workers each fail in their own way on a full disk, so any unspecific error is blamed on the
        disk if that is nearly full.
        """
        if isinstance(error, RuntimeError) and _python_is_exiting():
            return JobCancelledError(CANCELLED)
        is_specific = isinstance(error, PolysemeError) and type(error) is not PolysemeError
        if not is_specific and shutil.disk_usage(self.record.folder).free < _MIN_FREE_BYTES:
            return store_full()
        return public_error(error)

    def _run_and_record(self, run: Callable[[], Job], lock: int) -> None:
        """Call `run`, store the job's outcome, and close `lock`, which marked the job as alive.

        The job's scratch files are deleted first, since a large result may need their room. The
        outcome is stored under the folder's lock, so that it cannot race with the deletion of what
        the job has read. A job that failed leaves no exports.
        """
        CALL.set(self.call)
        log_event("job started", job=self.job.id, kind=self.job.kind)
        try:
            job = mark_ended(self.job, run())
        except Exception as error:
            job = mark_ended(self.job, public_error(error))
        try:
            delete_scratch(self.record, self.files)
            with locked(self.record.folder):
                if self.record.is_orphaned():
                    job = mark_ended(self.job, JobCancelledError(ORPHANED))
                if job.HasField("error"):
                    self.files.delete_exports([job.id])
                self.record.finish(job)
        finally:
            os.close(lock)
        state = job_state(True, "", job.error.reason)
        log_event(f"job {state}", job=job.id, kind=job.kind, reason=job.error.reason or "OK")


def delete_scratch(record: JobRecord, files: Files) -> None:
    """Delete a job's uploads and its draft folder, which it needed only while it ran."""
    with suppress(OSError):
        for upload in record.uploads:
            files.delete(upload)
    shutil.rmtree(record.draft, ignore_errors=True)


class _ProgressWriter:
    """The `Progress` that writes to a job's record. It works from any process on the store."""

    def __init__(self, record: JobRecord, job: Job) -> None:
        self._record, self._job, self._stage, self._time = record, job, "", 0.0

    def __call__(self, stage: str, fraction: float, /, **job_fields: Any) -> None:
        """Write the job's stage and progress to its record, unless that was done a moment ago.

        An empty `stage` writes nothing. `job_fields` are further fields of the `Job`, such as
        `loss`.

        Raises:
            JobCancelledError: The job is cancelled, its supervisor has died, or Python is exiting.
        """
        if stage != self._stage or time.time() > self._time + _REPORT_SECONDS:
            self._stage, self._time, record = stage, time.time(), self._record
            if record.is_cancelled() or _python_is_exiting() or not record.is_alive():
                raise JobCancelledError(CANCELLED)
            if stage:
                now = Job(progress=fraction, **job_fields)
                now.MergeFrom(self._job)
                now.stage = stage
                record.update(now)


def _python_is_exiting() -> bool:
    """Return whether the main thread has ended, after which no thread pool can start."""
    return not threading.main_thread().is_alive()

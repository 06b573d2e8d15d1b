"""A job's folder, through which any process on the store can follow or cancel the job.

The process that supervises a job holds a lock in that folder. If the lock is free and the job has
not ended, the job died with that process.
"""

import fcntl
import json
import os
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from google.protobuf import json_format

from polyseme.errors import JobCancelledError, PolysemeError
from polyseme.results.jobs import WAITING
from polyseme.v1.job_pb2 import Job
from polyseme_services.runtime.errors import error_message, public_error
from polyseme_services.runtime.store.shelves import PUBLISHING

CANCELLED = "The job was cancelled, and published nothing."
ORPHANED = "The job was cancelled, since what it was reading has been deleted."
LOST = "The process that ran the job ended before it did. Start the job again."

_RESERVED_BYTES = 16_000
"""The room that is set aside at a job's start, so that it can record its end on a full disk."""


@dataclass(frozen=True)
class JobLinks:
    """The links that a job reads and will publish, each as a path relative to the store."""

    reads: list[str] = field(default_factory=list)
    publishes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class JobRecord:
    """The files that hold one job's state, in a folder that is named by the job's id."""

    folder: Path

    @property
    def draft(self) -> Path:
        """The folder in which the job builds. It exists from the job's start until it ends."""
        return self.folder / "draft"

    @property
    def uploads(self) -> list[str]:
        """The ids of the uploaded files that the job reads, which are deleted when it ends."""
        with suppress(FileNotFoundError):  # The record is being made, or deleted.
            return (self.folder / "uploads").read_text().split()
        return []

    @property
    def links(self) -> JobLinks:
        """The names in the store that the job reads, and those under which it will publish.

        A record without links.json is taken to read the name that its request gave, its `subject`.
        """
        with suppress(FileNotFoundError, ValueError):
            return JobLinks(**json.loads((self.folder / "links.json").read_bytes()))
        with suppress(FileNotFoundError):
            return JobLinks(reads=[self._read_job().subject])
        return JobLinks()

    def create(self, job: Job, uploads: list[str], links: JobLinks) -> int:
        """Create the folder and its files for a new job, and take the lock that marks it alive.

        Returns:
            The lock's file descriptor, which the caller must close when the job has ended.
        """
        self.folder.mkdir(parents=True)
        lock = os.open(self.folder / "lock", os.O_CREAT | os.O_RDWR, 0o666)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            (self.folder / "job.last").write_bytes(b" " * _RESERVED_BYTES)
            (self.folder / ".lock").touch()
            (self.folder / "uploads").write_text(" ".join(uploads))
            (self.folder / "links.json").write_text(json.dumps(asdict(links)))
            self.update(job)
            self.draft.mkdir()
        except OSError:
            os.close(lock)
            self.delete()
            raise
        return lock

    def update(self, job: Job) -> None:
        """Replace the stored state of a running job with `job`, atomically."""
        (self.folder / "job.next").write_bytes(_as_json(job))
        (self.folder / "job.next").replace(self.folder / "job.json")

    def finish(self, job: Job) -> None:
        """Store an ended job's final state durably, in the room that was reserved for it.

        A result too large for that room goes into a file of its own, which a list of jobs need not
        read. If that file cannot be written, the job is recorded as failed.
        """
        if len(text := _as_json(job)) > _RESERVED_BYTES:
            try:
                _overwrite_and_sync(self.folder / "result.json", text)
                job.ClearField("outcome")
            except OSError as error:
                (self.folder / "result.json").unlink(missing_ok=True)
                job.error.CopyFrom(error_message(public_error(error)))
            text = _as_json(job)
        _overwrite_and_sync(self.folder / "job.last", text)
        (self.folder / "job.last").replace(self.folder / "job.json")

    def _current_state(self) -> Job:
        """Read the job's state, without its result if that is in a file of its own.

        A job that was cancelled while it waited, or whose process died, is returned as failed.
        """
        alive = self.is_alive()  # This comes first, since the job may end in between.
        job = self._read_job()
        if job.stage == WAITING and self.is_cancelled():
            return mark_ended(job, JobCancelledError(CANCELLED))
        return job if job.done or alive else mark_ended(job, PolysemeError(LOST))

    def read_without_result(self) -> Job:
        """Read the job's state, with its error if it failed but never with its result."""
        job = self._current_state()
        if not job.HasField("error"):
            job.ClearField("outcome")
        return job

    def has_ended(self) -> bool:
        """Return whether the job will write nothing more. A cancelled one may still be running."""
        return not self.is_alive() or self._read_job().done

    def read(self) -> Job:
        """Read the job's state, with its result or error if it has ended."""
        job = self._current_state()
        if job.done and not job.HasField("outcome") and (self.folder / "result.json").exists():
            return self._read_job("result.json")
        return job

    def cancel(self) -> None:
        """Leave the mark that asks the job to stop. It looks for that when it reports progress."""
        (self.folder / "cancel").touch()

    def is_cancelled(self) -> bool:
        """Return whether the job has been asked to stop."""
        return (self.folder / "cancel").exists()

    def orphan(self) -> None:
        """Cancel the job because what it reads was deleted. Any result is then thrown away."""
        (self.folder / "orphaned").touch()
        self.cancel()

    def is_orphaned(self) -> bool:
        """Return whether the job was cancelled because what it reads was deleted."""
        return (self.folder / "orphaned").exists()

    def should_stop(self) -> bool:
        """Return whether the job is cancelled and has not begun to publish, which is too late."""
        return self.is_cancelled() and self._read_job().stage != PUBLISHING

    def is_alive(self) -> bool:
        """Return whether the process that supervises the job still holds the job's lock."""
        with suppress(FileNotFoundError), (self.folder / "lock").open("rb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def delete(self) -> None:
        """Delete the job's folder, with all that is in it."""
        shutil.rmtree(self.folder, ignore_errors=True)

    def _read_job(self, name: str = "job.json") -> Job:
        """Parse one of the record's files as a `Job`. A damaged one gives only the id."""
        try:
            text = (self.folder / name).read_bytes()
            return json_format.Parse(text, Job(), ignore_unknown_fields=True)
        except json_format.ParseError:  # Progress is not flushed, so a power cut can empty it.
            return Job(id=self.folder.name)


def mark_ended(job: Job, outcome: Job | PolysemeError) -> Job:
    """Return the final state of `job`: done, with its id, kind, subject and start, and an outcome.

    `outcome` is an error, or a `Job` that holds only a result or an error and is changed in place.
    """
    outcome = Job(error=error_message(outcome)) if isinstance(outcome, PolysemeError) else outcome
    outcome.MergeFrom(Job(id=job.id, kind=job.kind, subject=job.subject, started=job.started))
    outcome.done, outcome.progress = True, 1
    return outcome


def _as_json(job: Job) -> bytes:
    return json_format.MessageToJson(job, indent=None).encode()


def _overwrite_and_sync(path: Path, text: bytes) -> None:
    """Write `text` to a file, and flush it to the disk.

    An existing file is overwritten before it is shortened, so that its room is reused on a full
    disk.
    """
    with os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY, 0o666), "wb") as file:
        file.write(text)
        file.truncate()
        os.fsync(file.fileno())

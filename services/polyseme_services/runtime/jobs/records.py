"""A job's folder, through which any process on the store can follow or cancel the job.

The process that sees a job through holds a lock there, so a job that died with it is known.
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
ORPHANED = "The job was cancelled, since a model that it was reading has been deleted."
LOST = "The process that ran the job ended before it did. Start the job again."

_ROOM_FOR_THE_END = 16_000


@dataclass(frozen=True)
class Links:
    """What a job has to do with. Each link is a path within the store, such as models/ours."""

    reads: list[str] = field(default_factory=list)
    publishes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class JobRecord:
    folder: Path

    @property
    def draft(self) -> Path:
        """Where the job builds. It exists from the job's start until it is cleared away."""
        return self.folder / "draft"

    @property
    def uploads(self) -> list[str]:
        with suppress(FileNotFoundError):  # The record is being made, or deleted.
            return (self.folder / "uploads").read_text().split()
        return []

    @property
    def links(self) -> Links:
        with suppress(FileNotFoundError, ValueError):
            return Links(**json.loads((self.folder / "links.json").read_bytes()))
        with suppress(FileNotFoundError):  # A record without that file names only its subject.
            return Links(reads=[f"models/{self._read('job.json').subject}"])
        return Links()

    def create(self, job: Job, uploads: list[str], links: Links) -> int:
        """Returns the descriptor of the lock, which is to be closed when the job has ended."""
        self.folder.mkdir(parents=True)
        lock = os.open(self.folder / "lock", os.O_CREAT | os.O_RDWR, 0o666)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            # So that a job can say how it ended when the disk is full.
            (self.folder / "job.last").write_bytes(b" " * _ROOM_FOR_THE_END)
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
        (self.folder / "job.next").write_bytes(_as_json(job))
        (self.folder / "job.next").replace(self.folder / "job.json")

    def finish(self, job: Job) -> None:
        """A large result goes into a file of its own, which a list of jobs need not read."""
        if len(text := _as_json(job)) > _ROOM_FOR_THE_END:
            try:
                _write_through(self.folder / "result.json", text)
                job.ClearField("outcome")
            except OSError as error:
                (self.folder / "result.json").unlink(missing_ok=True)
                job.error.CopyFrom(error_message(public_error(error)))
            text = _as_json(job)
        _write_through(self.folder / "job.last", text)
        (self.folder / "job.last").replace(self.folder / "job.json")

    def summary(self) -> Job:
        """With an error, but perhaps without a result."""
        alive = self.is_alive()  # First, since the job may end between the two looks.
        job = self._read("job.json")
        if job.stage == WAITING and self.is_cancelled():
            return ended(job, failure(JobCancelledError(CANCELLED)))
        return job if job.done or alive else ended(job, failure(PolysemeError(LOST)))

    def without_result(self) -> Job:
        job = self.summary()
        if not job.HasField("error"):
            job.ClearField("outcome")
        return job

    def has_ended(self) -> bool:
        """Whether nothing more will be written. A cancelled job may still be on its way out."""
        return not self.is_alive() or self._read("job.json").done

    def in_full(self) -> Job:
        job = self.summary()
        apart = job.done and not job.HasField("outcome") and (self.folder / "result.json").exists()
        return self._read("result.json") if apart else job

    def cancel(self) -> None:
        (self.folder / "cancel").touch()

    def is_cancelled(self) -> bool:
        return (self.folder / "cancel").exists()

    def orphan(self) -> None:
        """Cancel the job because its model is gone. Whatever it still makes is thrown away."""
        (self.folder / "orphaned").touch()
        self.cancel()

    def is_orphaned(self) -> bool:
        return (self.folder / "orphaned").exists()

    def is_unwanted(self) -> bool:
        """Cancelled, and not too late for that."""
        return self.is_cancelled() and self._read("job.json").stage != PUBLISHING

    def is_alive(self) -> bool:
        with suppress(FileNotFoundError), (self.folder / "lock").open("rb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _read(self, name: str) -> Job:
        try:
            text = (self.folder / name).read_bytes()
            return json_format.Parse(text, Job(), ignore_unknown_fields=True)
        except json_format.ParseError:  # Progress is not flushed, so a power cut can empty it.
            return Job(id=self.folder.name)


def failure(error: PolysemeError) -> Job:
    return Job(error=error_message(error))


def ended(job: Job, outcome: Job) -> Job:
    outcome.MergeFrom(Job(id=job.id, kind=job.kind, subject=job.subject, started=job.started))
    outcome.done, outcome.progress = True, 1
    return outcome


def _as_json(job: Job) -> bytes:
    return json_format.MessageToJson(job, indent=None).encode()


def _write_through(path: Path, text: bytes) -> None:
    """Over what is there, whose room is thus used again."""
    with os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY, 0o666), "wb") as file:
        file.write(text)
        file.truncate()
        os.fsync(file.fileno())

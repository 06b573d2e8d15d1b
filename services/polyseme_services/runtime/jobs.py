"""Long work, with an id, progress, cancellation and a durable record."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from polyseme.errors import OverloadedError
from polyseme.results.store import WAITING
from polyseme.settings import MAX_JOBS
from polyseme.v1.store_pb2 import Job
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.files import Files, find_by_id, new_id
from polyseme_services.runtime.job_records import JobRecord
from polyseme_services.runtime.job_running import Run, Work, clear
from polyseme_services.runtime.logs import note
from polyseme_services.runtime.store import page_of

_KEPT_SECONDS = 30 * 24 * 3600
_AGED, _AGEING_SECONDS = ".aged", 3600
_KEPT_RECORDS = 10_000
_END_OF_TIME = 10**19  # In nanoseconds.


@dataclass(frozen=True)
class Jobs:
    folder: Path
    files: Files
    compute: Compute

    def start(self, work: Work, uploads: Iterable[str] = ()) -> Job:
        """Run `work` in the background, and delete `uploads` when it ends."""
        self.tidy()
        if sum(not record.is_cancelled() for record in self._unfinished()) >= MAX_JOBS:
            raise OverloadedError(
                f"{MAX_JOBS} jobs are running or waiting, which is the limit. "
                "Cancel some, or try again later."
            )
        call, now = CALL.get(), time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        job = Job(id=new_id(), stage=WAITING, kind=call.method, subject=call.subject, started=now)
        run = Run(JobRecord(self.folder / job.id), job, list(uploads), self.files, call)
        self.compute.launch(run.keep, partial(run.attempt, work), run.record.is_unwanted)
        return job

    def get(self, job_id: str) -> Job:
        return self._record(job_id).in_full()

    def cancel(self, job_id: str) -> Job:
        self._record(job_id).cancel()
        return self.get(job_id)

    def page(self, token: str, size: int) -> tuple[list[Job], str]:
        """Newest first, and the next page's token."""
        records = self._by_age()
        keys, token = page_of(list(records), token, size)
        return list(_summaries(records[key] for key in keys)), token

    def recent(self, seconds: float) -> list[Job]:
        """Those that are unfinished, or ended no longer ago."""
        records = {*self._unfinished(), *self._changed_since(time.time() - seconds)}
        return list(_summaries(records))

    def tidy(self) -> None:
        """Clear away forgotten files, what lost jobs were building, and old records."""
        self.files.delete_forgotten()
        for record in self._unfinished():
            if not record.is_alive():
                note("job cleared away", job=record.folder.name)
                clear(record, self.files)
        # Looking at every record takes a second when there are many.
        if self.folder.exists() and not self._was_aged_lately():
            (self.folder / _AGED).touch()
            self._forget_old()

    def _was_aged_lately(self) -> bool:
        mark = self.folder / _AGED
        return mark.exists() and mark.stat().st_mtime > time.time() - _AGEING_SECONDS

    def _forget_old(self) -> None:
        lately = set(self._changed_since(time.time() - _KEPT_SECONDS))
        for place, record in enumerate(self._by_age().values()):
            if (place >= _KEPT_RECORDS or record not in lately) and not record.is_alive():
                record.delete()

    def _record(self, job_id: str) -> JobRecord:
        return JobRecord(find_by_id(self.folder, "job", job_id))

    def _unfinished(self) -> list[JobRecord]:
        return [JobRecord(draft.parent) for draft in self.folder.glob("*/draft")]

    def _changed_since(self, moment: float) -> Iterator[JobRecord]:
        return (record for record, at in self._times("job.json") if at > moment * 1e9)

    def _by_age(self) -> dict[str, JobRecord]:
        """Under keys that sort the newest first."""
        times = self._times("uploads")
        return dict(sorted((f"{_END_OF_TIME - at}-{r.folder.name}", r) for r, at in times))

    def _times(self, name: str) -> Iterator[tuple[JobRecord, int]]:
        """When each job's file of that name was written."""
        for path in self.folder.glob(f"*/{name}"):
            with suppress(FileNotFoundError):
                yield JobRecord(path.parent), path.stat().st_mtime_ns


def _summaries(records: Iterable[JobRecord]) -> Iterator[Job]:
    for record in records:
        with suppress(FileNotFoundError):  # It is being made, or cleared away.
            job = record.summary()
            if not job.HasField("error"):
                job.ClearField("outcome")
            yield job

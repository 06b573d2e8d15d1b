"""Long work, with an id, progress, cancellation and a durable record."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from polyseme.errors import AlreadyExistsError, OverloadedError
from polyseme.results.jobs import WAITING
from polyseme.v1.job_pb2 import Job
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.jobs.records import JobRecord, Links
from polyseme_services.runtime.jobs.running import Run, Work, clear
from polyseme_services.runtime.logs import log_event
from polyseme_services.runtime.store.files import Files, find_by_id, new_id
from polyseme_services.runtime.store.shelves import Destination, locked, page_of, recorded_links

MAX_JOBS = 100

_KEPT_SECONDS = 30 * 24 * 3600
_AGED, _AGEING_SECONDS = ".aged", 3600
_KEPT_RECORDS = 10_000
_END_OF_TIME = 10**19  # In nanoseconds.


@dataclass(frozen=True)
class Jobs:
    folder: Path
    files: Files
    compute: Compute

    def start(
        self, work: Work, uploads: Iterable[str] = (), destinations: Sequence[Destination] = ()
    ) -> Job:
        """Run `work` in the background, and delete `uploads` when it ends.

        The job holds the `destinations` that it will publish to, and is refused if another does.
        It counts as a reader of every model that the call has opened; see `forget`.
        """
        call = replace(CALL.get(), job=new_id())
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        job = Job(id=call.job, stage=WAITING, kind=call.method, subject=call.subject, started=now)
        links = Links(
            reads=list(map(self._within_store, recorded_links())),
            publishes=[self._within_store(destination.link) for destination in destinations],
        )
        run = Run(JobRecord(self.folder / job.id), job, list(uploads), links, self.files, call)
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.folder):
            self.tidy(spared=run.uploads)
            self._check_room(destinations)
            self.compute.launch(run.keep, partial(run.attempt, work), run.record.is_unwanted)
        return job

    def forget(self, link: Path, cancel_readers: bool) -> None:
        """Delete the records and exports of the jobs that made or read what `link` stood for.

        A job that will publish under that link goes on. One that is still reading it is
        cancelled, if `cancel_readers` is set.
        """
        gone, ended = self._within_store(link), []
        with locked(self.folder):
            self.tidy()
            for record in self._by_age().values():
                links = record.links
                is_reader = cancel_readers and gone in links.reads
                if not (is_reader or gone in links.publishes):
                    continue
                with suppress(FileNotFoundError), locked(record.folder):
                    if record.has_ended():
                        ended.append(record)
                    elif is_reader:
                        record.orphan()
            self.files.delete_exports({record.folder.name for record in ended})
            for record in ended:
                record.delete()

    def get(self, job_id: str) -> Job:
        return self._record(job_id).in_full()

    def get_without_result(self, job_id: str) -> Job:
        return self._record(job_id).without_result()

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

    def tidy(self, spared: Iterable[str] = ()) -> None:
        """Clear away what lost jobs were building, old records, and forgotten files.

        The uploads of unfinished jobs stay however long those wait, and so do the `spared` ones.
        """
        in_use = set(spared)
        for record in self._unfinished():
            if record.is_alive():
                in_use.update(record.uploads)
            else:
                log_event("job cleared away", job=record.folder.name)
                clear(record, self.files)
        self.files.delete_forgotten(in_use)
        # Looking at every record takes a second when there are many.
        if self.folder.exists() and not self._was_aged_lately():
            (self.folder / _AGED).touch()
            self._forget_old()

    def _check_room(self, destinations: Sequence[Destination]) -> None:
        wanted = [record for record in self._unfinished() if not record.is_unwanted()]
        holders = {link: record for record in wanted for link in record.links.publishes}
        for destination in destinations:
            if holder := holders.get(self._within_store(destination.link)):
                raise AlreadyExistsError(
                    f"{destination.title} is being made by job {holder.folder.name}. Wait for "
                    "that job, cancel it, or choose another name."
                )
            destination.check_free()  # Again, since its holder may just have published it.
        if len(wanted) >= MAX_JOBS:
            raise OverloadedError(
                f"{MAX_JOBS} jobs are running or waiting, which is the limit. "
                "Cancel some, or try again later."
            )

    def _within_store(self, link: Path) -> str:
        return os.path.relpath(link, self.folder.parent)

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
            yield record.without_result()

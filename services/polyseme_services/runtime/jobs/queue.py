"""Starting, listing, cancelling and clearing away the jobs of a store."""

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
from polyseme_services.runtime.jobs.records import JobLinks, JobRecord
from polyseme_services.runtime.jobs.running import JobRunner, Work, delete_scratch
from polyseme_services.runtime.logs import log_event
from polyseme_services.runtime.store.files import Files, find_by_id, new_id
from polyseme_services.runtime.store.shelves import Destination, locked, page_of, recorded_links

MAX_JOBS = 100
"""The most jobs that may be running or waiting on one store."""

_MAX_RECORD_AGE_SECONDS = 30 * 24 * 3600
_PRUNED_MARK = ".aged"
"""The file whose modification time says when old records were last deleted."""
_PRUNING_SECONDS = 3600
"""The least time between two searches for old records, which take a second if there are many."""
_MAX_RECORDS = 10_000
_END_OF_TIME = 10**19
"""A time in nanoseconds, from which start times are subtracted so that the newest sorts first."""


@dataclass(frozen=True)
class Jobs:
    """The jobs of one store. Each has its record in a subfolder of `folder`, named by its id."""

    folder: Path
    files: Files
    compute: Compute

    def start(
        self, work: Work, uploads: Iterable[str] = (), destinations: Sequence[Destination] = ()
    ) -> Job:
        """Start `work` as a background job, and return the job as it is while it waits.

        The job counts as a reader of every link that the current call has resolved; see `forget`.

        Args:
            work: Builds the result in an empty folder, and returns a `Job` that holds it.
            uploads: The ids of the uploaded files to delete when the job ends.
            destinations: Where the job will publish. It holds them until it ends.

        Raises:
            AlreadyExistsError: A destination is taken, or another job holds it.
            OverloadedError: Too many jobs are running or waiting.
        """
        call = replace(CALL.get(), job=new_id())
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        job = Job(id=call.job, stage=WAITING, kind=call.method, subject=call.subject, started=now)
        links = JobLinks(
            reads=list(map(self._store_path, recorded_links())),
            publishes=[self._store_path(destination.link) for destination in destinations],
        )
        record = JobRecord(self.folder / job.id)
        runner = JobRunner(record, job, list(uploads), links, self.files, call)
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.folder):
            self.tidy(spared=runner.uploads)
            self._check_can_start(destinations)
            self.compute.launch(runner.supervise, partial(runner.run, work), record.should_stop)
        return job

    def forget(self, link: Path, cancel_readers: bool) -> None:
        """Delete the records and exports of the ended jobs that published a deleted `link`.

        A running job that will publish under that link goes on. With `cancel_readers`, the jobs
        that read the link are deleted too, or cancelled if they are still running. A record that
        lists no links is matched by the link's name alone; see `JobRecord.links`.
        """
        gone, finished = self._store_path(link), []
        with locked(self.folder):
            self.tidy()
            for record in self._newest_first().values():
                links = record.links
                is_reader = cancel_readers and (gone in links.reads or link.name in links.reads)
                if not (is_reader or gone in links.publishes):
                    continue
                with suppress(FileNotFoundError), locked(record.folder):
                    if record.has_ended():
                        finished.append(record)
                    elif is_reader:
                        record.orphan()
            self.files.delete_exports({record.folder.name for record in finished})
            for record in finished:
                record.delete()

    def get(self, job_id: str) -> Job:
        """Return a job's current state, with its result or error if it has ended."""
        return self._record(job_id).read()

    def get_without_result(self, job_id: str) -> Job:
        """Return a job's current state, with its error if it failed but never with its result."""
        return self._record(job_id).read_without_result()

    def cancel(self, job_id: str) -> Job:
        """Ask a job to stop, and return its current state without waiting for it to."""
        self._record(job_id).cancel()
        return self.get(job_id)

    def page(self, token: str, size: int) -> tuple[list[Job], str]:
        """Return a page of jobs, newest first and without results, and the next page's token."""
        records = self._newest_first()
        keys, token = page_of(list(records), token, size)
        return list(_without_results(records[key] for key in keys)), token

    def recent(self, seconds: float) -> list[Job]:
        """List the jobs that are unfinished or ended in the last `seconds`, without results."""
        records = {*self._unfinished(), *self._changed_since(time.time() - seconds)}
        return list(_without_results(records))

    def tidy(self, spared: Iterable[str] = ()) -> None:
        """Delete the drafts of jobs whose process died, expired files, and old job records.

        The uploads of unfinished jobs stay however long those wait, and so do the uploads whose ids
        are in `spared`.
        """
        in_use = set(spared)
        for record in self._unfinished():
            if record.is_alive():
                in_use.update(record.uploads)
            else:
                log_event("job cleared away", job=record.folder.name)
                delete_scratch(record, self.files)
        self.files.delete_forgotten(in_use)
        mark, due = self.folder / _PRUNED_MARK, time.time() - _PRUNING_SECONDS
        if self.folder.exists() and not (mark.exists() and mark.stat().st_mtime > due):
            mark.touch()
            self._prune_records()

    def _check_can_start(self, destinations: Sequence[Destination]) -> None:
        """Raise an error unless a new job that publishes to `destinations` may start.

        It may not if a destination exists or is held by another job, or if the limit on jobs is
        reached. Cancelled jobs do not count.
        """
        wanted = [record for record in self._unfinished() if not record.should_stop()]
        holders = {link: record for record in wanted for link in record.links.publishes}
        for destination in destinations:
            if holder := holders.get(self._store_path(destination.link)):
                raise AlreadyExistsError(
                    f"{destination.title} is being made by job {holder.folder.name}. Wait for "
                    "that job, cancel it, or choose another name."
                )
            destination.check_free()  # Its last holder may have published it just now.
        if len(wanted) >= MAX_JOBS:
            raise OverloadedError(
                f"{MAX_JOBS} jobs are running or waiting, which is the limit. "
                "Cancel some, or try again later."
            )

    def _store_path(self, link: Path) -> str:
        """Return a link's path relative to the store, which is how job records name it."""
        return os.path.relpath(link, self.folder.parent)

    def _prune_records(self) -> None:
        """Delete the records of ended jobs that are too old, or not among the newest."""
        lately = set(self._changed_since(time.time() - _MAX_RECORD_AGE_SECONDS))
        for place, record in enumerate(self._newest_first().values()):
            if (place >= _MAX_RECORDS or record not in lately) and not record.is_alive():
                record.delete()

    def _record(self, job_id: str) -> JobRecord:
        """Return the record of the job with this id, or raise `NotFoundError`."""
        return JobRecord(find_by_id(self.folder, "job", job_id))

    def _unfinished(self) -> list[JobRecord]:
        """List the jobs that still have a draft folder: those waiting, running or lost."""
        return [JobRecord(draft.parent) for draft in self.folder.glob("*/draft")]

    def _changed_since(self, moment: float) -> Iterator[JobRecord]:
        """Yield the records whose state was written after `moment`, a Unix time in seconds."""
        return (record for record, at in self._write_times("job.json") if at > moment * 1e9)

    def _newest_first(self) -> dict[str, JobRecord]:
        """Return all job records, newest first, under keys that sort in that order.

        The keys serve as page tokens. A job's list of uploads is written once, so it dates the
        start.
        """
        times = self._write_times("uploads")
        return dict(sorted((f"{_END_OF_TIME - at}-{r.folder.name}", r) for r, at in times))

    def _write_times(self, name: str) -> Iterator[tuple[JobRecord, int]]:
        """Yield each job's record, with when its file `name` was last written, in nanoseconds."""
        for path in self.folder.glob(f"*/{name}"):
            with suppress(FileNotFoundError):
                yield JobRecord(path.parent), path.stat().st_mtime_ns


def _without_results(records: Iterable[JobRecord]) -> Iterator[Job]:
    """Read each job without its result, skipping records that are being created or deleted."""
    for record in records:
        with suppress(FileNotFoundError):
            yield record.read_without_result()

"""Sending requests, and following jobs."""

import os
import time
from contextlib import suppress
from typing import Any, Self

from google.protobuf.message import Message

from polyseme.api import METHOD_OF_REQUEST
from polyseme.arguments import as_path, check_seconds, wrong_type
from polyseme.errors import (
    InvalidArgumentError,
    JobCancelledError,
    PolysemeError,
    UnavailableError,
    check_range,
)
from polyseme.messages import to_message, to_result
from polyseme.progress import ProgressBar
from polyseme.results.jobs import Job
from polyseme.settings import MAX_REQUEST_BYTES, RETRY_SECONDS, TIMEOUT_SECONDS
from polyseme.transports import connect, in_process
from polyseme.transports.remote import Remote
from polyseme.v1 import store_pb2

_SHORTEST_POLL, _LONGEST_POLL = 0.1, 1.0


class Connection:
    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float = TIMEOUT_SECONDS,
        retry_seconds: float = RETRY_SECONDS,
        progress: bool = True,
    ) -> None:
        """`url` is grpc://host:port or http://host:port (with TLS, grpcs or https), or else "".

        `url`, `api_key` and `ca_file` default to POLYSEME_URL, POLYSEME_API_KEY and
        POLYSEME_CA_FILE. Without a URL, the work is done in this process. `timeout` is in seconds
        for each call to a gateway; a job may take any time. A call that fails in passing is sent
        again for up to `retry_seconds`, if that is safe.
        """
        self._progress = progress
        if url := _setting("url", url):
            check_seconds("timeout", timeout)
            check_seconds("retry_seconds", retry_seconds)
            key, trusted = _setting("api_key", api_key), _setting("ca_file", ca_file)
            path = as_path("ca_file", trusted) if trusted else None
            self._transport = connect(Remote(url, key, path, timeout, retry_seconds))
        else:
            self._transport = in_process()

    def job(self, id: str) -> Job:
        return self._job(store_pb2.GetJobRequest, id=id)

    def cancel(self, job: Job) -> Job:
        """Ask a job to stop. A job that stops publishes nothing."""
        return self._job(store_pb2.CancelJobRequest, id=_checked(job).id)

    def follow(self, job: Job) -> Job:
        """The job at its end, however it ends. Interrupting this leaves the job running."""
        job, start = _checked(job), time.monotonic()
        try:
            with ProgressBar(self._progress) as bar:
                while not job.done:
                    rate = job.words_per_second
                    bar.show(job.stage, job.progress, loss=job.loss, words_per_second=rate)
                    waited = time.monotonic() - start
                    time.sleep(min(max(waited / 50, _SHORTEST_POLL), _LONGEST_POLL))
                    job = self.job(job.id)
        except UnavailableError as error:
            raise type(error)(f"{error} Job {job.id} may still be running.") from error
        return job

    def wait(self, job: Job) -> Job:
        """Follow a job to its end, and raise its error. Interrupting the wait cancels the job."""
        try:
            job = self.follow(job)
        except (KeyboardInterrupt, JobCancelledError):
            with suppress(PolysemeError):
                self.cancel(job)
            raise
        if job.error:
            raise job.error
        return job

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Message) -> Any:
        check_range("A request's size in bytes", request.ByteSize(), 0, MAX_REQUEST_BYTES)
        return self._transport.call(METHOD_OF_REQUEST[type(request)], request)

    def _call(self, request: type[Message], /, **values: Any) -> Any:
        return self._send(to_message(request, **values))

    def _job(self, request: type[Message], /, **values: Any) -> Job:
        return to_result(self._call(request, **values))


def _setting(name: str, given: object) -> str:
    """An argument of `Client` or, if it is None, the variable that stands for it."""
    if given is None:
        return os.environ.get(f"POLYSEME_{name.upper()}", "").strip()
    if not isinstance(given, str | os.PathLike):  # The message leaves out what may be a key.
        raise InvalidArgumentError(f"{name} must be a string; got {type(given).__name__}.")
    return os.fsdecode(given).strip()


def _checked(job: object) -> Job:
    if not isinstance(job, Job):
        raise wrong_type("job", "a Job, which client.job(id) gives for an id", job)
    return job

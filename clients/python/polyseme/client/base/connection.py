"""Sending requests to the services, and waiting for the jobs that they start."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from google.protobuf.message import Message

from polyseme.api import METHOD_OF_REQUEST
from polyseme.arguments import as_path, check_seconds
from polyseme.errors import (
    InvalidArgumentError,
    JobCancelledError,
    PolysemeError,
    UnavailableError,
    check_range,
)
from polyseme.messages import to_message, to_result
from polyseme.progress import ProgressBar
from polyseme.results.base import Result, Results
from polyseme.results.jobs import Job
from polyseme.settings import MAX_REQUEST_BYTES, RETRY_SECONDS, TIMEOUT_SECONDS
from polyseme.transports import connect, in_process
from polyseme.transports.remote import Remote
from polyseme.v1 import store_pb2

_SHORTEST_POLL_SECONDS = 0.1
_LONGEST_POLL_SECONDS = 1.0


class Connection:
    """The base of every class of calls. It holds the transport, and sends requests over it."""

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
        """Create a client of the gateway at `url` or, without a URL, of services in this process.

        Args:
            url: The gateway's address, as `grpc://host:port` or `http://host:port`, or with `grpcs`
                or `https` for TLS. The default is POLYSEME_URL. If that is unset, or `url` is "",
                the work is done in this process.
            api_key: The gateway's key. The default is POLYSEME_API_KEY.
            ca_file: A PEM file of the certificates to trust, in place of the usual ones. The
                default is POLYSEME_CA_FILE.
            timeout: How many seconds each call to a gateway may take; 300 by default. A job may
                take any time.
            retry_seconds: For how many seconds a call that fails in passing is sent again, where
                that is safe; 120 by default.
            progress: Whether to show the progress of uploads and jobs. True by default.

        Raises:
            InvalidArgumentError: The URL or the key is malformed.
            BadFileError: `ca_file` holds no certificates that can be read.
            UnavailableError: There is no URL, and only polyseme-client is installed.
        """
        self._progress = progress
        if url := _argument_or_variable("url", url):
            check_seconds("timeout", timeout)
            check_seconds("retry_seconds", retry_seconds)
            key = _argument_or_variable("api_key", api_key)
            trusted = _argument_or_variable("ca_file", ca_file)
            path = as_path("ca_file", trusted) if trusted else None
            self._transport = connect(Remote(url, key, path, timeout, retry_seconds))
        else:
            self._transport = in_process()

    def close(self) -> None:
        """Close the connection to the gateway, or release the services in this process."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Message) -> Any:
        """Send a request to the RPC that takes its type, and return the response message."""
        check_range("A request's size in bytes", request.ByteSize(), 0, MAX_REQUEST_BYTES)
        return self._transport.call(METHOD_OF_REQUEST[type(request)], request)

    def _call(self, request: type[Message], /, **values: Any) -> Any:
        """Build a request of this type with these fields, send it, and return the response."""
        return self._send(to_message(request, **values))

    def _list(self, request: type[Message], field: str, **values: Any) -> Results[Any]:
        """Call an RPC that answers with a list, and return the results in its `field`."""
        return Results(map(to_result, getattr(self._call(request, **values), field)))

    def _all_pages(self, request: type[Message], field: str, **values: Any) -> Results[Any]:
        """Ask for every page of a listing, and return the results in each page's `field`."""
        pages = [self._call(request, **values)]
        while token := pages[-1].next_page_token:
            pages.append(self._call(request, page_token=token, **values))
        return Results(to_result(found) for page in pages for found in getattr(page, field))

    def _job(self, request: type[Message], /, **values: Any) -> Job:
        """Call an RPC that answers with a job, and return that job without waiting for it."""
        return to_result(self._call(request, **values))

    def _run(self, request: type[Message], /, **values: Any) -> Any:
        """Call an RPC that starts a job, wait for the job, and return what it made."""
        return self._outcome(self._job(request, **values))

    def _outcome(self, job: Job) -> Any:
        """Wait for a job, and return its one result, such as its `model` or its `geometry`."""
        values = vars(self._wait(job)).values()
        return next((value for value in values if isinstance(value, Result)), None)

    def _wait(self, job: Job, watch: Callable[[Job], object] = id) -> Job:
        """Return the finished job, or raise its error.

        An interruption cancels the job, and so does a failure of `watch` to write what it has made.
        """
        try:
            job = self._follow(job, watch)
        except (KeyboardInterrupt, JobCancelledError, OSError):
            with suppress(PolysemeError):
                self._call(store_pb2.CancelJobRequest, id=job.id)
            raise
        if job.error:
            raise job.error
        return job

    def _follow(self, job: Job, watch: Callable[[Job], object] = id) -> Job:
        """Poll a job to its end, show each state to the user and to `watch`, and return it."""
        start = time.monotonic()
        try:
            with ProgressBar(self._progress) as bar:
                while not job.done:
                    watch(job)
                    rate = job.words_per_second
                    bar.show(job.stage, job.progress, loss=job.loss, words_per_second=rate)
                    pause = max((time.monotonic() - start) / 50, _SHORTEST_POLL_SECONDS)
                    time.sleep(min(pause, _LONGEST_POLL_SECONDS))
                    job = self._job(store_pb2.GetJobRequest, id=job.id)
        except UnavailableError as error:
            raise type(error)(f"{error} Job {job.id} may still be running.") from error
        return job


def _argument_or_variable(name: str, given: object) -> str:
    """Return the client's argument `name` as a string or, if it is None, POLYSEME_<NAME>."""
    if given is None:
        return os.environ.get(f"POLYSEME_{name.upper()}", "").strip()
    if not isinstance(given, str | os.PathLike):  # The message leaves out what may be a key.
        raise InvalidArgumentError(f"`{name}` must be a string; got {type(given).__name__}.")
    return os.fsdecode(given).strip()

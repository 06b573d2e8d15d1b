"""Sending requests, and following jobs."""

import os
import time
from contextlib import suppress
from typing import Any, Self

from google.protobuf.message import Message

from polyseme.api import METHOD_OF_REQUEST
from polyseme.errors import JobCancelledError, PolysemeError, UnavailableError, check_range
from polyseme.messages import to_message, to_result
from polyseme.progress import ProgressBar
from polyseme.results.store import Job
from polyseme.settings import (
    MAX_REQUEST_BYTES,
)
from polyseme.transports import connect
from polyseme.v1 import (
    store_pb2,
)

_POLL_SECONDS = 0.1


class Connection:
    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 300,
        progress: bool = True,
    ) -> None:
        """`url` is grpc://host:port, http://host:port, or "" for this process.

        `url` and `api_key` default to POLYSEME_URL and POLYSEME_API_KEY. `timeout` is in seconds
        for each call to a gateway; a job may take any time.
        """
        self._transport = connect(
            os.environ.get("POLYSEME_URL", "").strip() if url is None else url,
            (os.environ.get("POLYSEME_API_KEY", "") if api_key is None else api_key).strip(),
            timeout,
        )
        self._progress = progress

    def job(self, id: str) -> Job:
        return self._job(store_pb2.GetJobRequest, id=id)

    def cancel(self, job: Job) -> Job:
        """Ask a job to stop. A job that stops publishes nothing."""
        return self._job(store_pb2.CancelJobRequest, id=job.id)

    def wait(self, job: Job) -> Job:
        """Follow a job to its end, and raise its error. Interrupting the wait cancels the job."""
        try:
            with ProgressBar(self._progress) as bar:
                while not job.done:
                    bar.show(
                        job.stage,
                        job.progress,
                        loss=job.loss,
                        words_per_second=job.words_per_second,
                    )
                    time.sleep(_POLL_SECONDS)
                    job = self.job(job.id)
        except (KeyboardInterrupt, JobCancelledError):
            with suppress(PolysemeError):
                self.cancel(job)
            raise
        except UnavailableError as error:
            raise UnavailableError(f"{error} Job {job.id} may still be running.") from error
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

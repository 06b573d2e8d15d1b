"""The Prometheus metrics of calls, services and jobs, and the gateway's log of calls."""

import asyncio
import re
import shutil
import time
from collections import Counter as Tally
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)

from polyseme.api import Method
from polyseme.results.jobs import job_state
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.lanes import DEPLOYMENT_OF_LANE
from polyseme_services.runtime.calls import CALL, Call
from polyseme_services.runtime.errors import public_error
from polyseme_services.runtime.jobs.queue import Jobs
from polyseme_services.runtime.logs import log_event
from polyseme_services.runtime.store.files import new_id

_REQUEST_ID = re.compile("[ -~]{1,128}")
_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_RECENT_SECONDS = 3600


def request_id(given: str) -> str:
    """Return the id that the caller gave if it is fit for a log and a header, or else a new one."""
    return given if _REQUEST_ID.fullmatch(given) else new_id()


class Metrics:
    """The Prometheus metrics of one gateway replica.

    Its counts carry a random `replica` label, since Serve's proxy may hand the next scrape to
    another gateway.
    """

    def __init__(self, dispatcher: Dispatcher, jobs: Jobs) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._dispatcher, self._jobs, self._registry = dispatcher, jobs, CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._replica = new_id()[:8]
        self._requests = Counter(
            "polyseme_requests",
            "Calls that have ended. The reason is OK, or that of the error.",
            ("replica", "method", "protocol", "reason"),
            registry=self._registry,
        )
        self._seconds = Histogram(
            "polyseme_request_duration_seconds",
            "The time that successful calls took within the gateway.",
            ("replica", "method"),
            buckets=_BUCKETS,
            registry=self._registry,
        )

    @contextmanager
    def observing(self, method: Method, protocol: str, request: str) -> Iterator[None]:
        """Count, time and log the call that the block answers, under the request id `request`.

        `protocol` is "grpc" or "http". Any exception in the block leaves it as a `PolysemeError`.
        """
        CALL.set(Call(request))
        start, rpc, reason = time.perf_counter(), method.descriptor.name, "OK"
        try:
            yield
        except asyncio.CancelledError:
            reason = "CANCELLED"
            raise
        except Exception as error:
            shown = public_error(error)
            reason = shown.codes.reason
            raise shown from None
        finally:
            took = time.perf_counter() - start
            self._requests.labels(self._replica, rpc, protocol, reason).inc()
            if reason == "OK":
                self._seconds.labels(self._replica, rpc).observe(took)
            log_event("call", method=rpc, protocol=protocol, reason=reason, seconds=round(took, 4))

    async def exposition(self) -> bytes:
        """Return the counts of calls and the current gauges, in Prometheus's text format."""
        now = CollectorRegistry()
        _add_service_gauges(now, await self._dispatcher.loaded_models(), self._dispatcher.under_way)
        await asyncio.to_thread(_add_store_gauges, now, self._jobs)
        return generate_latest(self._registry) + generate_latest(now)


def _add_service_gauges(
    registry: CollectorRegistry, loaded: dict[str, list[int]], under_way: Tally[str]
) -> None:
    """Add gauges of the calls under way, the replicas and the loaded models to `registry`.

    `loaded` has each replica's number of models, by deployment. `under_way` counts calls by lane.
    """
    calls, replicas, models = (
        Gauge(f"polyseme_{name}", meaning, ("service",), registry=registry)
        for name, meaning in (
            ("requests_under_way", "Calls through this gateway that have no answer yet."),
            ("replicas", "The replicas that answer."),
            ("loaded_models", "The models in memory, added up over the replicas."),
        )
    )
    for lane in DEPLOYMENT_OF_LANE:
        calls.labels(lane).set(under_way[lane])
    for service, counts in loaded.items():
        replicas.labels(service).set(len(counts))
        models.labels(service).set(sum(counts))


def _add_store_gauges(registry: CollectorRegistry, jobs: Jobs) -> None:
    """Add gauges of the recent jobs, the speed of training and the store's disk to `registry`."""
    recent, disk = jobs.recent(_RECENT_SECONDS), shutil.disk_usage(jobs.folder.parent)
    meaning = "Jobs that are waiting or running, or that ended in the last hour."
    counts = Gauge("polyseme_jobs", meaning, ("kind", "state"), registry=registry)
    for job in recent:
        counts.labels(job.kind, job_state(job.done, job.stage, job.error.reason)).inc()
    rate = sum(job.words_per_second for job in recent)
    for name, meaning, value in (
        ("training_words_per_second", "The rates of all training jobs, added up.", rate),
        ("store_free_bytes", "The room that is left on the store's disk.", disk.free),
        ("store_size_bytes", "The size of the store's disk.", disk.total),
    ):
        Gauge(f"polyseme_{name}", meaning, registry=registry).set(value)

"""From the gateway to the service that answers a call, if that has room."""

import asyncio
from collections import Counter
from typing import Any

from ray.serve.handle import DeploymentHandle

from polyseme.api import Method
from polyseme.errors import (
    DeadlineExceededError,
    OverloadedError,
    PolysemeError,
    UnavailableError,
)
from polyseme.settings import MAX_CALL_SECONDS, MAX_CALLS_AT_ONCE
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.deployments import ServiceHost
from polyseme_services.runtime.jobs import Jobs
from polyseme_services.runtime.logs import log

IN_THE_GATEWAY = ("store", "pipelines")
"""These only touch the store and start jobs, which is not worth a process or a hop."""

_CENSUS_SECONDS = 3


class Dispatcher:
    def __init__(self, handles: dict[str, DeploymentHandle[Any]]) -> None:
        self.under_way: Counter[str] = Counter()
        """Calls, by service. Each has its own limit, so a flood of one starves no other."""
        self._handles, self._was_whole = handles, False
        self._hosts = {name: ServiceHost(name) for name in IN_THE_GATEWAY}

    @property
    def jobs(self) -> Jobs:
        return self._hosts["store"].service.jobs

    async def forward(self, method: Method, payload: bytes) -> bytes:
        """Cancelling this stops the work."""
        if self.under_way[method.service] >= MAX_CALLS_AT_ONCE:
            raise OverloadedError(
                f"The {method.service} service has {MAX_CALLS_AT_ONCE} calls under way, which is "
                "the limit. Try again later, or send fewer and larger batches."
            )
        self.under_way[method.service] += 1
        try:
            async with asyncio.timeout(MAX_CALL_SECONDS):
                reply = await self._call(method, payload)
        except TimeoutError:
            raise DeadlineExceededError(
                f"A call may take {MAX_CALL_SECONDS} seconds. Ask for less at once."
            ) from None
        finally:
            self.under_way[method.service] -= 1
        if isinstance(reply, PolysemeError):
            raise reply
        return reply

    async def loaded_models(self) -> dict[str, list[int]]:
        """For each service, how many each replica that answers has loaded."""
        counts = await asyncio.gather(*map(_census, self._handles.values()))
        return dict(zip(self._handles, counts, strict=True))

    async def is_ready(self) -> bool:
        """Once every service has answered. A later loss is Serve's to mend, and calls wait."""
        self._was_whole = self._was_whole or all((await self.loaded_models()).values())
        return self._was_whole

    async def _call(self, method: Method, payload: bytes) -> Any:
        arguments = method.grpc_path, payload, CALL.get().request_id
        if method.service in self._hosts:
            return await self._hosts[method.service].call(*arguments)
        pending: Any = self._handles[method.service].call.remote(*arguments)
        try:
            return await pending
        except asyncio.CancelledError:
            pending.cancel()
            raise
        except Exception as error:
            log.warning("The %s service did not answer: %s", method.service, type(error).__name__)
            return UnavailableError(f"The {method.service} service did not answer. Try again.")


async def _census(handle: DeploymentHandle[Any]) -> list[int]:
    try:
        replies = await handle.broadcast("loaded_models").results_async(
            timeout_s=_CENSUS_SECONDS, return_exceptions=True
        )
    except Exception:  # No replica is running.
        return []
    return [reply for reply in replies if isinstance(reply, int)]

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
from polyseme_services.gateway.access import Right
from polyseme_services.gateway.lanes import DEPLOYMENT_OF_LANE, lane_of
from polyseme_services.gateway.limits import MAX_CALL_SECONDS, MAX_CALLS_AT_ONCE
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.logs import log

_CENSUS_SECONDS = 3


class Dispatcher:
    def __init__(self, handles: dict[str, DeploymentHandle[Any]]) -> None:
        self.under_way: Counter[str] = Counter()
        """Calls, by lane. Each has its own limit, so a flood of one starves no other."""
        self._handles, self._was_whole = handles, False

    async def forward(self, method: Method, payload: bytes, right: Right, as_json: bool) -> bytes:
        """Return the response, encoded as the request is. Cancelling this stops the work."""
        lane = lane_of(method, payload, as_json)
        if self.under_way[lane] >= MAX_CALLS_AT_ONCE:
            raise OverloadedError(
                f"The {method.service} service has {MAX_CALLS_AT_ONCE} such calls under way, which "
                "is the limit. Try again later, or send fewer and larger batches."
            )
        caller = CALL.get().request_id, right is Right.WRITE
        self.under_way[lane] += 1
        try:
            async with asyncio.timeout(MAX_CALL_SECONDS):
                reply = await self._call(lane, method, payload, as_json, *caller)
        except TimeoutError:
            raise DeadlineExceededError(
                f"A call may take {MAX_CALL_SECONDS} seconds. Ask for less at once."
            ) from None
        finally:
            self.under_way[lane] -= 1
        if isinstance(reply, PolysemeError):
            raise reply
        return reply

    async def loaded_models(self) -> dict[str, list[int]]:
        """For each deployment, how many each replica that answers has loaded."""
        counts = await asyncio.gather(*map(_census, self._handles.values()))
        return dict(zip(self._handles, counts, strict=True))

    async def is_ready(self) -> bool:
        """Once every service has answered. A later loss is Serve's to mend, and calls wait."""
        self._was_whole = self._was_whole or all((await self.loaded_models()).values())
        return self._was_whole

    async def _call(self, lane: str, method: Method, *arguments: Any) -> Any:
        host = self._handles[DEPLOYMENT_OF_LANE[lane]]
        pending: Any = host.call.remote(lane, method.grpc_path, *arguments)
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

"""Passing calls from the gateway to the deployments that answer them, within limits."""

import asyncio
from collections import Counter
from typing import Any

from ray.serve.handle import DeploymentHandle

from polyseme.api import Method
from polyseme.errors import DeadlineExceededError, OverloadedError, PolysemeError, UnavailableError
from polyseme_services.gateway.access import Right
from polyseme_services.gateway.lanes import DEPLOYMENT_OF_LANE, lane_of
from polyseme_services.gateway.limits import MAX_CALL_SECONDS, MAX_CALLS_AT_ONCE
from polyseme_services.runtime.calls import CALL, Call
from polyseme_services.runtime.logs import log

_COUNT_TIMEOUT_SECONDS = 3


class Dispatcher:
    """Sends each call to its lane's deployment. `handles` has Serve's handle for each, by name."""

    def __init__(self, handles: dict[str, DeploymentHandle[Any]]) -> None:
        self.under_way: Counter[str] = Counter()
        """The calls under way in each lane. Each has its own limit, so a flood starves no other."""
        self._handles, self._was_ready = handles, False

    async def forward(self, method: Method, payload: bytes, right: Right, as_json: bool) -> bytes:
        """Have a service answer an encoded request, and return the response, encoded likewise.

        `right` is that of the caller's key. Cancelling this coroutine stops the service's work.

        Raises:
            OverloadedError: The call's lane is full.
            DeadlineExceededError: The call took too long.
            PolysemeError: The service raised this error, or did not answer.
        """
        lane = lane_of(method, payload, as_json)
        if self.under_way[lane] >= MAX_CALLS_AT_ONCE:
            raise OverloadedError(
                f"The {method.service} service has {MAX_CALLS_AT_ONCE} such calls under way, which "
                "is the limit. Try again later, or send fewer and larger batches."
            )
        caller = Call(CALL.get().request_id, may_write=right is Right.WRITE)
        self.under_way[lane] += 1
        try:
            async with asyncio.timeout(MAX_CALL_SECONDS):
                reply = await self._call_replica(lane, method, payload, as_json, caller)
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
        """Return, for each deployment, the number of models in each replica that answers."""
        counts = await asyncio.gather(*map(_count_loaded_models, self._handles.values()))
        return dict(zip(self._handles, counts, strict=True))

    async def is_ready(self) -> bool:
        """Return whether there has been a moment at which every deployment answered.

        It then stays true: Serve replaces a replica that is lost later, and calls wait for that.
        """
        self._was_ready = self._was_ready or all((await self.loaded_models()).values())
        return self._was_ready

    async def _call_replica(self, lane: str, method: Method, *arguments: Any) -> Any:
        """Call `ServiceHost.call` on a replica that serves `lane`, and return its reply.

        If no replica answers, an `UnavailableError` is returned. Cancellation is passed on to it.
        """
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


async def _count_loaded_models(handle: DeploymentHandle[Any]) -> list[int]:
    """Return the number of loaded models in each replica of a deployment that answers in time."""
    try:
        replies = await handle.broadcast("loaded_models").results_async(
            timeout_s=_COUNT_TIMEOUT_SECONDS, return_exceptions=True
        )
    except Exception:  # No replica is running.
        return []
    return [reply for reply in replies if isinstance(reply, int)]

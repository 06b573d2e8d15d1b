"""The Ray Serve application: one deployment for each service, behind the gateway."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from ray import serve
from ray.serve.handle import DeploymentHandle
from starlette.applications import Starlette

from polyseme.api import SERVICES, Method
from polyseme.errors import PolysemeError, UnavailableError
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.grpc_front import start_grpc
from polyseme_services.gateway.http_front import http_app
from polyseme_services.runtime.deployments import ServiceHost

# These only touch the store and start jobs, which is not worth a process or a hop.
_IN_THE_GATEWAY = ("store", "pipelines")
_DRAIN_SECONDS = 5
_OPTIONS: dict[str, Any] = {
    "ray_actor_options": {"num_cpus": 0},  # Ray's CPUs count the jobs that may run at once.
    "logging_config": {"enable_access_log": False},
    "graceful_shutdown_wait_loop_s": 0.2,
    "max_ongoing_requests": 100,
}

_log = logging.getLogger("polyseme")


@serve.ingress()
class Gateway:
    """HTTP comes through Serve's proxy; gRPC has its own server here, for a tenth of the delay."""

    def __init__(
        self, home: Path, grpc_address: str, handles: dict[str, DeploymentHandle[Any]]
    ) -> None:
        self._grpc_address, self._handles = grpc_address, handles
        self._hosts = {name: ServiceHost(name, home) for name in _IN_THE_GATEWAY}
        self._access = Access.from_environment()

    def __serve_build_asgi_app__(self) -> Starlette:
        return http_app(self._forward, self._access, self._serving_grpc)

    @asynccontextmanager
    async def _serving_grpc(self, _: Starlette) -> AsyncIterator[None]:
        server = await start_grpc(self._grpc_address, self._forward, self._access)
        yield
        await server.stop(_DRAIN_SECONDS)

    async def _forward(self, method: Method, payload: bytes) -> bytes:
        if method.service in self._hosts:
            reply = await self._hosts[method.service].call(method.grpc_path, payload)
        else:
            reply = await self._call_deployment(method, payload)
        if isinstance(reply, PolysemeError):
            raise reply
        return reply

    async def _call_deployment(self, method: Method, payload: bytes) -> Any:
        pending: Any = self._handles[method.service].call.remote(method.grpc_path, payload)
        try:
            return await pending
        except asyncio.CancelledError:
            pending.cancel()
            raise
        except Exception:
            _log.exception("The %s deployment failed", method.service)
            return UnavailableError(f"The {method.service} service did not answer. Try again.")


def application(home: Path, grpc_address: str) -> serve.Application:
    handles = {
        name: serve.deployment(ServiceHost).options(name=name, **_OPTIONS).bind(name, home)
        for name in SERVICES
        if name not in _IN_THE_GATEWAY
    }
    gateway = serve.deployment(Gateway).options(name="gateway", **_OPTIONS)
    return gateway.bind(home, grpc_address, handles)

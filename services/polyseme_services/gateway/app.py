"""The Ray Serve application: the deployments that answer calls, behind the gateway."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from ray import serve
from ray.serve.handle import DeploymentHandle
from starlette.applications import Starlette

from polyseme_services.gateway.access import Access
from polyseme_services.gateway.deployments import ServiceHost, prepare_replica
from polyseme_services.gateway.dispatch import Dispatcher
from polyseme_services.gateway.grpc_front import GrpcPort, serving_grpc
from polyseme_services.gateway.http_front import http_app
from polyseme_services.gateway.lanes import DEPLOYMENTS
from polyseme_services.gateway.metrics import Metrics
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.shelves import STORE_FOLDERS
from polyseme_services.runtime.ray.cluster import RayCluster
from polyseme_services.runtime.store.privacy import create_store
from polyseme_services.runtime.store.shelves import default_home

_TIDY_SECONDS = 300


@serve.ingress()
class Gateway:
    """The deployment that receives every call, and passes it to the deployment of its service.

    HTTP comes through Serve's proxy. gRPC has its own server here, for a tenth of the delay.
    """

    def __init__(self, port: GrpcPort, handles: dict[str, DeploymentHandle[Any]]) -> None:
        """Prepare a gateway that serves gRPC on `port`, and calls the deployments in `handles`."""
        prepare_replica()
        with suppress(OSError):  # A store that is read-only can still be served.
            create_store(default_home(), STORE_FOLDERS)
        self._port, self._access = port, Access.from_environment()
        self._access.check_can_serve(port.host)
        self._dispatcher = Dispatcher(handles)
        self._jobs = Service(default_home(), RayCluster()).jobs
        self._metrics = Metrics(self._dispatcher, self._jobs)

    def __serve_build_asgi_app__(self) -> Starlette:
        """Build the HTTP application. Serve calls this once the replica has been constructed."""
        return http_app(self._dispatcher, self._access, self._metrics, self._lifespan)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        """Run the gRPC server, and the tidying of the store, while the HTTP application runs."""
        tidying = asyncio.create_task(self._keep_tidying())
        async with serving_grpc(self._port, self._dispatcher, self._access, self._metrics):
            yield
        tidying.cancel()

    async def _keep_tidying(self) -> None:
        """Clear away lost jobs and expired files every few minutes, until cancelled.

        Starting a job does this too. But what a lost job left could fill the disk, so that no
        upload succeeds and no job starts.
        """
        while True:
            with suppress(OSError):
                await asyncio.to_thread(self._jobs.tidy)
            await asyncio.sleep(_TIDY_SECONDS)


def application(args: dict[str, Any]) -> serve.Application:
    """Build the application for config/serve.yaml, whose options Serve applies by itself.

    `args["grpc"]` holds the host and the port of the gRPC server.
    """
    return build_application(GrpcPort(**args["grpc"]), {})


def build_application(port: GrpcPort, options: dict[str, dict[str, Any]]) -> serve.Application:
    """Bind the gateway and the services' deployments into one Serve application.

    `port` is where gRPC is served. `options` holds Serve's options for each deployment, by its
    name.
    """

    def deployment(kind: type, name: str) -> Any:
        """Make a class the Serve deployment of that name, with its entry of `options`."""
        return serve.deployment(kind, name=name).options(**options.get(name, {}))

    handles = {
        name: deployment(ServiceHost, name).bind(lanes) for name, lanes in DEPLOYMENTS.items()
    }
    return deployment(Gateway, "gateway").bind(port, handles)

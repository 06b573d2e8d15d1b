"""The services as Ray Serve deployments."""

import asyncio
import logging
import sys
from pathlib import Path

from google.protobuf.message import DecodeError

from polyseme.api import METHOD_AT_PATH
from polyseme.errors import InvalidArgumentError, PolysemeError
from polyseme_services.runtime.base import load_service
from polyseme_services.runtime.local_ray import keep_replica_on_loopback
from polyseme_services.runtime.ray_cluster import RayCluster


class ServiceHost:
    """One service. Messages come and go as bytes, which the gateway passes on unread."""

    def __init__(self, name: str, home: Path) -> None:
        keep_replica_on_loopback()
        # Serve puts a buffer in the place of sys.stderr, where a rare failure could wait for ever.
        log = logging.getLogger("polyseme")
        log.handlers, log.propagate = [logging.StreamHandler(sys.__stderr__)], False
        self._service = load_service(name, home, RayCluster())

    async def call(self, grpc_path: str, payload: bytes) -> bytes | PolysemeError:
        """An error is returned, since Ray would wrap a raised one in its traceback."""
        method = METHOD_AT_PATH[grpc_path]
        try:
            request = method.request.FromString(payload)
            response = await asyncio.to_thread(self._service.handle, method, request)
        except DecodeError:
            return InvalidArgumentError(f"The request is not a {method.request.DESCRIPTOR.name}.")
        except PolysemeError as error:
            return error
        return response.SerializeToString()

"""The start and the end of a gRPC call.

gRPC runs the handler of a unary call only once its request has come, and waits for that without
end. So every handler is registered as taking a stream, which is the same on the wire. It then
runs on the headers, and reads the request itself.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import grpc

from polyseme.api import REASON_TRAILER
from polyseme.errors import InvalidArgumentError, PolysemeError
from polyseme_services.gateway.waiting import WaitingRoom


async def read_request(context: Any, room: WaitingRoom) -> Any:
    """Read a gRPC call's next request, waiting in `room` until it arrives.

    Raises:
        OverloadedError: The room dismissed the caller.
        InvalidArgumentError: The caller ended the stream without a request.
    """
    async with room.waiting():
        request = await context.read()
    if request is grpc.aio.EOF:
        raise InvalidArgumentError("The call ended without a request.")
    return request


@asynccontextmanager
async def aborting_on_error(
    context: Any, trailers: Sequence[tuple[str, str]] = ()
) -> AsyncIterator[None]:
    """End a gRPC call with the status, reason and text of any `PolysemeError` in the block.

    `trailers` is further metadata to send with that error.
    """
    try:
        yield
    except PolysemeError as error:
        status = grpc.StatusCode[error.codes.grpc_status]
        await context.abort(status, str(error), (*trailers, (REASON_TRAILER, error.codes.reason)))
        raise

"""Calls a gateway over gRPC."""

from typing import Any

import grpc
from google.protobuf.message import Message

from polyseme.api import METHODS, REASON_TRAILER, Method
from polyseme.errors import UnavailableError, error_from
from polyseme.settings import MAX_RESPONSE_BYTES


class GrpcTransport:
    def __init__(self, address: str, headers: dict[str, str], timeout: float) -> None:
        self._address, self._metadata, self._timeout = address, tuple(headers.items()), timeout
        self._channel = grpc.insecure_channel(
            address, options=[("grpc.max_receive_message_length", MAX_RESPONSE_BYTES)]
        )
        self._calls: dict[str, grpc.UnaryUnaryMultiCallable[bytes, bytes]] = {
            method.grpc_path: self._channel.unary_unary(method.grpc_path) for method in METHODS
        }

    def call(self, method: Method, request: Message) -> Message:
        try:
            reply = self._calls[method.grpc_path](
                request.SerializeToString(), timeout=self._timeout, metadata=self._metadata
            )
        except grpc.RpcError as error:
            trailers: Any = error.trailing_metadata() or ()
            if reason := dict(trailers).get(REASON_TRAILER):
                raise error_from(reason, error.details() or "") from None
            raise UnavailableError(
                f"No answer from a gateway at grpc://{self._address} ({error.code().name}). "
                "Is that the gRPC port of a running `polyseme serve`?"
            ) from error
        return method.response.FromString(reply)

    def close(self) -> None:
        self._channel.close()

"""The command that starts the gateway."""

from pathlib import Path

from polyseme.settings import GRPC_PORT, HOST, HTTP_PORT
from polyseme.transports import services_missing


def serve(
    *,
    host: str = HOST,
    http_port: int = HTTP_PORT,
    grpc_port: int = GRPC_PORT,
    tls_cert: Path | None = None,
    tls_key: Path | None = None,
) -> None:
    """Run the gateway and the services on Ray Serve, until you interrupt them.

    Args:
        host: Listen on this address. For any but loopback, set POLYSEME_API_KEY.
        http_port: Serve HTTP on this port.
        grpc_port: Serve gRPC on this port.
        tls_cert: Serve both ports with TLS, using the certificate chain in this PEM file.
        tls_key: Read the certificate's private key from this PEM file.
    """
    try:
        from polyseme_services.gateway.launch import serve_until_interrupted
    except ModuleNotFoundError as error:
        raise services_missing("Start the gateway elsewhere") from error
    serve_until_interrupted(host, http_port, grpc_port, tls_cert, tls_key)

"""The commands that start the gateway, and that fetch the weights of its default encoder."""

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


def download() -> None:
    """Fetch the default encoder's pretrained weights to this machine, and print their folder.

    They go into Hugging Face's cache, where a damaged file is replaced, or else into the folder
    that POLYSEME_WEIGHTS names.
    """
    try:
        from polyseme_services.encoders.tuned.weights import find_pretrained
    except ModuleNotFoundError as error:
        raise services_missing("Download the weights on the gateway's machine") from error
    print(find_pretrained(download=True))

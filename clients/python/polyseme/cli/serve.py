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


def download(*, multilingual: bool = False) -> None:
    """Fetch the default encoder's pretrained weights to this machine, and print their folder.

    They go into Hugging Face's cache, where a damaged file is replaced, or else into the folder
    that POLYSEME_WEIGHTS names.

    Args:
        multilingual: Fetch the weights for languages other than English too, which have 480 MB.
    """
    try:
        from polyseme_services.encoders.tuned.pretrained import ENGLISH, MULTILINGUAL
    except ModuleNotFoundError as error:
        raise services_missing("Download the weights on the gateway's machine") from error
    print(ENGLISH.find(download=True))
    if multilingual:
        print(MULTILINGUAL.find(download=True))

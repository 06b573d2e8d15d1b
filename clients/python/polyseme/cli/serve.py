"""`polyseme serve`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from polyseme import settings
from polyseme.cli.options import DEFAULT
from polyseme.transports import services_missing


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default=settings.HOST,
        help="default: %(default)s; beyond loopback, set POLYSEME_API_KEY",
    )
    parser.add_argument("--http-port", type=int, default=settings.HTTP_PORT, help=DEFAULT)
    parser.add_argument("--grpc-port", type=int, default=settings.GRPC_PORT, help=DEFAULT)
    parser.add_argument(
        "--tls-cert", type=Path, metavar="FILE", help="serve both ports with TLS: a PEM chain"
    )
    parser.add_argument("--tls-key", type=Path, metavar="FILE", help="its private key, in PEM")
    parser.set_defaults(json=False)


def serve(given: Namespace) -> None:
    try:
        from polyseme_services.gateway.launch import serve_until_interrupted
    except ModuleNotFoundError as error:
        raise services_missing("Start the gateway elsewhere") from error
    serve_until_interrupted(
        given.host, given.http_port, given.grpc_port, given.tls_cert, given.tls_key
    )

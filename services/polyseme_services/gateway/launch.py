"""`polyseme serve`: the whole application on this machine."""

import logging
import os
import signal
import socket
import threading

from polyseme.errors import InvalidArgumentError, check_range, quoted
from polyseme_services.gateway.access import Access
from polyseme_services.runtime.local_ray import local_ray
from polyseme_services.runtime.store import default_home


def serve_until_interrupted(host: str, http_port: int, grpc_port: int) -> None:
    Access.from_environment().check_host(host)
    _check_free(host, {"--http-port": http_port, "--grpc-port": grpc_port})
    home = default_home()
    authority = f"[{host}]" if ":" in host else host
    print("Starting Ray Serve, which takes about half a minute.", flush=True)
    with local_ray():
        from ray import serve

        from polyseme_services.gateway.app import application

        quiet = {"log_level": "WARNING", "enable_access_log": False}
        logging.getLogger("ray.serve").setLevel(logging.WARNING)
        serve.start(http_options={"host": host, "port": http_port}, logging_config=quiet)
        serve.run(application(home, f"{authority}:{grpc_port}"), name="polyseme")
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stop.set())
        print(
            f"Serving http://{authority}:{http_port} and grpc://{authority}:{grpc_port}", flush=True
        )
        stop.wait()
        serve.delete("polyseme")  # Lets calls under way finish.


def _check_free(host: str, ports: dict[str, int]) -> None:
    """Now, since gRPC would share a busy port in silence, and Serve would retry for minutes."""
    if len(set(ports.values())) < len(ports):
        raise InvalidArgumentError(f"{' and '.join(ports)} must differ.")
    for option, port in ports.items():
        check_range(option, port, 1, 65535)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            raise InvalidArgumentError(
                f"Cannot listen on port {port} of {quoted(host)}: {os.strerror(error.errno or 0)}. "
                f"Choose another {option} or --host."
            ) from None

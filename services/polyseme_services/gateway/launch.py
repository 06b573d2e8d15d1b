"""`polyseme serve`: the whole application on this machine."""

import logging
import os
import signal
import socket
import ssl
import stat
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from polyseme.errors import BadFileError, InvalidArgumentError, check_range, quoted
from polyseme.files import as_bad_file
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.idle_caches import idle_seconds
from polyseme_services.runtime.logs import LOG_VARIABLE
from polyseme_services.runtime.ray.local import local_ray
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.work import core_count

SERVE_CONFIG = Path(__file__).parent / "config" / "serve.yaml"

_CORES_FOR_A_REPLICA = 4


def serve_until_interrupted(
    host: str, http_port: int, grpc_port: int, certificate: Path | None, key: Path | None
) -> None:
    Access.from_environment().check_can_serve(host)
    _check_free(host, {"--http-port": http_port, "--grpc-port": grpc_port})
    tls = _checked_tls(certificate, key)
    _check_settings()
    os.environ["POLYSEME_HOME"] = str(default_home())  # Ray's processes get a home of their own.
    config = yaml.safe_load(SERVE_CONFIG.read_bytes())
    [app] = config["applications"]
    print("Starting Ray Serve, which takes about half a minute.", flush=True)
    with _log_on_standard_error(), local_ray(), suppress(KeyboardInterrupt):
        _when_told_to_stop(signal.default_int_handler)
        from ray import serve

        from polyseme_services.gateway.app import with_options
        from polyseme_services.gateway.grpc_front import GrpcPort, authority

        logging.getLogger("ray.serve").setLevel(logging.WARNING)
        http = {"host": host, "port": http_port}
        if tls:
            http.update(ssl_certfile=str(tls[0]), ssl_keyfile=str(tls[1]))
        serve.start(http_options=http, logging_config=config["logging_config"])
        port, secure = GrpcPort(host, grpc_port, tls), "s" if tls else ""
        options = {one["name"]: _on_one_machine(one) for one in app["deployments"]}
        serve.run(with_options(port, options), name=app["name"])
        stop = threading.Event()
        _when_told_to_stop(lambda *_: stop.set())
        urls = f"http{secure}://{authority(host, http_port)} and grpc{secure}://{port.address}"
        print(f"Serving {urls}", flush=True)
        stop.wait()
        print("Stopping. Any job that is still running ends as failed.", flush=True)
        serve.delete(app["name"])  # Lets calls under way finish.


def _when_told_to_stop(handler: Callable[..., object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, handler)


def _on_one_machine(deployment: dict[str, Any]) -> dict[str, Any]:
    """A deployment's options, without what spreads it over a cluster's groups of nodes."""
    options: dict[str, Any] = deployment | {"ray_actor_options": {"num_cpus": 0}, "num_replicas": 1}
    scaling = options.pop("autoscaling_config", {})
    most = min(scaling.get("max_replicas", 1), core_count() // _CORES_FOR_A_REPLICA)
    if most > 1:
        del options["num_replicas"]
        options["autoscaling_config"] = scaling | {"min_replicas": 1, "max_replicas": most}
    return options


@contextmanager
def _log_on_standard_error() -> Iterator[None]:
    """Gather the lines of Ray's processes through a pipe, unless the operator names a file."""
    with tempfile.TemporaryDirectory(prefix="polyseme-") as folder:
        if not os.environ.get(LOG_VARIABLE):
            os.mkfifo(pipe := Path(folder, "log"))
            os.environ[LOG_VARIABLE] = str(pipe)
            threading.Thread(target=_pass_on, args=(os.open(pipe, os.O_RDWR),), daemon=True).start()
        yield


def _pass_on(descriptor: int) -> None:
    with suppress(OSError):
        while lines := os.read(descriptor, 1 << 16):
            os.write(sys.stderr.fileno(), lines)


def _check_settings() -> None:
    """Here, since a replica that fails to start tells only Ray's log why."""
    idle_seconds()
    with as_bad_file(f"POLYSEME_HOME, {default_home()}"):
        default_home().mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    if file := os.environ.get(LOG_VARIABLE):
        with as_bad_file(f"{LOG_VARIABLE}, {file}"):
            Path(file).open("a").close()


def _checked_tls(certificate: Path | None, key: Path | None) -> tuple[Path, Path] | None:
    if not (certificate or key):
        return None
    if not (certificate and key):
        raise InvalidArgumentError("--tls-cert and --tls-key go together. Give both.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise BadFileError(
            f"{certificate} and {key} must be a certificate and its key, in PEM and without a "
            f"password ({error.strerror})."
        ) from None
    return certificate.absolute(), key.absolute()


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

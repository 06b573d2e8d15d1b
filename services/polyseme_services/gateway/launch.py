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
from huggingface_hub.constants import HF_HUB_CACHE

from polyseme.errors import (
    BadFileError,
    InvalidArgumentError,
    MissingDataError,
    check_range,
    quoted,
)
from polyseme.files import as_bad_file
from polyseme_services.encoders.tuned import pretrained
from polyseme_services.gateway.access import Access
from polyseme_services.gateway.idle_caches import idle_seconds
from polyseme_services.runtime.logs import LOG_VARIABLE
from polyseme_services.runtime.ray.local import local_ray
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.work import core_count

SERVE_CONFIG = Path(__file__).parent / "config" / "serve.yaml"

_CORES_PER_REPLICA = 4


def serve_until_interrupted(
    host: str, http_port: int, grpc_port: int, certificate: Path | None, key: Path | None
) -> None:
    """Start a private Ray, and serve the gateway and the services until a signal stops them.

    The keys, ports and settings are checked before Ray starts. With a `certificate` and its `key`,
    both ports use TLS.
    """
    Access.from_environment().check_can_serve(host)
    _check_ports_free(host, {"--http-port": http_port, "--grpc-port": grpc_port})
    tls = _checked_tls(certificate, key)
    _check_settings()
    _make_folders_absolute()
    config = yaml.safe_load(SERVE_CONFIG.read_bytes())
    [app] = config["applications"]
    print("Starting Ray Serve, which takes about half a minute.", flush=True)
    with _log_on_standard_error(), local_ray(), suppress(KeyboardInterrupt):
        _on_stop_signals(signal.default_int_handler)
        from ray import serve

        from polyseme_services.gateway.app import build_application
        from polyseme_services.gateway.grpc_front import GrpcPort, authority

        logging.getLogger("ray.serve").setLevel(logging.WARNING)
        http = {"host": host, "port": http_port}
        if tls:
            http.update(ssl_certfile=str(tls[0]), ssl_keyfile=str(tls[1]))
        serve.start(http_options=http, logging_config=config["logging_config"])
        port, secure = GrpcPort(host, grpc_port, tls), "s" if tls else ""
        options = {one["name"]: _single_machine_options(one) for one in app["deployments"]}
        serve.run(build_application(port, options), name=app["name"])
        stop = threading.Event()
        _on_stop_signals(lambda *_: stop.set())
        urls = f"http{secure}://{authority(host, http_port)} and grpc{secure}://{port.address}"
        print(f"Serving {urls}", flush=True)
        while not stop.wait(timeout=0.5):
            pass  # A signal that another thread receives is handled only once this one wakes.
        print("Stopping. Any job that is still running ends as failed.", flush=True)
        serve.delete(app["name"])  # Lets calls under way finish.


def _on_stop_signals(handler: Callable[..., object]) -> None:
    """Install `handler` for the signals that ask a process to stop: INT, TERM and HUP."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, handler)


def _single_machine_options(deployment: dict[str, Any]) -> dict[str, Any]:
    """Adapt a deployment's options in serve.yaml, which are for a cluster, to this machine.

    It asks for no resources and starts with one replica. It autoscales only if the machine has the
    cores for more.
    """
    options: dict[str, Any] = deployment | {"ray_actor_options": {"num_cpus": 0}, "num_replicas": 1}
    scaling = options.pop("autoscaling_config", {})
    most = min(scaling.get("max_replicas", 1), core_count() // _CORES_PER_REPLICA)
    if most > 1:
        del options["num_replicas"]
        options["autoscaling_config"] = scaling | {"min_replicas": 1, "max_replicas": most}
    return options


@contextmanager
def _log_on_standard_error() -> Iterator[None]:
    """Show the log of Ray's processes on standard error, unless POLYSEME_LOG names a file.

    During the block, that variable names a pipe which a thread of this process reads.
    """
    with tempfile.TemporaryDirectory(prefix="polyseme-") as folder:
        if not os.environ.get(LOG_VARIABLE):
            os.mkfifo(pipe := Path(folder, "log"))
            os.environ[LOG_VARIABLE] = str(pipe)
            descriptor = os.open(pipe, os.O_RDWR)
            threading.Thread(target=_copy_to_stderr, args=(descriptor,), daemon=True).start()
        yield


def _copy_to_stderr(descriptor: int) -> None:
    """Copy whatever is read from a file descriptor to standard error, until either fails."""
    with suppress(OSError):
        while lines := os.read(descriptor, 1 << 16):
            os.write(sys.stderr.fileno(), lines)


def _check_settings() -> None:
    """Raise an error if the idle time, the store's folder, the log's file or the weights are bad.

    This is checked before Ray starts, since a replica that fails to start tells only Ray's log why.
    The folder and the file are created if they are missing.
    """
    idle_seconds()
    with as_bad_file(f"POLYSEME_HOME, {default_home()}"):
        default_home().mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    if file := os.environ.get(LOG_VARIABLE):
        with as_bad_file(f"{LOG_VARIABLE}, {file}"):
            Path(file).open("a").close()
    with suppress(MissingDataError):  # The static encoder will answer, and the log will say so.
        pretrained.ENGLISH.find(download=False)


def _make_folders_absolute() -> None:
    """Write the user's folders into the environment in full, since Ray has a home of its own."""
    os.environ["POLYSEME_HOME"] = str(default_home())
    os.environ["HF_HUB_CACHE"] = str(Path(HF_HUB_CACHE).absolute())
    if os.environ.get(pretrained.FOLDER_VARIABLE):
        os.environ[pretrained.FOLDER_VARIABLE] = str(pretrained.ENGLISH.folder())


def _checked_tls(certificate: Path | None, key: Path | None) -> tuple[Path, Path] | None:
    """Check that a certificate and its key match, and return their absolute paths.

    If neither is given, it returns None, which means that there is no TLS.
    """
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


def _check_ports_free(host: str, ports: dict[str, int]) -> None:
    """Raise `InvalidArgumentError` unless the ports differ and each can be opened on `host`.

    `ports` is keyed by the option that sets each. Without this check, gRPC would share a busy port
    in silence, and Serve would retry for minutes.
    """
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

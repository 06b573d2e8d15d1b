"""A Ray instance on this machine that reaches, and listens on, nothing but loopback."""

import logging
import os
import secrets
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polyseme.settings import MAX_RESPONSE_BYTES
from polyseme_services.runtime.work import core_count

LOOPBACK = "127.0.0.1"
SWITCHES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": f"http://{LOOPBACK}:9",
    "RAY_AUTH_MODE": "token",
    "RAY_SERVE_THROUGHPUT_OPTIMIZED": "1",
    "RAY_SERVE_ENABLE_DIRECT_INGRESS": "0",  # That mode's default; it opens further HTTP ports.
    "RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH": str(MAX_RESPONSE_BYTES),
    "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH": "polyseme_services.gateway.proxy.prepare_proxy",
    "RAY_worker_niceness": "0",
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.3",  # Also how long a checkpoint waits to be noted.
}
"""For any Ray that runs Polyseme. The images set the same."""


@contextmanager
def private_environment() -> Iterator[None]:
    """The switches for a Ray that is started within the block. They stay in the environment."""
    if "ray" in sys.modules:
        raise RuntimeError("Ray reads its switches on import, so import it inside this block.")
    with tempfile.TemporaryDirectory(prefix="polyseme-") as home:
        # Ray asks cloud metadata addresses who hosts it, unless its home holds this file.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        os.environ.update(SWITCHES, HOME=home, PYTHONUSERBASE=site.getuserbase())
        # Without the first, Ray replaces the loopback address with the machine's own.
        os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_AUTH_TOKEN=secrets.token_hex())
        yield


@contextmanager
def local_ray() -> Iterator[None]:
    """Run Ray for the length of the block."""
    with private_environment():
        # Ray opens its folders to every user, and spills objects with users' words into them.
        os.environ["RAY_TMPDIR"] = tempfile.mkdtemp(prefix="ray-", dir=os.environ.get("RAY_TMPDIR"))
        import ray

        ray.init(
            address="local",
            num_cpus=core_count(),
            include_dashboard=False,
            object_store_memory=100 << 20,  # Vectors are mapped from the store, never sent.
            log_to_driver=False,
            logging_level=logging.WARNING,
            _node_ip_address=LOOPBACK,
        )
        try:
            yield
        finally:
            ray.shutdown()


def keep_replica_on_loopback() -> None:
    """Call from a deployment's constructor, before Serve opens the replica's internal port.

    Serve binds it to every interface, with no setting.
    """
    import ray
    from ray.serve._private import replica

    if ray.util.get_node_ip_address() == LOOPBACK:
        from ray._common.tls_utils import add_port_to_grpc_server

        def bind(server: Any, _address: str) -> Any:
            return add_port_to_grpc_server(server, f"{LOOPBACK}:0")

        vars(replica)["add_port_to_grpc_server"] = bind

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

from polyseme_services.runtime.ray.private import ON_LOOPBACK, keep_ray_offline
from polyseme_services.runtime.work import core_count


@contextmanager
def private_environment() -> Iterator[None]:
    """Prepare the environment for a Ray that stays on loopback and needs a fresh token.

    Ray must be imported and started within the block. It gets a temporary HOME, while the user's
    caches and packages stay where they are. The variables remain set after the block.
    """
    if "ray" in sys.modules:
        raise RuntimeError("Ray reads its switches on import, so import it inside this block.")
    with tempfile.TemporaryDirectory(prefix="polyseme-") as home:
        os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        os.environ.update(PYTHONUSERBASE=site.getuserbase(), RAY_AUTH_TOKEN=secrets.token_hex())
        keep_ray_offline(Path(home))
        yield


@contextmanager
def local_ray() -> Iterator[None]:
    """Run a private Ray instance on this machine's cores for the length of the block."""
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
            **ON_LOOPBACK,
        )
        try:
            yield
        finally:
            ray.shutdown()

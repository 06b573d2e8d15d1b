"""Every use of Ray's private functions and undocumented settings, each with its reason.

Ray may change any of them in any release. tests/system/runtime/test_ray_private.py fails when it
does, and a unit test checks that no other file uses one. Ray is imported inside the functions,
because it reads its settings on import, and this module must be able to set them first.
"""

import math
import os
from pathlib import Path
from typing import Any

from polyseme.settings import MAX_RESPONSE_BYTES

LOOPBACK = "127.0.0.1"

SWITCHES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": f"http://{LOOPBACK}:9",  # `ray start` reports even so.
    "RAY_AUTH_MODE": "token",
    "RAY_SERVE_THROUGHPUT_OPTIMIZED": "1",  # It halves the delay between two deployments.
    "RAY_SERVE_ENABLE_DIRECT_INGRESS": "0",  # That mode would open further HTTP ports.
    "RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH": str(MAX_RESPONSE_BYTES),  # The default is 4 MB.
    "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH": "polyseme_services.gateway.proxy.prepare_proxy",
    "RAY_worker_niceness": "0",  # At Ray's 15, replicas start slowly on a busy machine.
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.3",  # A worker waits this long at each checkpoint.
}
"""The environment variables for any Ray that runs Polyseme. The Docker images set the same.

Serve's proxy calls the function that they name, which is the only way to run code in its process.
"""

LOWEST_PRIORITY = {"env_vars": {"RAY_worker_niceness": "19"}}
"""The `runtime_env` of a task that gets only the processor time that calls leave over.

The tasks and workers that it starts inherit this. Ray has no option for a task's priority.
"""

ON_HEAD_NODE = {"node:__internal_head__": 0.001}
"""The `resources` that place an actor on the head node, which no autoscaler removes."""

ON_LOOPBACK: dict[str, Any] = {"_node_ip_address": LOOPBACK}
"""The argument of `ray.init` that makes Ray's processes listen on loopback. None is public."""


def keep_ray_offline(home: Path) -> None:
    """Set this process's environment so that a Ray started from it stays on loopback.

    Call this before Ray is imported. `home` is an empty folder, which becomes HOME: even with
    usage statistics off, Ray asks cloud metadata addresses who hosts it, unless its home holds
    ray_bootstrap_config.yaml. And unless clusters are turned off, Ray replaces the loopback
    address with the machine's own.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(SWITCHES, HOME=str(home), RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")


def keep_replica_on_loopback() -> None:
    """Make this Serve replica's internal port listen on loopback, if its Ray node does.

    Serve binds that port to every interface and has no setting for it, so the function that it
    binds with is replaced. Call this from a deployment's constructor, before the port is opened.
    """
    import ray
    from ray._common.tls_utils import add_port_to_grpc_server as bind
    from ray.serve._private import replica

    if ray.util.get_node_ip_address() == LOOPBACK:
        vars(replica)["add_port_to_grpc_server"] = lambda server, _: bind(server, f"{LOOPBACK}:0")


def kubernetes_quantity(quantity: str | float) -> int:
    """Convert a Kubernetes quantity, such as "16Gi" or "500m", to a number, rounded up.

    This is the parser with which Ray's autoscaler sizes the same nodes, so the two agree.
    """
    from ray.autoscaler._private.kuberay.utils import parse_quantity

    return math.ceil(parse_quantity(quantity))


def abandoned_placement_groups() -> list[Any]:
    """List the placement groups of this Ray job whose creating actor has died.

    Each still reserves cores and GPUs. No public call tells who created a group, so this reads
    Ray's own table of them. Groups that are detached or already removed are left out.
    """
    import ray
    from ray._private.state import state
    from ray.core.generated.gcs_pb2 import PlacementGroupTableData as Row
    from ray.util.placement_group import PlacementGroup

    tables: Any = state._connect_and_get_accessor()
    own_job = ray.get_runtime_context().get_job_id()
    return [
        PlacementGroup(ray.PlacementGroupID(row.placement_group_id))
        for row in map(Row.FromString, tables.get_placement_group_table())
        if row.creator_job_id.hex() == own_job and row.creator_actor_dead
        if not row.is_detached and row.state != Row.REMOVED
    ]


def trainer_without_cleaner(*arguments: Any, **options: Any) -> Any:
    """Create Ray Train's `DataParallelTrainer`, without its cleaner of placement groups.

    That cleaner needs the dashboard, and would outlive a run that is killed. No option turns it
    off. `placement_groups.py` does its work instead.
    """
    from ray.train.v2._internal.callbacks import placement_group_callback
    from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

    class Trainer(DataParallelTrainer):
        def _create_default_callbacks(self) -> list[Any]:
            """Return Ray Train's default callbacks, except its cleaner of placement groups."""
            cleaner = placement_group_callback.PlacementGroupCleanerCallback
            return [c for c in super()._create_default_callbacks() if not isinstance(c, cleaner)]

    return Trainer(*arguments, **options)

"""Jobs are checked against the nodes that an autoscaler can start, as well as those that run."""

import json
import os
import subprocess
import sys

from polyseme_services.runtime.compute import Machine
from tests.system.deployment.manifests import of_kind

GIB = 1 << 30

ON_AN_IDLE_CLUSTER = """
import dataclasses, json
from polyseme_services.runtime.ray.local import private_environment
from polyseme_services.runtime.ray.private import LOOPBACK

with private_environment():
    import ray
    from ray.cluster_utils import Cluster
    from polyseme_services.runtime.ray.cluster import RayCluster

    cluster = Cluster()
    try:
        cluster.add_node(
            num_cpus=4,
            memory=16 << 30,
            labels={"polyseme-pool": "jobs"},
            include_dashboard=False,
            node_ip_address=LOOPBACK,
        )
        ray.init(cluster.address, log_to_driver=False)
        machines = [dataclasses.asdict(machine) for machine in RayCluster().machines()]
        print(json.dumps([machines, RayCluster().tasks().size]))
    finally:
        ray.shutdown()
        cluster.shutdown()
"""


def test_an_idle_cluster_counts_each_node_of_its_pools_once():
    """The jobs pool is described as Kustomize does it, and the GPU pool as a person would."""
    jobs = of_kind("cpu", "ConfigMap")["polyseme-settings"]["data"]["POLYSEME_JOBS_POOL"]
    gpu = '{"nodes": 2, "gpus": 1, "cores": 8, "gib": 32}'
    output = subprocess.check_output(
        [sys.executable, "-c", ON_AN_IDLE_CLUSTER],
        env=os.environ | {"POLYSEME_JOBS_POOL": jobs, "POLYSEME_GPU_POOL": gpu},
        timeout=240,
    )
    machines, tasks_at_once = json.loads(output.splitlines()[-1])
    assert [Machine(**machine) for machine in machines] == [
        Machine(4, 16 * GIB, 0),
        *[Machine(4, 16 * GIB, 0, is_running=False)] * 3,
        *[Machine(8, 32 * GIB, 1, only_for_gpus=True, is_running=False)] * 2,
    ]
    assert tasks_at_once == 4

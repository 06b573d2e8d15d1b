"""Jobs are checked against the nodes that an autoscaler can start, as well as those that run."""

import json
import os
import subprocess
import sys

import pytest

from polyseme.errors import InvalidArgumentError
from polyseme.settings import TrainingSettings
from polyseme_services.runtime.compute import Machine
from polyseme_services.training.placement import fit_to_machines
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


HEAD = Machine(0, 4 * GIB, 0)
IDLE = [HEAD, Machine(4, 16 * GIB, 0), *[Machine(4, 16 * GIB, 0, is_running=False)] * 3]
LARGER = Machine(64, 256 * GIB, 0, is_running=False)


@pytest.mark.parametrize(
    ("chosen", "machines", "words", "workers_and_threads"),
    [
        ({"workers": 4, "threads": 4}, IDLE, 10**6, (4, 4)),
        ({"workers": 8}, IDLE, 10**6, (8, 2)),
        ({"workers": 2}, IDLE, 2 * 10**6, (2, 4)),  # Each needs 9.6 GB, and so a node of its own.
        ({}, [HEAD, LARGER], 10**6, (1, 64)),
    ],
)
def test_training_may_wait_for_nodes_that_it_needs(chosen, machines, words, workers_and_threads):
    found = fit_to_machines(TrainingSettings(**chosen), machines, True, words)
    assert (found.workers, found.threads) == workers_and_threads


@pytest.mark.parametrize(
    ("chosen", "machines", "workers_and_threads"),
    [
        ({}, IDLE, (1, 4)),
        ({}, [*IDLE, LARGER], (1, 4)),
        ({}, [Machine(4, 16 * GIB, 0), LARGER], (0, 4)),
        ({"workers": 2}, IDLE, (2, 2)),
    ],
)
def test_training_keeps_to_running_nodes_that_can_hold_it(chosen, machines, workers_and_threads):
    found = fit_to_machines(TrainingSettings(**chosen), machines, True, 10**6)
    assert (found.workers, found.threads) == workers_and_threads


@pytest.mark.parametrize(
    ("chosen", "words", "message"),
    [
        ({"workers": 5, "threads": 4}, 10, "room for 4 such workers"),
        ({"workers": 2, "threads": 2}, 2 * 10**6, "take 2 of the workers, and each needs 9.6 GB"),
    ],
)
def test_training_that_further_nodes_would_not_help_is_refused(chosen, words, message):
    with pytest.raises(InvalidArgumentError, match=message):
        fit_to_machines(TrainingSettings(**chosen), IDLE, True, words)

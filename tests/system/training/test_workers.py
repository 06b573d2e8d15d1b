"""Real workers of Ray Train."""

import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
import torch

from polyseme import Client, JobCancelledError, TrainingSettings
from polyseme_services.runtime.compute import Team
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import core_count, silent
from polyseme_services.training import distributed
from polyseme_services.training.learners import Step
from polyseme_services.training.word2vec import TrainingStats
from polyseme_services.vectors.model import Model
from tests.made import corpus_of, topic_gap, topical_text
from tests.processes import descendants, is_loopback, listening_addresses

pytestmark = pytest.mark.skipif(core_count() < 2, reason="two workers need two cores")

TEAM = {"workers": 2, "threads": 1, "device": "cpu", "sample": 0, "language": "en"}


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "topics.txt"
    path.write_text(topical_text(9000))
    return path


def follow(client, job, until):
    give_up = time.monotonic() + 240
    while not until(job):
        assert not job.done, job
        assert time.monotonic() < give_up, job
        time.sleep(0.03)
        job = client.job(job.id)
    return job


def test_a_job_resumes_from_its_checkpoint_when_a_worker_is_killed(gateway, text, name, home):
    client = Client(gateway.grpc)
    job = client.start_train(
        text, name, **TEAM, vectors_only=True, epochs=2, syncs=20, dimensions=500, negatives=100
    )
    noted = home / "jobs" / job.id / "draft/scratch/train/checkpoint_manager_snapshot.json"
    job = follow(client, job, lambda job: job.stage == "training" and job.progress > 0.1)
    workers = descendants(gateway.pid, "RayTrainWorker")
    assert len(workers) == 2
    assert all(map(is_loopback, listening_addresses(gateway.pid)))

    workers[1].suspend()
    assert client.job(job.id).progress < 0.5  # In the first epoch.
    follow(client, job, lambda _: noted.exists() and "checkpoint-" in noted.read_text())
    workers[1].kill()
    fractions = []
    job = follow(client, job, lambda job: fractions.append(job.progress) or job.stage != "training")
    client.wait(job)

    assert min(fractions[:-1]) > 0.02  # The first checkpoint is at a fortieth.
    model = Model(home / "models" / name, name)
    assert topic_gap(model.words, model.vectors.matrix) > 0.3
    assert len(model.manifest["losses"]) == 2
    assert not (model.folder / "scratch").exists()


def test_cancelling_frees_the_workers_cores_and_publishes_nothing(gateway, text, name, home):
    client = Client(gateway.http)
    job = client.start_train(text, name, **TEAM, epochs=1000, negatives=100)
    job = follow(client, job, lambda job: job.stage == "training")
    workers = descendants(gateway.pid, "RayTrainWorker")
    with pytest.raises(JobCancelledError):
        client.wait(client.cancel(job))
    assert workers
    assert not psutil.wait_procs(workers, timeout=30)[1]
    assert not list(home.glob(f"models/*{name}*"))
    later = client.start_train(text, name, epochs=1, language="en", vectors_only=True)
    assert follow(client, later, lambda job: job.done).model


def test_killing_the_command_ends_its_own_ray_and_publishes_nothing(text, name, home):
    options = ["--workers=1", "--device=cpu", "--epochs=1000", "--negatives=100", "--sample=0"]
    command = [sys.executable, "-m", "polyseme", "train", text, "--name", name, *options]
    command += ["--language=en"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("words/s" in line for line in process.stderr)
        started = descendants(process.pid)
        assert descendants(process.pid, "RayTrainWorker")
        process.send_signal(signal.SIGKILL)
        _, alive = psutil.wait_procs(started, timeout=20)
    for child in alive:
        with suppress(psutil.NoSuchProcess):
            assert child.status() == psutil.STATUS_ZOMBIE
    assert not list(home.glob(f"models/*{name}*"))


ON_TWO_NODES = """
import os, subprocess, sys
from polyseme_services.runtime.ray.local import private_environment
from polyseme_services.runtime.ray.private import LOOPBACK

with private_environment():
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    for _ in range(2):
        cluster.add_node(num_cpus=1, include_dashboard=False, node_ip_address=LOOPBACK)
    os.environ["POLYSEME_RAY_ADDRESS"] = cluster.address
    try:
        subprocess.run([sys.executable, "-m", "polyseme", *sys.argv[1:]], check=True)
    finally:
        cluster.shutdown()
"""


def test_a_job_spreads_over_the_nodes_of_a_cluster(text, name, home):
    options = ["--workers=2", "--epochs=2", "--sample=0", "--language=en", "--vectors-only"]
    command = [sys.executable, "-c", ON_TWO_NODES, "train", text, "--name", name, *options]
    subprocess.run(command, check=True, timeout=240)
    model = Model(home / "models" / name, name)
    assert model.manifest["training"]["threads"] == 1
    assert topic_gap(model.words, model.vectors.matrix) > 0.3


def test_a_checkpoint_restores_the_weights_and_the_place(tmp_path):
    weights, restored, meter = torch.rand(6, 4), torch.zeros(6, 4), TrainingStats(90, 100)
    meter.add(0, Step(30, 2.5, 10))
    distributed.save_checkpoint(tmp_path, weights, 7, meter)
    assert distributed.load_checkpoint(tmp_path, restored) == (7, meter)
    assert torch.equal(restored, weights)


def test_merging_adds_changes_and_keeps_equal_ones_under_twice(monkeypatch):
    changes = torch.tensor([[[1.0, 0], [1, 1], [2, 0], [0, 0]], [[0, 1], [1, 1], [0, 0], [0, 0]]])
    weights, shared = 5 + changes, torch.full((2, 4, 2), 5.0)
    offered, both = [], threading.Barrier(2)

    def all_reduce(tensor):
        offered.append(tensor.clone())
        both.wait()
        tensor.copy_(offered[-1] + offered[-2])
        both.wait()

    monkeypatch.setattr(distributed.dist, "all_reduce", all_reduce)
    other = threading.Thread(target=distributed.merge, args=(weights[1], shared[1]))
    other.start()
    distributed.merge(weights[0], shared[0])
    other.join()
    np.testing.assert_allclose(
        [*weights, *shared], [[[6, 6], [6.9, 6.9], [7, 5], [5, 5]]] * 4, 1e-6
    )
    assert offered[-1].shape == (3, 2)  # The row that nobody changed is not sent.


def test_one_workers_refusal_reaches_the_job_before_any_worker_connects(tmp_path):
    corpus = corpus_of(tmp_path, topical_text(100))
    settings = TrainingSettings(workers=2, threads=1, device="gpu")

    def work(worker):
        from polyseme_services.training import models

        models.why_gpu_cannot_train = lambda *_: "No memory." if worker.rank == 1 else ""
        worker.connected = None  # Any attempt fails.
        return models._as_worker(worker, corpus.folder, settings, tmp_path / "v.npy", silent)

    assert ThisMachine().train(work, Team(2, 1, on_gpus=False), tmp_path, silent) == "No memory."

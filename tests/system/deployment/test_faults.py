"""Each test breaks something in one cluster, and leaves it whole again."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import grpc
import httpx
import psutil
import pytest

from polyseme import NotFoundError, PolysemeError, StoreFullError
from tests.made import random_matrix, topical_text, write_vector_file
from tests.processes import descendants, eventually, is_loopback, listening_addresses
from tests.system.deployment import manifests
from tests.system.deployment.two_nodes import KEY, TwoNodes

pytestmark = pytest.mark.xdist_group("two nodes")

WORDS = [f"word{number}" for number in range(300)]
IMPORTING = ("reading", "storing", "indexing")
ENDLESS = {"epochs": 1000, "negatives": 100, "sample": 0, "language": "en", "device": "cpu"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    write_vector_file(folder / "small.txt", WORDS, random_matrix(len(WORDS)))
    many = [
        f"word{number}" for number in range(60_000)
    ]  # Enough for an index, which takes a while.
    write_vector_file(folder / "large.txt", many, random_matrix(len(many), 64))
    (folder / "text.txt").write_text(topical_text(9000))
    return folder


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, files):
    with TwoNodes(tmp_path_factory.mktemp("cluster")) as nodes:
        nodes.start().client().import_vectors(files / "small.txt", "kept", vectors_only=True)
        yield nodes


def answers(client):
    """From every service that answers questions, about a model that was published."""
    ask = {"model": "kept"}
    return [
        client.predict_polysemy("word1", **ask),
        client.neighbours("word1", **ask),
        client.tps("word1", **ask),
        client.dimension("word1", **ask),
        client.embed("bank"),
        client.clusterings(**ask),
        [model.name for model in client.models() if model.name == "kept"],
    ]


@contextmanager
def reading_throughout(cluster):
    """Readers on both fronts, which handle no errors, keep getting the same answers."""
    clients, over = [cluster.client("grpc"), cluster.client("http")], Event()
    expected, over_http = map(answers, clients)
    assert over_http == expected

    def read(client):
        while not over.wait(0.5):
            assert answers(client) == expected
        assert answers(client) == expected

    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read, client) for client in clients]
        try:
            yield clients[0]
        finally:
            over.set()
        for reader in readers:
            reader.result()
    cluster.wait_until_whole()


def reaching(client, job, *stages):
    def look():
        now = client.job(job.id)
        assert not now.done, now
        return now.stage in stages and now

    return eventually(look, 240)


def assert_nothing_is_left_over(cluster):
    assert [path.name for path in cluster.store.glob("models/[!.]*")] == ["kept"]
    assert len(list(cluster.store.glob("models/.*.*"))) == 1
    assert [*cluster.store.glob("jobs/*/draft"), *cluster.store.glob("files/*")] == []
    assert all(job.done for job in cluster.client().jobs())


def test_rays_schema_takes_the_embedded_configuration_whole():
    check = (
        "import json, sys; from ray.serve.schema import ServeDeploySchema as Schema; "
        "print(Schema.model_validate_json(sys.stdin.read()).model_dump_json(exclude_unset=True))"
    )
    config = manifests.serve_config("cpu")
    kept = subprocess.check_output(
        [sys.executable, "-c", check], input=json.dumps(config), text=True
    )
    assert json.loads(kept) == config  # Ray drops a misspelt key in silence.


def test_both_nodes_run_services_and_answer_the_manifests_probes(cluster):
    assert [len(cluster.replicas("", [node])) for node in (cluster.head, cluster.worker)] == [7, 3]
    head = manifests.groups("cpu")["head"]["template"]["spec"]["containers"][0]
    for probe, port in (("readinessProbe", cluster.dashboard), ("livenessProbe", cluster.agent)):
        path = head[probe]["httpGet"]["path"]
        assert httpx.get(f"http://127.0.0.1:{port}{path}", timeout=60).is_success
    listening = [*listening_addresses(cluster.head.pid), *listening_addresses(cluster.worker.pid)]
    assert all(map(is_loopback, listening))


def listening_ports(process):
    return {one.laddr.port for one in process.net_connections() if one.status == psutil.CONN_LISTEN}


@pytest.mark.parametrize(
    ("title", "call"),
    [
        ("gcs_server", "ray.rpc.InternalKVGcsService/InternalKVPut"),
        ("raylet/raylet", "ray.rpc.NodeManagerService/RequestWorkerLease"),
        ("ServeReplica:polyseme:index", "ray.rpc.CoreWorkerService/PushTask"),
        ("ServeReplica:polyseme:index", "ray.serve.ASGIService/HandleRequest"),
    ],
)
def test_rays_grpc_ports_take_no_work_without_the_token(cluster, title, call):
    def outcome(port):
        with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
            return channel.unary_unary(f"/{call}").future(b"", timeout=20).code().name

    owners = [p for node in (cluster.head, cluster.worker) for p in descendants(node.pid, title)]
    outcomes = {outcome(port) for owner in owners for port in listening_ports(owner)}
    assert outcomes - {"UNIMPLEMENTED", "UNAVAILABLE"} == {"UNAUTHENTICATED"}


def test_rays_http_ports_take_no_work_without_the_token(cluster):
    for verb, port, path in (
        ("POST", cluster.dashboard, "/api/jobs/"),
        ("PUT", cluster.dashboard, "/api/serve/applications/"),
        ("POST", cluster.agent, "/api/job_agent/jobs/"),
        ("POST", cluster.http, "/v1/file:upload"),
    ):
        reply = httpx.request(verb, f"http://127.0.0.1:{port}{path}", json={}, timeout=60)
        assert reply.status_code == 401


def test_a_job_for_the_gpu_pool_waits_for_a_node(cluster, files):
    client = cluster.client()
    job = client.start_train(files / "text.txt", "lost", device="gpu", language="en")

    def demand():
        status = cluster.ask_ray("GET", "/api/v0/placement_groups?detail=1").json()
        return [bundle for one in status["data"]["result"]["result"] for bundle in one["bundles"]]

    assert eventually(demand, 240)[0]["unit_resources"]["GPU"] == 1
    assert client.follow(client.cancel(job)).state == "cancelled"
    eventually(lambda: not list(cluster.store.glob("jobs/*/draft")))


def test_a_job_outlives_the_gateway_and_the_replica_that_started_it(cluster, files):
    with reading_throughout(cluster) as client:
        job = reaching(
            client, client.start_import(files / "large.txt", "new", vectors_only=True), *IMPORTING
        )
        [worker] = descendants(cluster.worker.pid, "ray::_run_job")
        worker.suspend()
        [gateway] = cluster.replicas("gateway")
        gateway.kill()
        assert client.job(job.id).state == "running"
        worker.resume()
        assert client.wait(job).model.words == 60_000
        client.delete_model("new")
    assert cluster.replicas("gateway") != [gateway]
    assert_nothing_is_left_over(cluster)


def test_reads_survive_the_loss_of_a_services_replica(cluster):
    with reading_throughout(cluster):
        [replica] = cluster.replicas("polysemy")
        replica.kill()
    assert cluster.replicas("polysemy") != [replica]


def test_a_job_that_is_killed_in_mid_write_replaces_nothing(cluster, files):
    with reading_throughout(cluster) as client:
        job = client.start_import(files / "large.txt", "kept", replace=True)
        eventually((cluster.store / "jobs" / job.id / "draft" / "vectors.npy").exists)
        [worker] = descendants(cluster.worker.pid, "ray::_run_job")
        assert worker.nice() == 19
        worker.kill()
        with pytest.raises(PolysemeError, match="Start the job again"):
            client.wait(job)
    assert_nothing_is_left_over(cluster)


def test_cancelling_ends_a_job_that_hangs(cluster, files):
    client = cluster.client()
    job = reaching(client, client.start_import(files / "large.txt", "lost"), *IMPORTING)
    [worker] = descendants(cluster.worker.pid, "ray::_run_job")
    worker.suspend()
    assert client.follow(client.cancel(job)).state == "cancelled"
    assert_nothing_is_left_over(cluster)
    with suppress(psutil.NoSuchProcess):
        worker.resume()
    eventually(lambda: not worker.is_running())


def test_a_job_ends_when_its_supervisor_is_killed(cluster, files):
    client = cluster.client()
    job = reaching(client, client.start_train(files / "text.txt", "lost", **ENDLESS), "training")
    workers = descendants(cluster.worker.pid, "RayTrainWorker")
    assert [worker.nice() for worker in workers] == [19]
    [supervisor] = descendants(cluster.head.pid, "ray::_JobSupervisor")
    supervisor.kill()
    assert client.follow(job).state == "failed"
    eventually(lambda: not workers[0].is_running())
    client.import_vectors(files / "small.txt", "kept", vectors_only=True, replace=True)
    assert_nothing_is_left_over(cluster)


def test_reads_survive_the_loss_of_a_node_and_its_job_ends(cluster, files):
    with reading_throughout(cluster) as client:
        job = reaching(client, client.start_import(files / "large.txt", "lost"), "indexing")
        cluster.kill_worker()
        cluster.start_worker()  # As KubeRay would.
        with pytest.raises(PolysemeError, match="Start the job again"):
            client.wait(job)
    with pytest.raises(NotFoundError):
        client.neighbours("word1", model="lost")
    assert_nothing_is_left_over(cluster)


def fill(path):
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while file.write(bytes(1 << 16)):
            pass


def test_a_full_disk_fails_writes_clearly_and_spares_reads(cluster, files):
    with reading_throughout(cluster) as client:
        job = reaching(
            client, client.start_import(files / "large.txt", "kept", replace=True), *IMPORTING
        )
        fill(cluster.store / "filler")
        with pytest.raises(StoreFullError):
            client.wait(job)
        fill(cluster.store / "filler")
        with pytest.raises(StoreFullError):
            client.import_vectors(files / "small.txt", "kept", replace=True)
        with pytest.raises(StoreFullError):
            client.gad("bank")
        answers(client)
        (cluster.store / "filler").unlink()
    client.import_vectors(files / "small.txt", "kept", vectors_only=True, replace=True)
    assert_nothing_is_left_over(cluster)
    assert KEY not in cluster.log.read_text()

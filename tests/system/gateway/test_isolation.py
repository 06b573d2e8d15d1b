import re
import socket
from pathlib import Path

import pytest

from benchmarks.gateway_process import free_ports
from polyseme.cli.main import main
from tests.processes import descendants, is_loopback, listening_addresses


def test_each_service_has_a_process_of_its_own(gateway):
    replicas = [
        re.search(r"ServeReplica:polyseme:(\w+)", " ".join(replica.cmdline()))[1]
        for replica in descendants(gateway.pid, "ServeReplica:polyseme:")
    ]
    assert sorted(replicas) == [
        "clustering",
        "corpus",
        "dimension",
        "encoders",
        "gateway",
        "heavy",
        "index",
        "polysemy",
        "topology",
        "training",
    ]


def test_look_ups_are_answered_by_a_process_that_runs_no_transformer(gateway, web):
    web.post("/v1/senses:disambiguateText", json={"text": "A river bank."}).raise_for_status()
    [polysemy] = descendants(gateway.pid, "ServeReplica:polyseme:polysemy")
    assert "onnxruntime" not in Path(f"/proc/{polysemy.pid}/maps").read_text()


def test_every_port_listens_on_loopback(gateway):
    listening = listening_addresses(gateway.pid)
    assert len(listening) > 7
    assert all(map(is_loopback, listening))


def test_rays_logs_and_spilled_objects_are_in_a_private_folder(gateway):
    [raylet] = descendants(gateway.pid, "raylet/raylet")
    session = Path(re.search(r"--session_dir=(\S+)", " ".join(raylet.cmdline()))[1])
    assert (session / "logs").is_dir()
    assert session.parents[1].stat().st_mode & 0o777 == 0o700


def test_a_web_page_cannot_drive_the_gateway(web):
    form = web.post("/v1/file:upload", content="{}", headers={"content-type": "text/plain"})
    rebound = web.get("/v1/models", headers={"host": "site.example"})
    image = web.get("/v1/models", headers={"sec-fetch-site": "cross-site"})
    assert (form.status_code, rebound.status_code, image.status_code) == (400, 400, 403)


def test_it_will_not_listen_beyond_loopback_without_a_key(capsys):
    assert main(["serve", "--host", "0.0.0.0"]) == 2
    assert "POLYSEME_API_KEY" in capsys.readouterr().err


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert main(["serve", "--http-port", str(port)]) == 2
    assert f"port {port}" in capsys.readouterr().err


@pytest.mark.parametrize(
    "variable", ["POLYSEME_IDLE_SECONDS", "POLYSEME_LOG", "POLYSEME_HOME", "POLYSEME_WEIGHTS"]
)
def test_a_bad_setting_is_named_before_anything_starts(variable, monkeypatch, capsys):
    monkeypatch.setenv(variable, f"{__file__}/below")
    assert main(
        ["serve", "--http-port={}".format(*free_ports(1)), "--grpc-port={}".format(*free_ports(1))]
    )
    assert variable in capsys.readouterr().err


def test_the_encoder_is_loaded_from_the_users_cache_before_any_call(earlier_run):
    assert "onnxruntime" in (earlier_run / "encoders.maps").read_text()


def test_serving_encoding_and_training_reach_no_outside_address(earlier_run):
    if not (earlier_run / "trace").exists():
        pytest.skip("needs strace, and the right to make a network namespace")
    trace = (earlier_run / "trace").read_text()
    addresses = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', trace))
    assert addresses
    assert all(map(is_loopback, addresses)), addresses
    assert "htons(53)" not in trace

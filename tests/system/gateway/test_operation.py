"""A gateway as an operator runs it: with keys and TLS, watched by Prometheus, and restarted."""

import json
import re
import shutil
import subprocess

import grpc
import httpx
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.gateway_process import free_ports
from polyseme import Client, PermissionDeniedError, UnauthenticatedError, UnavailableError
from polyseme.api import METHODS
from polyseme.cli.main import main
from tests.conftest import ROOT
from tests.made import write_certificate
from tests.processes import descendants, eventually, program, running

MONITORING = ROOT / "monitoring"
ENDLESS = {"epochs": 1000, "negatives": 100, "sample": 0, "language": "en", "threads": 1}


def bearer(key):
    return {"authorization": f"Bearer {key}"}


def metric(secured, name, **labels):
    text = secured.web.get("/metrics", headers=bearer("secret-metrics")).text
    return sum(
        sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


def test_models_and_jobs_outlive_a_restart(secured):
    client = secured.client("secret-own")
    assert client.neighbours("a", model="earlier")
    assert client.job(secured.done.id) == secured.done
    assert client.job(secured.cut.id).state == "failed"
    eventually(lambda: not (secured.home / "jobs" / secured.cut.id / "draft").exists())


@pytest.mark.parametrize("front", ["grpc", "http"])
def test_each_key_may_do_what_it_is_for(secured, front):
    url = getattr(secured, front)
    for key in ("secret-own", "secret-write-2"):
        assert secured.client(key, url).cancel(secured.done) == secured.done
    assert secured.client("secret-read", url).predict_polysemy("bank").word == "bank"
    with pytest.raises(PermissionDeniedError):
        secured.client("secret-read", url).delete_model("earlier")
    for wrong in ("", "secret", "secret-read,"):
        with pytest.raises(UnauthenticatedError):
            secured.client(wrong, url).models()


def test_a_read_only_key_starts_no_job_and_changes_no_file(secured):
    def status(method, key):
        small = {"top": 10} if method.descriptor.name == "MapVocabulary" else {}
        return secured.web.request(
            method.http_verb, method.http_path, params=small, headers=bearer(key)
        ).status_code

    assert {status(method, "wrong") for method in METHODS} == {401}
    refused = {m.descriptor.name for m in METHODS if status(m, "secret-read") == 403}
    starting = {m.descriptor.name for m in METHODS if m.response.DESCRIPTOR.name == "Job"} - {
        "GetJob"
    }
    assert refused == starting | {
        "UploadFile",
        "DownloadFile",
        "DeleteFile",
        "DeleteModel",
        "DeleteCorpus",
        "DeleteClustering",
        "CopyModel",
        "AddSense",
        "RenameSense",
        "MergeSenses",
        "SplitSense",
        "RemoveSense",
        "MoveExample",
        "UndoEdit",
        "ImportGlossary",
    }
    assert [secured.web.get(path).status_code for path in ("/healthz", "/metrics")] == [200, 401]
    assert {status(method, "secret-metrics") for method in METHODS} == {403}


@pytest.mark.parametrize("front", ["grpc", "http"])
def test_a_read_only_key_sees_how_a_job_ended_but_nothing_of_its_files(secured, front, tmp_path):
    writer, reader = (
        secured.client(f"secret-{k}", getattr(secured, front)) for k in ("own", "read")
    )
    (tmp_path / "file").write_text("confidential text\n")
    failed = writer.follow(writer.start_import(tmp_path / "file", "failed"))
    assert "confidential" in str(failed.error)
    assert reader.job(failed.id).state == "failed"
    assert "confidential" not in repr([reader.job(failed.id), reader.jobs()])
    seen = reader.job(secured.done.id)
    assert (seen.state, seen.model) == ("succeeded", None)


@pytest.mark.parametrize("front", ["grpc", "http"])
def test_both_ports_speak_tls_alone_and_the_sdk_checks_the_certificate(secured, front):
    url = getattr(secured, front)
    with pytest.raises(UnavailableError, match="POLYSEME_CA_FILE"):
        Client(url, api_key="secret-own").models()
    with pytest.raises(UnavailableError, match="TLS"):
        Client(url.replace("s://", "://"), api_key="secret-own").models()


def test_a_bad_certificate_is_refused_before_anything_starts(tmp_path, capsys):
    certificate, _ = write_certificate(tmp_path)
    ports = [
        f"--{kind}-port={port}" for kind, port in zip(("http", "grpc"), free_ports(2), strict=True)
    ]
    assert main(["serve", *ports, f"--tls-cert={certificate}"]) == 2
    assert main(["serve", *ports, f"--tls-cert={certificate}", f"--tls-key={certificate}"]) == 1
    assert "a certificate and its key" in capsys.readouterr().err


def logged(secured, request):
    lines = [json.loads(line) for line in secured.log.read_text().splitlines() if request in line]
    return [(line["event"], line.get("reason")) for line in lines if line["request_id"] == request]


def test_a_request_id_comes_back_and_marks_the_log_of_its_call_and_its_job(secured):
    headers = bearer("secret-own") | {"x-request-id": "from-http"}
    reply = secured.web.post("/v1/models:export", json={"model": "earlier"}, headers=headers)
    assert reply.headers["x-request-id"] == "from-http"
    expected = {("call", "OK"), ("job started", None), ("job succeeded", "OK")}
    eventually(lambda: set(logged(secured, "from-http")) == expected)

    trust = grpc.ssl_channel_credentials(secured.certificate.read_bytes())
    with grpc.secure_channel(secured.grpc.removeprefix("grpcs://"), trust) as channel:
        call = channel.unary_unary("/polyseme.v1.StoreService/ListModels")
        trailers = call.future(
            b"", metadata=tuple(bearer("secret-wrong").items())
        ).trailing_metadata()
    request = dict(trailers)["x-request-id"]
    assert eventually(lambda: logged(secured, request)) == [("call", "UNAUTHENTICATED")]
    assert "secret-" not in secured.log.read_text()


def test_a_fault_shows_its_traceback_to_the_log_alone(secured):
    shutil.copytree(secured.home / "models" / "earlier", secured.home / "models" / "damaged")
    (secured.home / "models" / "damaged" / "words.json").write_text("[")
    reply = secured.web.get("/v1/similarity?a=a&b=b&model=damaged", headers=bearer("secret-read"))
    request = reply.headers["x-request-id"]
    assert (reply.status_code, "Traceback" in reply.text, request in reply.text) == (
        500,
        False,
        True,
    )
    eventually(lambda: ("Unexpected failure", None) in logged(secured, request))
    assert "json/decoder.py" in secured.log.read_text()


def test_an_idle_model_is_unloaded(secured):
    client = secured.client("secret-read")

    def is_mapped():
        [replica] = descendants(secured.pid, "ServeReplica:polyseme:index")
        return any("earlier" in mapping.path for mapping in replica.memory_maps())

    eventually(lambda: client.neighbours("a", model="earlier") and is_mapped())
    eventually(
        lambda: (
            client.neighbours("a", model="earlier")
            and metric(secured, "polyseme_loaded_models", service="index")
        )
    )
    eventually(lambda: not is_mapped())
    eventually(lambda: metric(secured, "polyseme_loaded_models", service="index") == 0)
    assert client.neighbours("a", model="earlier")


def test_promtool_accepts_the_rules_and_they_fire_when_they_should():
    for arguments in (
        ("check", "config", "--syntax-only", "prometheus.yml"),
        ("check", "rules", "alerts.yml"),
        ("test", "rules", "alerts.test.yml"),
    ):
        outcome = subprocess.run(
            [program("promtool"), *arguments], cwd=MONITORING, capture_output=True
        )
        assert outcome.returncode == 0, outcome


def test_prometheus_scrapes_all_that_the_dashboard_and_the_alerts_ask_for(secured, tmp_path):
    config, [port] = yaml.safe_load((MONITORING / "prometheus.yml").read_bytes()), free_ports(1)
    [scraping] = config["scrape_configs"]
    del scraping["dns_sd_configs"]
    scraping["static_configs"] = [{"targets": [secured.http.removeprefix("https://")]}]
    scraping.update(scheme="https", tls_config={"ca_file": str(secured.certificate)})
    scraping.update(scrape_interval="3s", authorization={"credentials": "secret-metrics"})
    config["rule_files"] = [str(MONITORING / name) for name in config["rule_files"]]
    (tmp_path / "config.yml").write_text(yaml.safe_dump(config))
    command = [program("prometheus"), f"--config.file={tmp_path}/config.yml"]
    command += [f"--storage.tsdb.path={tmp_path}", f"--web.listen-address=127.0.0.1:{port}"]
    client = secured.client("secret-own")

    def values(query):
        client.predict_polysemy("bank")
        secured.web.get("/v1/polysemy")
        query = query.replace("$__rate_interval", "1m")
        found = httpx.get(
            f"http://127.0.0.1:{port}/api/v1/query", params={"query": query}, timeout=60
        ).json()
        return [float(series["value"][1]) for series in found["data"]["result"]]

    panels = json.loads((MONITORING / "dashboard.json").read_bytes())["panels"]
    queries = {target["expr"] for panel in panels for target in panel["targets"]}
    queries |= set(re.findall(r"polyseme_\w+", (MONITORING / "alerts.yml").read_text()))
    job = client.start_train(secured.home / "text.txt", "watched", **ENDLESS)
    with running(command, tmp_path / "log"):
        eventually(
            lambda: any(values("polyseme_training_words_per_second")),
            despite=[httpx.HTTPError, ValueError],
        )
        assert values('polyseme_jobs{kind="TrainModel",state="running"}') == [1]
        client.cancel(job)
        eventually(lambda: values("polyseme_replicas") == [1] * 9)
        for query in queries:
            eventually(lambda query=query: values(query), 30)

"""Requests that are made up from the OpenAPI description, valid and not."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.gateway_process import running_gateway
from polyseme import Client
from polyseme.api import METHODS

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"
# Made-up names and words are all unknown, so in some requests they are real ones.
HOOKS = """
import schemathesis

KNOWN = {"model": "starter", "word": "bank", "words": ["bank", "bass"]}
KNOWN |= {"a": "man", "b": "king", "c": "woman"}


@schemathesis.hook
def before_call(context, case, kwargs):
    for values in (case.query, case.body):
        if isinstance(values, dict) and len(repr(values)) % 2:
            values.update({key: KNOWN[key] for key in KNOWN.keys() & values.keys()})
"""


def test_no_request_gets_a_server_error_or_hangs(tmp_path, monkeypatch):
    (tmp_path / "hooks.py").write_text(HOOKS)
    monkeypatch.setenv("SCHEMATHESIS_HOOKS", "hooks")
    with running_gateway(tmp_path, POLYSEME_ENCODERS="") as gateway, Client(gateway.grpc) as client:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{gateway.http}/openapi.json",
        ]
        command += [
            f"--checks={CHECKS}",
            "--phases=coverage,fuzzing",
            "--max-examples=20",
            "--seed=0",
        ]
        command += ["--request-timeout=120", "--no-shrink", "--suppress-health-check=all"]
        with subprocess.Popen(
            command, cwd=tmp_path, stdout=(log := tmp_path / "report").open("w")
        ) as run:
            while run.poll() is None:
                for job in client.jobs():  # Most would take minutes.
                    job.done or client.cancel(job)
                time.sleep(1)
        assert run.returncode == 0, log.read_text()
        assert f"Tested: {len(METHODS)}" in log.read_text()
    assert "Unexpected failure" not in gateway.log.read_text()

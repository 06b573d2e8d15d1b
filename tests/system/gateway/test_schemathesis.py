"""Requests that are made up from the OpenAPI description, valid and not."""

import subprocess
import sys
import time
from pathlib import Path

from polyseme.api import METHODS
from tests.made import invented_words, random_matrix, write_vector_file

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"
# Made-up names and words are all unknown, so in some requests they are real ones.
HOOKS = """
import schemathesis

KNOWN = {"model": "starter", "word": "bank", "words": ["bank", "bass"]}
KNOWN |= {"a": "man", "b": "king", "c": "woman"}
WHOLE_MODEL = ("/v1/ambiguous", "/v1/atlas", "/v1/ambiguous:csv")


@schemathesis.hook
def before_call(context, case, kwargs):
    for values in (case.query, case.body):
        if isinstance(values, dict) and len(repr(values)) % 2:
            values.update({key: KNOWN[key] for key in KNOWN.keys() & values.keys()})
    # These calls go through all of a model's words, which takes seconds with the starter's.
    if case.path in WHOLE_MODEL and (case.query or {}).get("model", "") in ("", "starter"):
        case.query = {**(case.query or {}), "model": "few-words"}
"""


def test_no_request_gets_a_server_error_or_hangs(secured, tmp_path, monkeypatch):
    (tmp_path / "hooks.py").write_text(HOOKS)
    monkeypatch.setenv("SCHEMATHESIS_HOOKS", "hooks")
    client, logged_before = secured.client("secret-own"), len(secured.log.read_text())
    vectors = write_vector_file(tmp_path / "v", invented_words(600), random_matrix(600))
    client.import_vectors(vectors, "few-words")
    command = [Path(sys.executable).with_name("schemathesis"), "run"]
    command += [f"{secured.http}/openapi.json", f"--tls-verify={secured.certificate}"]
    command += ["--header=Authorization: Bearer secret-own", f"--checks={CHECKS}"]
    command += ["--phases=coverage,fuzzing", "--max-examples=20", "--seed=0"]
    command += ["--request-timeout=120", "--no-shrink", "--suppress-health-check=all"]
    log = tmp_path / "report"
    with subprocess.Popen(command, cwd=tmp_path, stdout=log.open("w")) as run:
        while run.poll() is None:
            for job in client.jobs():  # Most would take minutes.
                job.done or client.cancel(job)
            time.sleep(1)
    assert run.returncode == 0, log.read_text()
    assert f"Tested: {len(METHODS)}" in log.read_text()
    assert "Unexpected failure" not in secured.log.read_text()[logged_before:]

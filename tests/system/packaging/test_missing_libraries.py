"""Polyseme without GUDHI and hdbscan, as it is installed on Linux arm64."""

import json
import os
import subprocess
import sys

import pytest

from polyseme import Client
from polyseme.errors import MissingDataError
from polyseme_services.runtime.jobs.queue import Jobs

MISSING = ("gudhi", "hdbscan")
WORDS = ["red", "green", "blue", "monday", "tuesday", "friday"]
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
BARS = [[(0, 1)], [(0, 2)]]


@pytest.mark.parametrize(
    ("call", "library"),
    [
        (lambda client: client.cluster(WORDS, algorithm=["ward", "hdbscan"]), "hdbscan"),
        (lambda client: client.cluster(WORDS, algorithm="tomato"), "gudhi"),
        (lambda client: client.cluster(WORDS, algorithm="kmedoids"), "kmedoids"),
        (lambda client: client.cluster(WORDS, preset="thesis"), "kmedoids.*hdbscan.*gudhi"),
        (lambda client: client.diagram("bank", degree=0), "gudhi"),
        (lambda client: client.diagram_points(SQUARE, degree=2), "gudhi"),
        (lambda client: client.gad("bank", manifold_dimension=3), "gudhi"),
        (lambda client: client.gad_points(SQUARE, manifold_dimension="local"), "gudhi"),
        (lambda client: client.compare_diagrams(BARS), "gudhi"),
        (lambda client: client.persistence_images(BARS), "gudhi"),
    ],
)
def test_what_needs_a_missing_library_is_refused_before_its_job(monkeypatch, call, library):
    for name in (*MISSING, "kmedoids"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(Jobs, "start", lambda *_, **__: pytest.fail("A job was started."))
    with pytest.raises(MissingDataError, match=f"pip install {library}"):
        call(Client())


def test_other_work_goes_on_and_a_study_says_what_it_left_out(tmp_path):
    # Python runs this file at its start, and so do the processes of a job.
    hiding = f"import sys\nsys.modules.update(dict.fromkeys({MISSING}))\n"
    (tmp_path / "sitecustomize.py").write_text(hiding)
    program = f"""
from polyseme import Client
client = Client()
assert len(client.diagram_points({SQUARE}).bars) == 1
assert client.gad("bank", neighbours=(5, 30)).points == 26
client.study("study.html", sample=50, sections=["clustering"])
"""
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": path}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    section = json.loads((tmp_path / "study.json").read_text())["clustering"]
    compared = {row["algorithm"] for row in section["best"]}
    assert len(compared) == 8
    assert not compared & {"hdbscan", "tomato"}
    assert [need.split()[0] for need in section["needs"]] == ["hdbscan", "tomato"]

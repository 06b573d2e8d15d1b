import json
from types import SimpleNamespace

import numpy as np
import pytest

from polyseme import (
    Client,
)
from polyseme_services.research.study import shapes
from polyseme_services.research.study.report import ReportTable
from polyseme_services.research.study.shapes import spheres_section
from polyseme_services.research.study.statistics import bootstrap_gains
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent

pytestmark = pytest.mark.usefixtures("inline_tasks")


def test_an_interval_widens_when_words_are_copies_within_families():
    random = np.random.default_rng(0)
    senses = random.integers(1, 4, 50).repeat(9)
    better, base = (senses[:, None] + random.normal(0, s, (50, 2)).repeat(9, 0) for s in (1, 3))
    alone, together = (
        bootstrap_gains(better, base, senses, list(map(str, np.arange(450) // size)))
        for size in (1, 9)
    )
    assert alone["r_gain_low"] < alone["r_gain"] == together["r_gain"] < alone["r_gain_high"]
    widths = [found["r_gain_high"] - found["r_gain_low"] for found in (alone, together)]
    assert widths[1] / widths[0] == pytest.approx(3, rel=0.25)


def test_tps_is_one_on_a_clean_circle_and_higher_near_the_contact(tmp_path, monkeypatch):
    monkeypatch.setattr(shapes, "_DIMENSIONS", (2, 3))
    study = SimpleNamespace(compute=ThisMachine(), scratch=tmp_path, progress=silent)
    [table] = [block for block in spheres_section(study) if isinstance(block, ReportTable)]
    circles = table.rows[0]
    # A curve has two directions, 2 apart.
    assert circles["mean_near"] > 1.2
    assert circles["mean_far"] == pytest.approx(1, abs=0.03)


GROUPS = [
    {"monday", "tuesday", "friday", "saturday"},
    {"violin", "cello", "flute", "oboe"},
    {"new_york", "chicago", "boston"},
]


def test_countries_cluster_by_continent(data, tmp_path):
    _, file = Client().study(tmp_path / "s.html", data=data / "word-groups", sections=["countries"])
    countries = json.loads(file.read_text())["countries"]["agreement"][0]
    assert countries["mutual_information"] >= 0.5 > 0.05 > countries["when_shuffled"]


def test_the_study_of_algorithms_groups_and_numbers(tmp_path):
    (tmp_path / "word-groups").mkdir()
    (tmp_path / "word-groups" / "days.txt").write_text("\n".join([*GROUPS[0], "soluton"]))
    sections = ["clustering", "groups", "numbers"]
    _, file = Client().study(tmp_path / "s.html", data=tmp_path, sample=50, sections=sections)
    numbers = json.loads(file.read_text())
    *best, _ = numbers["clustering"]["best"]
    assert len({row["algorithm"] for row in best}) == 10
    [days] = numbers["groups"]["groups"]
    assert (days["listed"], days["known"]) == (5, 4)
    assert days["neighbours_in_group"] > 1000 * days["by_chance"]
    [adjacent] = numbers["numbers"]["adjacent"]
    assert adjacent["share"] > 5 * adjacent["by_chance"]

import json
from types import SimpleNamespace

import numpy as np
import pytest

from polyseme_services.research.study.report import Need, Section, Table, as_html, as_json
from polyseme_services.research.study.shapes import spheres_section
from polyseme_services.research.study.statistics import gains
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent


def test_users_text_stays_text_and_undefined_numbers_are_null():
    text = "<script>alert(1)</script>"
    table = Table("t", text, [{"source": text, "r": np.float32("nan"), "n": np.int64(3)}])
    sections = [Section("s", text, [text, table, Need(text)])]
    assert "<script" not in as_html(sections)
    assert json.loads(as_json(sections))["s"]["t"] == [{"source": text, "r": None, "n": 3}]


def test_an_interval_widens_when_words_are_copies_within_families():
    random = np.random.default_rng(0)
    senses = random.integers(1, 4, 50).repeat(9)
    better, base = (senses[:, None] + random.normal(0, s, (50, 2)).repeat(9, 0) for s in (1, 3))
    alone, together = (
        gains(better, base, senses, list(map(str, np.arange(450) // size))) for size in (1, 9)
    )
    assert alone["r_gain_low"] < alone["r_gain"] == together["r_gain"] < alone["r_gain_high"]
    widths = [found["r_gain_high"] - found["r_gain_low"] for found in (alone, together)]
    assert widths[1] / widths[0] == pytest.approx(3, rel=0.25)


def test_tps_is_one_on_a_clean_circle_and_higher_near_the_contact(tmp_path):
    study = SimpleNamespace(compute=ThisMachine(), scratch=tmp_path, progress=silent)
    [table] = [block for block in spheres_section(study) if isinstance(block, Table)]
    circles = table.rows[0]
    # A curve has two directions, 2 apart.
    assert circles["mean_near"] > 1.2
    assert circles["mean_far"] == pytest.approx(1, abs=0.03)

import json

import numpy as np
import pytest

from polyseme_services.research.study.report import (
    MissingInput,
    ReportTable,
    Section,
    as_html,
    as_json,
)
from polyseme_services.research.study.shapes import touching_spheres


def test_the_spheres_touch_at_their_first_point():
    points = touching_spheres(5, 0, each=50)
    for sphere, centre in ((points[:51], -1), (np.delete(points, slice(1, 51), 0), 1)):
        assert np.linalg.norm(sphere - centre * np.eye(5)[0], axis=1) == pytest.approx(1)


def test_users_text_stays_text_and_undefined_numbers_are_null():
    text = "<script>alert(1)</script>"
    table = ReportTable("t", text, [{"source": text, "r": np.float32("nan"), "n": np.int64(3)}])
    sections = [Section("s", text, [text, table, MissingInput(text)])]
    assert "<script" not in as_html(sections)
    assert json.loads(as_json(sections))["s"]["t"] == [{"source": text, "r": None, "n": 3}]

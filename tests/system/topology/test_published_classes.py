from collections import Counter

import numpy as np
import pytest

from polyseme import Client


@pytest.mark.parametrize(
    ("file", "inner", "outer", "counts"),
    [("henneberg", 1.5, 2, [1369, 3543, 544]), ("cyclo-octane", 0.25, 0.4, [297, 5465, 278])],
)
def test_gad_gives_the_published_classes(data, file, inner, outer, counts):
    found = Client().gad_points(data / "gad" / f"{file}.csv", inner=inner, outer=outer)
    kinds = Counter(result.kind for result in found)
    assert [kinds[kind] for kind in ("boundary", "manifold", "singular")] == counts
    if file == "cyclo-octane":
        stolz = np.loadtxt(data / "gad" / "cyclo-octane-singular-rows.txt", int).tolist()
        assert [result.index for result in found if result.kind == "singular"] == stolz

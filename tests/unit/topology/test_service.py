"""The topology service, called in-process."""

from collections import Counter

import numpy as np
import pytest
from ripser import ripser

from polyseme import BadFileError, Client, Failure, InvalidArgumentError, UnknownWordError
from polyseme.v1.topology_pb2 import MeasureTpsRequest
from tests.made import crossing_planes, random_matrix

CIRCLE = np.c_[np.cos(np.arange(60) * np.pi / 30), np.sin(np.arange(60) * np.pi / 30)]


def test_gad_finds_where_two_planes_cross(client):
    points = crossing_planes(15)
    found = client.gad_points(points, inner=2.5, outer=4.2)
    kinds = {tuple(points[result.index]): result.kind for result in found}
    assert [result.index for result in found] == list(range(len(points)))
    assert (kinds[0, 0, 0], kinds[7, 7, 0], kinds[0, 7, 0]) == ("singular", "boundary", "boundary")


def test_the_manifold_dimension_can_be_each_points_own():
    angles = np.arange(400) * np.pi / 200
    circle = np.c_[np.cos(angles), np.sin(angles)]
    for dimension, expected in [("local", (1, "manifold")), (2, (2, "boundary"))]:
        found = Client().gad_points(circle, inner=0.2, outer=0.3, manifold_dimension=dimension)
        assert {(result.manifold_dimension, result.kind) for result in found} == {expected}


def test_the_middle_of_a_solid_is_a_manifold_point_in_three_dimensions():
    cube = (np.mgrid[:5, :5, :5].reshape(3, -1).T - 2).astype(float)
    found = Client().gad_points(cube, inner=1.7, outer=2.3, manifold_dimension=3)
    assert (found[62].kind, found[0].kind) == ("manifold", "boundary")


def test_by_default_most_points_of_a_small_sphere_with_duplicates_are_on_a_manifold():
    points = random_matrix(300, 3)[np.arange(310) % 300]
    found = Client().gad_points(points / np.linalg.norm(points, axis=1, keepdims=True))
    assert Counter(result.kind for result in found)["manifold"] > 280


def test_default_sizes_shrink_to_what_duplicates_leave():
    assert {result.n for result in Client().tps_points([*CIRCLE[:10]] * 3)} == {9}


def test_a_wide_neighbourhood_goes_to_a_job_and_not_to_a_replica(client):
    with pytest.raises(InvalidArgumentError, match="Call SurveyTps"):
        client._call(MeasureTpsRequest, words=["bank"], n=2001)
    assert client.tps("bank", 2001).tps == pytest.approx(client.tps("bank", 2000).tps, rel=1e-3)


def test_empty_annuli_are_boundaries():
    found = Client().gad_points([[0, 0], [0, 0], [5, 5]], inner=1, outer=2)
    assert {(result.kind, result.points, result.longest) for result in found} == {
        ("boundary", 0, 0)
    }


def test_a_words_annulus_is_the_same_by_ranks_and_by_radii(client, starter):
    unknown, by_ranks = client.gad_batch(["soluton", "Solution"], neighbours=(10, 120))
    assert isinstance(unknown.error, UnknownWordError)
    unit = starter.vectors.unit(slice(None))
    radii = np.linalg.norm(unit - unit[starter.words.index("solution")], axis=1)
    ring = np.argsort(radii)[10:121]
    with pytest.warns(UserWarning, match="more columns"):
        longest = np.diff(ripser(unit[ring])["dgms"][1]).max()
    assert (by_ranks.word, by_ranks.points) == ("solution", 111)
    assert by_ranks.longest == pytest.approx(longest / np.ptp(radii[ring]), rel=1e-3)
    by_radii = Client().gad("solution", inner=by_ranks.inner - 1e-6, outer=by_ranks.outer + 1e-6)
    assert (by_radii.points, by_radii.longest) == (111, pytest.approx(by_ranks.longest, rel=1e-3))


def test_a_complex_that_is_too_large_is_refused_and_the_service_goes_on(client):
    with pytest.raises(InvalidArgumentError, match=r"degree-4 complex of 476 points needs about"):
        client.gad("bank", manifold_dimension=5)
    with pytest.raises(InvalidArgumentError, match=r"needs about .* GB"):
        client.diagram_points(random_matrix(3000, 3), degree=3)
    assert client.tps("bank").tps > 0


@pytest.mark.parametrize(
    ("annulus", "message"),
    [
        ({"inner": 1}, "both radii"),
        ({"inner": 1, "outer": 1}, "less than `outer`"),
        ({"inner": 1, "outer": float("nan")}, "less than `outer`"),
        ({"inner": 25, "outer": 500}, "`neighbours`, such as 25 and 500"),
        ({"neighbours": (50, 20)}, "the lower first"),
        ({"neighbours": (1, 20_000)}, "between 2 and 10000"),
        ({"manifold_dimension": -1}, "manifold_dimension"),
        ({"radius": 1}, 'no setting "radius"'),
    ],
)
def test_a_bad_annulus_is_named(annulus, message):
    with pytest.raises(InvalidArgumentError, match=message):
        Client().gad("bank", **annulus)


def test_a_bad_point_file_is_named(client, tmp_path):
    (tmp_path / "points.csv").write_text("1,2\n3,four\n")
    with pytest.raises(BadFileError, match=r"points\.csv, line 2, column 2"):
        client.tps_points(tmp_path / "points.csv")


def test_tps_at_several_sizes_is_tps_at_each_and_half_its_diagram(client):
    small, large, unknown = client.tps_batch(["bank", "soluton"], [30, 10], diagram=True)
    assert isinstance(unknown, Failure)
    assert (small.tps, large.tps) == pytest.approx([client.tps("bank", n).tps for n in (10, 30)])
    bars = Client().diagram("bank", 30, degree=0).bars
    assert large.deaths == pytest.approx(sorted(bar.death for bar in bars), abs=1e-5)


def test_diagrams_of_two_circles_and_their_distance_and_images(client):
    small = client.diagram_points(np.vstack([CIRCLE, CIRCLE]))
    birth, death = 2 * np.sin(np.pi / 60), 3**0.5
    assert (small.points, len(small.bars)) == (60, 1)
    assert (small.bars[0].birth, small.bars[0].death) == pytest.approx((birth, death))
    larger = [(1.1 * birth, 1.1 * death)]
    [distance] = client.compare_diagrams([small, larger])
    assert (distance.wasserstein, distance.bottleneck) == pytest.approx([0.1 * death] * 2, rel=1e-3)
    first, second = client.persistence_images([small, larger], 5)
    assert (first.extent, len(first.pixels)) == (pytest.approx(1.1 * death), 25)
    assert max(second.pixels) > max(first.pixels) > 0


@pytest.mark.parametrize("bar", [(2, 1), (0, float("inf")), (float("nan"), 1)])
def test_a_bad_bar_is_refused(bar):
    with pytest.raises(InvalidArgumentError, match="In diagram 1"):
        Client().compare_diagrams([[], [bar]])

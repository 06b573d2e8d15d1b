import numpy as np
import pytest
from ripser import ripser
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from polyseme import InvalidArgumentError
from polyseme_services.topology.gad import GadResult, RankAnnulus, classify_on_surface
from polyseme_services.topology.loops import Loops
from polyseme_services.topology.persistence import (
    bottleneck,
    check_memory,
    diagram,
    persistence_images,
    wasserstein,
)
from tests.made import neighbourhood, random_matrix


def ripsers(distances, degree=1):
    bars = ripser(distances, degree, distance_matrix=True)["dgms"][degree]
    return bars[np.isfinite(bars[:, 1])]


def sphere(random, points, dimensions):
    found = random.normal(size=(points, dimensions))
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def between(points):
    return cdist(points, points)


def no_metric(random, n):
    upper = np.triu(random.integers(0, 12, (n, n)), 1)
    return (upper + upper.T).astype(float)


CLOUDS = {
    "plane": lambda random, n: between(random.normal(size=(n, 2))),
    "high dimension": lambda random, n: between(random.normal(size=(n, 50))),
    "circle": lambda random, n: between(sphere(random, n, 2)),
    "torus": lambda random, n: between(np.hstack([sphere(random, n, 2), sphere(random, n, 2)])),
    "grid with duplicates": lambda random, n: between(random.integers(0, 6, (n, 3))),
    "corners of a cube": lambda random, n: between(random.integers(0, 2, (n, 8))),
    "ties without a metric": no_metric,
}


@pytest.mark.parametrize("cloud", CLOUDS)
@pytest.mark.parametrize("seed", range(12))
def test_the_kernels_bars_are_exactly_ripsers(cloud, seed):
    random = np.random.default_rng(seed)
    size = [4, 5, 9, 30, 63, 64, 65, 100, 128, 129, 150, 200][seed]
    distances = CLOUDS[cloud](random, size)
    loops = Loops(distances)
    for start, stop in [(0, size), (size // 5, size - size // 7)]:
        expected = ripsers(distances[start:stop, start:stop])
        assert sorted(loops.bars(start, stop).tolist()) == sorted(expected.tolist())


@pytest.mark.parametrize("seed", range(20))
def test_classes_are_those_of_ripsers_bars(seed):
    random = np.random.default_rng(seed)
    points = random.integers(1, 4 + seed, (120, 2 + seed % 3)) - 2.5 - seed // 2
    near = neighbourhood(points[np.argsort(np.linalg.norm(points, axis=1))], 0, float)
    annuli = [RankAnnulus(1, 120), RankAnnulus(20, 60), RankAnnulus(50, 90)]
    for ring, found in zip(annuli, classify_on_surface(near, annuli), strict=True):
        inside = near.offsets[ring.first - 1 : ring.last]
        width = np.linalg.norm(inside[-1]) - np.linalg.norm(inside[0])
        long = (np.diff(ripsers(between(inside))) > width).sum()
        assert found.kind == ["boundary", "manifold", "singular"][min(long, 2)]


def test_a_square_is_a_loop_from_its_side_to_its_diagonal():
    square = between([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert diagram(square, 1) == pytest.approx(np.array([[1, 2**0.5]]))


@pytest.mark.parametrize("degree", [0, 2, 3])
def test_other_degrees_are_ripsers(degree):
    distances = between(sphere(np.random.default_rng(0), 40, degree + 1 if degree else 3))
    expected = ripsers(distances, degree)
    assert len(expected)
    longest_first = expected[np.argsort(-np.diff(expected)[:, 0])]
    assert diagram(distances, degree) == pytest.approx(longest_first)


@pytest.mark.parametrize("degree", range(3))
@pytest.mark.parametrize("points", [0, 1, 10])
def test_nothing_or_duplicates_have_no_bars(degree, points):
    assert diagram(np.zeros((points, points)), degree).shape == (0, 2)


def test_scores_are_the_longest_bars_over_the_width():
    verdict = GadResult.from_bars(np.array([[0, 1], [1, 7], [2, 4]]), 3, 5, 9)
    assert (verdict.kind, verdict.longest, verdict.second) == ("manifold", 3, 1)
    flat = GadResult.from_bars(np.array([[0, 1]]), 3, 3, 9)
    assert (flat.kind, flat.longest) == ("manifold", None)


def test_a_refusal_gives_the_estimate_and_what_would_fit():
    with pytest.raises(
        InvalidArgumentError, match=r"20\.6 GB.* 1 GB, enough for 235 points\. Less"
    ):
        check_memory(500, 2, 10**9, "Less.")
    check_memory(235, 2, 10**9, "")
    with pytest.raises(InvalidArgumentError, match=r"e\+\d{3} GB"):
        check_memory(10_000, 300, 10**9, "")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("order", [1, 2])
def test_wasserstein_is_the_cheapest_matching(seed, order):
    a, b = (np.abs(random_matrix(n, 2, seed + n)).cumsum(axis=1, dtype=float) for n in (6, 9))
    costs = np.zeros((15, 15))
    costs[:6, :9] = cdist(a, b, "chebyshev")
    costs[:6, 9:], costs[6:, :9] = np.diff(a) / 2, np.diff(b).T / 2
    expected = (costs**order)[linear_sum_assignment(costs**order)].sum() ** (1 / order)
    assert wasserstein(a, b, order) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("order", [1, 2, 10])
def test_nearly_equal_diagrams_are_nearly_no_distance_apart(order):
    bars = np.random.default_rng(0).random((30, 2)).cumsum(axis=1)
    assert wasserstein(bars, bars + 1e-8, order) == pytest.approx(1e-8 * 30 ** (1 / order))
    assert bottleneck(bars, bars + 1e-8) == pytest.approx(1e-8, rel=1e-3)


def test_distances_to_nothing_and_to_itself():
    bars, empty = np.array([[0.0, 4], [1, 2], [1, 2]]), np.empty((0, 2))
    assert wasserstein(bars, empty, 1) == pytest.approx(3)
    assert bottleneck(bars, empty) == pytest.approx(2, rel=1e-3)
    for same in (bars, empty):
        assert wasserstein(same, same, 1) == bottleneck(same, same) == 0


def test_an_image_holds_the_total_persistence_at_the_bars_place():
    [image, blank] = persistence_images(
        [np.array([[3.0, 10]] * 150), np.empty((0, 2))], 11, 10, 0.9
    )
    assert np.unravel_index(image.argmax(), (11, 11)) == (7, 3)
    assert image.sum() == pytest.approx(150 * 7, rel=1e-2)
    assert not blank.any()

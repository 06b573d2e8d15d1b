"""Copies of points are merged, real close points are kept, and no estimate notices."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from polyseme_services.geometry.points.cloud import DistanceMatrix, PointCloud

ROWS = np.arange(9) * 20


def sheet(count=250, seed=0):
    """Points of a square, turned into six dimensions."""
    random = np.random.default_rng(seed)
    return random.uniform(size=(count, 2)) @ random.normal(size=(2, 6))


def with_copies(points, noise, rows=ROWS):
    return np.r_[
        points, points[rows] + noise * np.random.default_rng(1).normal(size=(len(rows), 6))
    ]


def one_bit_off(points):
    single = points.astype(np.float32)
    return np.r_[single, np.nextafter(single[ROWS], np.float32(np.inf))]


def significant(points):
    return np.vectorize(lambda number: float(f"{number:.5g}"))(points)


COPIES = {
    "exact": with_copies(sheet(), 0),
    "float64": with_copies(sheet(), 1e-15),
    "float32": one_bit_off(sheet()),
    "float32 far out": one_bit_off(sheet() + 3000),
    "float32, then tiny": one_bit_off(sheet()).astype(float) * 3.3e-12,
    "float32, then huge and far out": one_bit_off(sheet()).astype(float) * 7e8 + 1e13,
    "four decimals": with_copies(sheet(), 3e-5).round(4),
    "five digits": significant(with_copies(sheet() + 2, 2e-5)),
    "only the copies at three decimals": np.r_[sheet(), sheet()[ROWS].round(3)],
    "only the copies in float16": np.r_[sheet(), sheet()[ROWS].astype(np.float16)],
    "one copy at four decimals": np.r_[sheet(), sheet()[:1].round(4)],
    "each twice": with_copies(sheet(), 1e-9, np.arange(250)),
    "a heap": with_copies(sheet(), 5e-8, np.full(90, 7)).astype(np.float32),
}
REAL = {
    "close pairs": with_copies(sheet(), 5e-3),
    "a tight cluster": with_copies(sheet(), 1e-8, np.full(40, 7)),
    "far from the origin": sheet() + 1e9,
    "coarsely rounded": np.unique(sheet().round(1), axis=0),
    "a grid": np.mgrid[:9, :9].reshape(2, -1).T / 10,
    "a line": np.random.default_rng(0).uniform(size=(3000, 1)) * [1, 2],
    "one close by hand": np.array([[0, 0], [0.001, 0], [1, 0], [1, 1], [0, 1]]),
}


def distinct(space):
    return space.distinct_rows(np.arange(len(space))).tolist()


@pytest.mark.parametrize("points", COPIES.values(), ids=COPIES)
def test_copies_are_merged_into_their_first_row(tmp_path, points):
    assert distinct(PointCloud.saved(tmp_path / "p.npy", points.astype(float))) == [*range(250)]


@pytest.mark.parametrize("points", REAL.values(), ids=REAL)
def test_real_points_are_kept(tmp_path, points):
    assert len(distinct(PointCloud.saved(tmp_path / "p.npy", points))) == len(points)


def test_on_a_curve_chance_pairs_are_kept_and_copies_are_merged(tmp_path):
    def count(seed, copies):
        angles = np.random.default_rng(seed).uniform(0, 2 * np.pi, 300)
        circle = np.c_[np.cos(angles), np.sin(angles)].astype(np.float32)
        points = np.r_[circle, np.nextafter(circle[:copies], np.float32(2))].astype(float)
        return len(distinct(PointCloud.saved(tmp_path / f"{seed}-{copies}.npy", points)))

    assert sum(count(seed, 0) < 300 for seed in range(100)) <= 2
    assert count(0, 7) == 300


def test_copies_are_merged_in_a_rounded_distance_matrix(tmp_path):
    points = with_copies(sheet(), 3e-5, np.r_[ROWS, [3] * 30])
    matrix = DistanceMatrix.saved(tmp_path / "d.npy", cdist(points, points).round(4))
    assert distinct(matrix) == [*range(250)]


def test_no_measurement_notices_the_copies_and_each_counts_them(client):
    dirty = one_bit_off(sheet())
    calls = {
        "tps": lambda points: client.tps_points(points, 20),
        "dimension": lambda points: client.dimension_points(points, 20, estimator=["mle", "twonn"]),
        "longest": lambda points: client.gad_points(points, neighbours=(10, 30)),
        "points": lambda points: client.gad_points(points, inner=0.2, outer=0.4),
    }
    for field, call in calls.items():
        found, clean = call(dirty), call(dirty[:250])
        assert [vars(r)[field] for r in found[: len(clean)]] == [vars(r)[field] for r in clean]
        assert max(r.merged for r in clean) == 0 < max(r.merged for r in found)
    [found], [clean] = (
        client.global_dimension_points(points, estimator="twonn") for points in (dirty, dirty[:250])
    )
    assert (found.dimension, found.points, found.merged) == (clean.dimension, 250, 9)
    assert client.diagram_points(dirty).merged == 9


@pytest.mark.parametrize("dimensions", [2, 30])
def test_neighbours_are_exact_far_from_the_origin_and_count_copies_once(tmp_path, dimensions):
    random = np.random.default_rng(0)
    points = 1e9 + random.normal(size=(40, dimensions))[random.integers(40, size=120)]
    cloud, rows = PointCloud.saved(tmp_path / "p.npy", points), np.arange(120)
    found = zip(cloud.neighbourhoods(rows, 15), cloud.rows_in_annulus(rows, 1, 7.5), strict=True)
    for (near, (ring, merged)), radii in zip(found, cdist(points, points), strict=True):
        inside = radii[(radii >= 1) & (radii <= 7.5)]
        assert near.radii == pytest.approx(np.unique(radii)[1:16])
        assert near.merged == (radii <= np.unique(radii)[15]).sum() - 16
        assert (sorted(radii[ring]), merged) == (sorted(set(inside)), len(inside) - len(ring))

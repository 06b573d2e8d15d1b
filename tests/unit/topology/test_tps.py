import numpy as np
import pytest
from ripser import ripser
from scipy.spatial.distance import pdist, squareform

from polyseme import Client
from polyseme_services.topology.tps import (
    death_statistics,
    degree_zero_deaths,
    topological_polysemy,
)
from tests.made import gram_of, random_matrix


def ripsers_tps(points, centre):
    directions = (points - centre) / np.linalg.norm(points - centre, axis=1, keepdims=True)
    diagram = ripser(squareform(pdist(directions)), maxdim=0, distance_matrix=True)["dgms"][0]
    return diagram[:-1, 1].sum() / 2


def test_four_directions_of_a_cross_are_joined_by_three_diagonals():
    cross = np.array([[1, 0], [0, 2], [-3, 0], [0, -4]])
    assert topological_polysemy(gram_of(cross, 0), np.array([2, 4])) == pytest.approx(
        [2**0.5 / 2, 3 * 2**0.5 / 2]
    )


@pytest.mark.parametrize("dimensions", [3, 10, 300])
@pytest.mark.parametrize("seed", range(3))
def test_tps_is_half_the_sum_of_ripsers_finite_deaths(dimensions, seed):
    centre, *points = random_matrix(81, dimensions, seed)
    points, sizes = np.array(points), np.array([2, 3, 10, 10, 47, 80])
    expected = [ripsers_tps(points[:n], centre) for n in sizes]
    assert topological_polysemy(gram_of(points, centre), sizes) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_ties_and_duplicates(seed):
    points = np.random.default_rng(seed).integers(1, 4, (60, 3))
    [tps] = topological_polysemy(gram_of(points, 0), np.array([60]))
    assert tps == pytest.approx(ripsers_tps(points, 0), rel=1e-4)


def test_statistics_are_those_of_ripsers_deaths():
    points, sizes = random_matrix(40, 5), np.array([10, 40])
    found = death_statistics(degree_zero_deaths(gram_of(points, 0), sizes), sizes)
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    for n, row in zip(sizes, found, strict=True):
        deaths = ripser(directions[:n], maxdim=0)["dgms"][0][:-1, 1]
        expected = [deaths.sum() / 2, deaths.max(), deaths.mean(), deaths.std()]
        assert row == pytest.approx(expected, rel=1e-4)


def test_a_words_tps_is_ripsers_on_its_nearest_unit_vectors(starter):
    unit = starter.vectors.unit(slice(None))
    word = unit[starter.words.index("solution")]
    nearest = unit[np.argsort(-unit @ word)[1:251]]
    assert Client().tps("solution", 250).tps == pytest.approx(ripsers_tps(nearest, word), rel=1e-5)

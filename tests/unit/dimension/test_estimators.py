from dataclasses import replace

import numpy as np
import pytest
import skdim
from scipy.stats import ks_2samp

from polyseme.settings import ESTIMATORS as NAMES
from polyseme_services.dimension.estimators import LOCAL_ESTIMATORS, knn, lpca, mle, tle, twonn
from polyseme_services.dimension.library import global_estimate, local_estimate
from tests.made import neighbourhood, random_matrix


def around_each(points, k, precision=np.float32):
    for point in points:
        near = np.argsort(np.linalg.norm(points - point, axis=1))[1 : k + 1]
        yield neighbourhood(points[near], point, precision)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(mle, skdim.id.MLE), (twonn, skdim.id.TwoNN), (tle, skdim.id.TLE), (lpca, skdim.id.lPCA)],
)
@pytest.mark.parametrize(("dimensions", "k"), [(3, 10), (8, 25), (40, 50), (60, 25)])
def test_estimates_equal_scikit_dimensions(ours, theirs, dimensions, k):
    points = random_matrix(80, dimensions, seed=k) / np.sqrt(np.arange(1, dimensions + 1))
    expected = theirs().fit_transform_pw(points, n_neighbors=k)
    assert list(map(ours, around_each(points, k))) == pytest.approx(expected, rel=1e-3)


def test_knn_has_scikit_dimensions_distribution():
    points = random_matrix(600, 12).astype(float)
    found = [
        knn(replace(near, rows=near.rows + i)) for i, near in enumerate(around_each(points, 30))
    ]
    theirs = skdim.id.KNN(random_state=np.random.RandomState(0))
    expected = theirs.fit_transform_pw(points, n_neighbors=30)
    assert ks_2samp([value for value in found if value], expected).pvalue > 0.05


@pytest.mark.filterwarnings("ignore:Dropping", "ignore::RuntimeWarning")
def test_duplicate_neighbours_are_dropped_as_scikit_dimension_does():
    points = random_matrix(50, 5).astype(float)
    points[:4] = points[4]
    points = points[np.argsort(np.linalg.norm(points - 0.5, axis=1))]
    near = neighbourhood(points, 0.5)
    assert twonn(near) == pytest.approx(skdim.id.TwoNN().fit_transform(points), rel=1e-3)
    cloud = np.vstack([np.full(5, 0.5), points])
    expected = skdim.id.TLE().fit_transform_pw(cloud, n_neighbors=50)[0]
    assert tle(near) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", LOCAL_ESTIMATORS)
def test_no_estimate_depends_on_the_unit(name):
    points = random_matrix(40, 6).astype(float)
    small, large = (neighbourhood(points * unit, 0, float) for unit in (1e-9, 1e9))
    assert LOCAL_ESTIMATORS[name](small) == pytest.approx(LOCAL_ESTIMATORS[name](large))


@pytest.mark.parametrize("name", LOCAL_ESTIMATORS)
def test_duplicates_alone_have_no_dimension(name):
    assert LOCAL_ESTIMATORS[name](neighbourhood(np.ones((10, 4)), 0)) is None


@pytest.mark.parametrize("estimator", [mle, twonn])
def test_equidistant_points_have_no_dimension(estimator):
    assert estimator(neighbourhood(np.eye(10), 0)) is None


@pytest.mark.filterwarnings("ignore:k")
@pytest.mark.parametrize("name", ["CorrInt", "ESS", "GRIDE", "MADA", "MiND_ML", "MOM"])
def test_the_librarys_other_estimators_give_its_pointwise_values(name):
    points = random_matrix(16, 3).astype(float)
    found = [local_estimate(name.lower(), near) for near in around_each(points, 12, float)]
    expected = getattr(skdim.id, name)().fit_transform_pw(points, n_neighbors=12)
    # Where the library divides by zero, the estimate is undefined.
    assert found == pytest.approx([v if 0 < v < np.inf else None for v in expected], rel=1e-3)


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"knn"}))
def test_a_tilted_square_has_about_two_dimensions(name):
    square = np.random.default_rng(0).uniform(size=(200, 2))
    points = square @ np.linalg.qr(random_matrix(4, 4))[0][:2]
    k = 15 if name in ("mle", "tle", "ess", "mada", "mom") else None
    assert global_estimate(name, points, k) == pytest.approx(2, abs=0.6)

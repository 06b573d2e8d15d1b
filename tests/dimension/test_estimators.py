import numpy as np
import pytest
import skdim

from polyseme_services.dimension.estimators import mle, twonn
from tests.made import gram_of, random_matrix


@pytest.mark.parametrize(("ours", "theirs"), [(mle, skdim.id.MLE), (twonn, skdim.id.TwoNN)])
@pytest.mark.parametrize(("dimensions", "k"), [(3, 10), (8, 25), (40, 50)])
def test_estimates_equal_scikit_dimensions(ours, theirs, dimensions, k):
    points = random_matrix(80, dimensions, seed=k).astype(float)
    nearest = [np.argsort(np.linalg.norm(points - point, axis=1))[1 : k + 1] for point in points]
    found = [
        ours(gram_of(points[near], point)) for near, point in zip(nearest, points, strict=True)
    ]
    assert found == pytest.approx(theirs().fit_transform_pw(points, n_neighbors=k), rel=1e-3)


@pytest.mark.filterwarnings("ignore:Dropping")
def test_twonn_drops_duplicates_as_scikit_dimension_does():
    points = random_matrix(50, 5)
    points[:4] = points[4]
    assert twonn(gram_of(points, 0.5)) == pytest.approx(
        skdim.id.TwoNN().fit_transform(points), rel=1e-3
    )


@pytest.mark.parametrize("estimator", [mle, twonn])
@pytest.mark.parametrize(
    "points", [np.ones((10, 4)), np.eye(10)], ids=["duplicates", "equidistant"]
)
def test_a_degenerate_neighbourhood_has_no_dimension(estimator, points):
    assert estimator(gram_of(points, 0)) is None

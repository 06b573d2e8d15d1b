"""The dimension service, called in-process."""

import numpy as np
import pytest
import skdim

from polyseme import Client
from tests.made import random_matrix

CIRCLE = np.c_[np.cos(np.arange(60) * np.pi / 30), np.sin(np.arange(60) * np.pi / 30)]


def test_evenly_spaced_points_have_no_global_twonn():
    assert Client().global_dimension_points(CIRCLE, estimator="twonn")[0].dimension is None


def test_dimensions_of_a_cloud_are_scikit_dimensions(client):
    points = random_matrix(60, 4).astype(float)
    found = client.dimension_points(points, [10, 20], estimator=["mle", "lpca"])
    expected = [
        estimator().fit_transform_pw(points, n_neighbors=k)
        for estimator in (skdim.id.MLE, skdim.id.lPCA)
        for k in (10, 20)
    ]
    assert [result.dimension for result in found] == pytest.approx(np.ravel(expected, "F"))


def test_a_clouds_global_dimension_ignores_duplicates(client):
    points = random_matrix(200, 4).astype(float)
    found = client.global_dimension_points([*points, *points], 20, estimator=["mle", "twonn"])
    assert [(result.k, result.points) for result in found] == [(20, 200), (None, 200)]
    expected = skdim.id.MLE().fit(points, n_neighbors=20), skdim.id.TwoNN().fit(points)
    assert [r.dimension for r in found] == pytest.approx([e.dimension_ for e in expected])


def test_a_word_takes_any_of_the_librarys_estimators():
    found, usual = Client().dimension("bank", estimator="mom"), Client().dimension("bank")
    assert (found.estimator, found.dimension) == ("mom", pytest.approx(usual.dimension, rel=0.1))

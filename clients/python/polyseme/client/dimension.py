"""The calls about intrinsic dimension."""

from collections.abc import Iterable

from polyseme.client.base.batches import only
from polyseme.client.base.surveys import Points, Sizes, Surveys, is_several, one_or_several, several
from polyseme.errors import InvalidArgumentError
from polyseme.messages import to_message
from polyseme.results.base import Failure, Results
from polyseme.results.dimension import Dimension, GlobalDimension
from polyseme.settings import ESTIMATORS, MODEL
from polyseme.v1 import dimension_pb2 as pb
from polyseme.v1.geometry_pb2 import Subject

Estimators = str | Iterable[str]


class Dimensions(Surveys):
    def dimension(
        self,
        word: str,
        k: int | None = None,
        *,
        estimator: str = ESTIMATORS[0],
        model: str = MODEL,
        exact: bool = False,
    ) -> Dimension:
        """Local intrinsic dimension over k neighbours (100 by default).

        `estimator` is "mle", "twonn", "tle", "lpca", "knn", or another of scikit-dimension's.
        """
        if is_several(k) or is_several(estimator):
            raise InvalidArgumentError("For several sizes or estimators, call dimension_batch.")
        return only(self.dimension_batch([word], k, estimator=estimator, model=model, exact=exact))

    def dimension_batch(
        self,
        words: Iterable[str],
        k: Sizes = None,
        *,
        estimator: Estimators = ESTIMATORS[0],
        model: str = MODEL,
        exact: bool = False,
    ) -> Results[Dimension | Failure]:
        """With several sizes or estimators, each word has a result for each."""
        values = one_or_several("k", k) | one_or_several("estimator", estimator)
        return self._batch(pb.EstimateDimensionRequest, words, model=model, exact=exact, **values)

    def dimension_points(
        self, points: Points, k: Sizes = None, *, estimator: Estimators = ESTIMATORS[0]
    ) -> Results[Dimension | Failure]:
        found = self._of_points(pb.SurveyDimensionRequest, points, **_choice(k, estimator))
        return Results(found.dimensions)

    def global_dimension(
        self,
        words: Iterable[str] = (),
        k: Sizes = None,
        *,
        estimator: Estimators = ESTIMATORS[0],
        model: str = MODEL,
    ) -> Results[GlobalDimension]:
        """One dimension for these words together or, without any, for the whole model."""
        subject = to_message(Subject, words=several(words), model=model)
        request = pb.EstimateGlobalDimensionRequest
        found = self._geometry(request, subject=subject, **_choice(k, estimator))
        return Results(found.global_dimensions)

    def global_dimension_points(
        self, points: Points, k: Sizes = None, *, estimator: Estimators = ESTIMATORS[0]
    ) -> Results[GlobalDimension]:
        found = self._of_points(pb.EstimateGlobalDimensionRequest, points, **_choice(k, estimator))
        return Results(found.global_dimensions)


def _choice(k: Sizes, estimator: Estimators) -> dict[str, list[object]]:
    return {"k": several(k), "estimators": several(estimator)}

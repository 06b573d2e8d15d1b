"""The calls about intrinsic dimension."""

from collections.abc import Iterable
from typing import Unpack

from polyseme.arguments import Sizes, as_list, is_several, one_or_several
from polyseme.client.base.batches import only
from polyseme.client.base.points import PointOptions, Points
from polyseme.client.base.surveys import SurveyConnection
from polyseme.errors import InvalidArgumentError
from polyseme.messages import to_message
from polyseme.results.base import Failure, Results
from polyseme.results.dimension import Dimension, GlobalDimension
from polyseme.settings import ESTIMATORS, MODEL
from polyseme.v1 import dimension_pb2 as pb
from polyseme.v1.geometry_pb2 import Subject

Estimators = str | Iterable[str]
"""The name of one estimator of intrinsic dimension, or the names of several."""


class DimensionCalls(SurveyConnection):
    """The methods of `Client` that estimate intrinsic dimension."""

    def dimension(
        self,
        word: str,
        k: int | None = None,
        *,
        estimator: str = ESTIMATORS[0],
        model: str = MODEL,
        exact: bool = False,
    ) -> Dimension:
        """Estimate the intrinsic dimension of a word's neighbourhood.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            k: The number of neighbours, from 3 to 10,000 and fewer than the model has words. The
                default is 100, or fewer in a smaller model. Over 2,000 are measured by a job.
            estimator: "mle" (the default), "twonn", "tle", "lpca" or "knn", which are fast. Or else
                "corrint", "danco", "ess", "fishers", "gride", "mada", "mind_ml", "mom" or "ph" of
                scikit-dimension, which run as a job.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            The estimate, with the estimator and the size that gave it.

        Raises:
            UnknownWordError: The model lacks the word.
            InvalidArgumentError: `k` or `estimator` is out of range, or is a list.
            NotFoundError: There is no such model.
            MissingDataError: The estimator is undefined on these neighbours.

        Examples:
            >>> found = Client().dimension("bank")
            >>> found.estimator, found.k, found.dimension > 1
            ('mle', 100, True)
        """
        if is_several(k) or is_several(estimator):
            raise InvalidArgumentError(
                "`k` and `estimator` must be one value each. For several, call dimension_batch."
            )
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
        """Estimate the local intrinsic dimension around many words, in one or several ways.

        Lists of sizes or estimators, over 2,000 neighbours, and scikit-dimension's estimators are
        measured by a job.

        Args:
            words: Any number of words or phrases.
            k: The number of neighbours, or a list of such numbers, each from 3 to 10,000 and fewer
                than the model has words. The default is 100, or fewer in a smaller model.
            estimator: One or several of the names that `dimension` takes; "mle" by default.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            For each word in order, a `Dimension` or a `Failure` for each estimator and size, with
                the sizes ascending. A word that the model lacks gets one `Failure` in all.

        Raises:
            InvalidArgumentError: A size is out of range, an estimator is unknown, or the results
                would be too many.
            NotFoundError: There is no such model.
        """
        values = one_or_several("k", k) | one_or_several("estimator", estimator)
        return self._batch(pb.EstimateDimensionRequest, words, model=model, exact=exact, **values)

    def dimension_points(
        self,
        points: Points,
        k: Sizes = None,
        *,
        estimator: Estimators = ESTIMATORS[0],
        **options: Unpack[PointOptions],
    ) -> Results[Dimension | Failure]:
        """Estimate the local intrinsic dimension around every point of a cloud.

        Args:
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. For "mle" and "twonn", it may be a
                distance matrix.
            k: The number of neighbours, or a list of such numbers, each from 3 to 10,000 and fewer
                than there are points. The default is 100, or fewer in a smaller cloud.
            estimator: One or several of the names that `dimension` takes; "mle" by default.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            For each point in order, a `Dimension` or a `Failure` for each estimator and size, with
                the sizes ascending.

        Raises:
            BadFileError: The points cannot be read as a cloud.
            InvalidArgumentError: A size is out of range, an estimator is unknown, or the results
                would be too many.
        """
        found = self._run_on_points(
            pb.SurveyDimensionRequest, points, options, **_as_lists(k, estimator)
        )
        return Results(found.dimensions)

    def global_dimension(
        self,
        words: Iterable[str] = (),
        k: Sizes = None,
        *,
        estimator: Estimators = ESTIMATORS[0],
        model: str = MODEL,
    ) -> Results[GlobalDimension]:
        """Estimate one intrinsic dimension for some words together, or for a whole model.

        Args:
            words: Up to 1,000 words. By default a fixed sample of up to 10,000 of the model's words
                is taken.
            k: The number of neighbours, or a list of such numbers, each from 3 to 1,000; 100 by
                default. Only "mle", "tle", "ess", "mada" and "mom" use it.
            estimator: One or several of the names that `dimension` takes; "mle" by default.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            An estimate for each estimator, and for each size if the estimator uses one.

        Raises:
            UnknownWordError: The model lacks one of the words.
            InvalidArgumentError: A size is out of range, or an estimator is unknown.
            NotFoundError: There is no such model.
            MissingDataError: There are too few distinct vectors.
        """
        subject = to_message(Subject, words=as_list(words), model=model)
        request = pb.EstimateGlobalDimensionRequest
        found = self._run(request, subject=subject, **_as_lists(k, estimator))
        return Results(found.global_dimensions)

    def global_dimension_points(
        self,
        points: Points,
        k: Sizes = None,
        *,
        estimator: Estimators = ESTIMATORS[0],
        **options: Unpack[PointOptions],
    ) -> Results[GlobalDimension]:
        """Estimate one intrinsic dimension for a whole cloud.

        Copies of a point, exact or but for rounding, are dropped, and
        a fixed sample of up to 10,000 points is taken.

        Args:
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. For "mle" and "twonn", it may be a
                distance matrix.
            k: The number of neighbours, or a list of such numbers, each from 3 to 1,000; 100 by
                default. Only "mle", "tle", "ess", "mada" and "mom" use it.
            estimator: One or several of the names that `dimension` takes; "mle" by default.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            An estimate for each estimator, and for each size if the estimator uses one.

        Raises:
            BadFileError: The points cannot be read as a cloud.
            InvalidArgumentError: A size is out of range, or an estimator is unknown.
            MissingDataError: There are too few distinct points.
        """
        request = pb.EstimateGlobalDimensionRequest
        found = self._run_on_points(request, points, options, **_as_lists(k, estimator))
        return Results(found.global_dimensions)


def _as_lists(k: Sizes, estimator: Estimators) -> dict[str, list[object]]:
    """Turn one or several sizes and estimators into the two lists that a job's request takes."""
    return {"k": as_list(k), "estimators": as_list(estimator)}

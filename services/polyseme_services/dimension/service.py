"""Handlers of DimensionService."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from polyseme.errors import MissingDataError, PolysemeError, check_choice, check_range, error_from
from polyseme.settings import DIMENSION_SIZE, ESTIMATORS, MAX_BATCH
from polyseme.v1 import dimension_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.dimension import library
from polyseme_services.dimension.estimators import LOCAL_ESTIMATORS
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.geometry.points.cloud import DistanceMatrix, needs_coordinates
from polyseme_services.geometry.sizes import checked_sizes
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey, bytes_for_pairs
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import (
    MAX_CALL_NEIGHBOURS,
    Fields,
    check_call_size,
    for_each_word,
    open_model,
    requested_size,
)
from polyseme_services.handlers.surveys import Answers, check_results, start_survey, survey_results
from polyseme_services.runtime.arrays import Ints

_FEWEST_NEIGHBOURS = 3
"""The fewest neighbours over which a dimension is estimated."""
_MOST_GLOBAL_NEIGHBOURS = 1_000


class DimensionService(Service):
    """Estimates intrinsic dimension, around each word or point and for a whole set of them."""

    def estimate_dimension(
        self, request: pb.EstimateDimensionRequest
    ) -> pb.EstimateDimensionResponse:
        """Estimate the local dimension at each word, over its `k` nearest neighbours.

        A word fails alone. Several sizes or estimators need a job, so the response then holds the
        request for that job, and no results. A very large size or a slow estimator is answered
        likewise if the request has `allow_job`, and is otherwise refused.
        """
        estimator = request.estimator or ESTIMATORS[0]
        is_costly = request.k > MAX_CALL_NEIGHBOURS or estimator not in LOCAL_ESTIMATORS
        if request.k_values or request.estimator_values or (request.allow_job and is_costly):
            job_request = pb.SurveyDimensionRequest(
                subject={"words": request.words, "model": request.model, "exact": request.exact},
                estimators=request.estimator_values or [estimator],
                k=request.k_values or ([request.k] if request.HasField("k") else []),
            )
            return pb.EstimateDimensionResponse(job_request=job_request)
        check_choice("estimator", estimator, tuple(LOCAL_ESTIMATORS))
        model = open_model(self.models, request.model)
        space = WordSpace(model.folder, model.name, request.exact)
        usual = max(min(DIMENSION_SIZE, space.fewest_neighbours), _FEWEST_NEIGHBOURS)
        k = requested_size(request, "k", model, usual, _FEWEST_NEIGHBOURS)
        check_call_size("k", k, "SurveyDimension")

        def describe(near: Neighbourhood) -> Fields:
            """Return the fields of one word's `Dimension`, or raise if there is no estimate."""
            if isinstance(found := _local_fields(near, estimator, k), PolysemeError):
                raise found
            return {**found, "search": space.search}

        find = partial(space.neighbourhoods, size=k)
        found = for_each_word(model, request.words, find, describe)
        return pb.EstimateDimensionResponse(results=found)

    def survey_dimension(self, request: pb.SurveyDimensionRequest) -> Job:
        """Start a job that estimates the dimension at each word or point, by estimator and size."""
        names = _checked_estimators(request.estimators)

        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            """Check the sizes and limits, and return the `Geometry` fields with every estimate."""
            _check_usable(names, survey.space)
            sizes = survey.neighbour_counts("k", request.k, DIMENSION_SIZE, _FEWEST_NEIGHBOURS)
            check_results(survey, len(names) * len(sizes))
            cost: float = bytes_for_pairs(sizes[-1])
            for name in set(names) - LOCAL_ESTIMATORS.keys():
                check_range("k", sizes[-1], 0, library.most_points(name), f"for {name}")
                cost = math.inf  # Some take seconds for each point.
            answers = survey.map_rows(partial(_survey_block, names, sizes), "measuring", cost)
            return {"dimensions": survey_results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)

    def estimate_global_dimension(self, request: pb.EstimateGlobalDimensionRequest) -> Job:
        """Start a job that estimates one dimension for a set of words or points, by each estimator.

        With neither words nor points, the set is a fixed sample of the whole model. One unknown
        word fails the job.
        """
        names = _checked_estimators(request.estimators)
        check_range("The number of sizes in `k`", len(request.k), 0, MAX_BATCH)

        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            """Sample the distinct points, and return the `Geometry` fields with the estimates."""
            if unknown := [head["error"] for head in heads if "error" in head]:
                raise error_from(unknown[0].reason, unknown[0].message)
            space = survey.space
            _check_usable(names, space)
            rows = (
                np.unique(survey.rows) if heads else library.sample_for("", np.arange(len(space)))
            )
            distinct = space.distinct_rows(rows)
            plan = [
                (name, k)
                for name in names
                for k in _sizes(name, min(len(distinct), library.most_points(name)), request.k)
            ]
            work = partial(_global_fields, plan, space, library.sample_for("", distinct))
            found, merged = survey.in_own_process(work, "estimating"), len(rows) - len(distinct)
            return {"global_dimensions": [fields | {"merged": merged} for fields in found]}

        return start_survey(self, request.subject, measure)


def _checked_estimators(asked: Sequence[str]) -> list[str]:
    """Check the estimators' names in `asked`, and return them once each, or else the default."""
    for name in asked:
        check_choice("estimator", name, ESTIMATORS)
    return list(dict.fromkeys(asked)) or [ESTIMATORS[0]]


def _check_usable(names: list[str], space: Space) -> None:
    """Refuse the estimators that need coordinates, if the space has only distances."""
    for name in names:
        if isinstance(space, DistanceMatrix) and name not in library.TAKE_DISTANCES:
            others = " or ".join(library.TAKE_DISTANCES)
            raise needs_coordinates(f"The estimator {name}", f"Choose {others} as `estimator`")


def _local_fields(near: Neighbourhood, name: str, k: int) -> Fields | PolysemeError:
    """Estimate the dimension over the nearest `k` of a neighbourhood with the estimator `name`.

    The result is the fields of a `Dimension` message, or an error if there are too few neighbours
    or the estimate is undefined.
    """
    if error := near.shortage_error(k):
        return error
    estimator = LOCAL_ESTIMATORS.get(name) or partial(library.local_estimate, name)
    if (dimension := estimator(near.nearest(k))) is None:
        return MissingDataError(
            f"{name} is undefined on these {k} neighbours, as it is on too few, or on "
            "ones that are all equally far apart. Try a larger `k`, or another `estimator`."
        )
    return {"estimator": name, "k": k, "dimension": dimension, "merged": near.nearest(k).merged}


def _survey_block(names: list[str], ks: list[int], space: Space, rows: Ints) -> Iterator[Answers]:
    """Yield, for each point in `rows`, a list of its local dimensions by estimator and size.

    `names` are the estimators, and `ks` the ascending numbers of neighbours. Each item is the
    fields of a `Dimension` message, or an error.
    """
    for near in space.neighbourhoods(rows, ks[-1]):
        yield [_local_fields(near, name, k) for name in names for k in ks]


def _sizes(name: str, points: int, asked: Sequence[int]) -> Sequence[int | None]:
    """Check and return the numbers of neighbours for a global estimate of so many `points`.

    The result is `[None]` if the estimator `name` takes no such number.
    """
    if name not in library.TAKE_NEIGHBOURS:
        return [None]
    most = min(points - 1, _MOST_GLOBAL_NEIGHBOURS)
    why = f"there are {points} distinct points"
    return checked_sizes("k", asked, DIMENSION_SIZE, _FEWEST_NEIGHBOURS, most, why)


def _global_fields(plan: list[tuple[str, int | None]], space: Space, rows: Ints) -> list[Fields]:
    """Estimate the dimension of the distinct points in `rows`, as `GlobalDimension` messages.

    `plan` lists each estimator, with its number of neighbours if it takes one.
    """
    if isinstance(space, DistanceMatrix):
        values, estimate = space.distances(rows), library.global_estimate_by_distances
    else:  # Sorted, so that the order of the rows changes no estimate.
        values = np.unique(space.points(rows).astype(np.float64), axis=0)
        estimate = library.global_estimate
    return [
        {"estimator": name, "k": k, "points": len(sample), "dimension": estimate(name, sample, k)}
        for name, k in plan
        for sample in [library.sample_for(name, values)]
    ]

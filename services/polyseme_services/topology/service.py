"""Handlers of TopologyService."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from polyseme import settings
from polyseme.errors import InvalidArgumentError, PolysemeError, check_range
from polyseme.v1 import topology_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.geometry.points.cloud import DistanceMatrix, needs_coordinates
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey, bytes_for_pairs
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.requests import (
    MAX_CALL_NEIGHBOURS,
    Fields,
    check_call_size,
    field_or_default,
    for_each_word,
    open_model,
    requested_size,
)
from polyseme_services.handlers.surveys import Answers, check_results, start_survey, survey_results
from polyseme_services.runtime.arrays import Ints
from polyseme_services.topology.detection import detect_anomalies
from polyseme_services.topology.diagrams.limits import MAX_DEGREE, check_deaths
from polyseme_services.topology.diagrams.service import DiagramHandlers
from polyseme_services.topology.gad import GadResult, RadiusAnnulus, RankAnnulus
from polyseme_services.topology.persistence import check_gudhi
from polyseme_services.topology.tps import STATISTICS, death_statistics, degree_zero_deaths


class TopologyService(DiagramHandlers):
    """Measures topological polysemy, detects geometric anomalies, and works on diagrams."""

    def measure_tps(self, request: pb.MeasureTpsRequest) -> pb.MeasureTpsResponse:
        """Measure each word's topological polysemy over its `n` nearest neighbours.

        A word fails alone. Several sizes need a job, as does a very large one. The response then
        holds the request for that job, and no results. A large size is refused unless the request
        has `allow_job`.
        """
        if request.n_values or (request.allow_job and request.n > MAX_CALL_NEIGHBOURS):
            job_request = pb.SurveyTpsRequest(
                subject={"words": request.words, "model": request.model, "exact": request.exact},
                n=request.n_values or [request.n],
                diagram=request.diagram,
            )
            return pb.MeasureTpsResponse(job_request=job_request)
        model = open_model(self.models, request.model)
        space = WordSpace(model.folder, model.name, request.exact)
        usual = max(min(settings.TPS_SIZE, space.fewest_neighbours), 2)
        n = requested_size(request, "n", model, usual, least=2)
        check_call_size("n", n, "SurveyTps")
        check_deaths(len(request.words) * n * request.diagram)

        def describe(near: Neighbourhood) -> Fields:
            """Return the fields of one word's `Tps`, or raise if it has too few neighbours."""
            if error := near.shortage_error(n):
                raise error
            return {**_tps_fields(near, [n], request.diagram)[0], "search": space.search}

        find = partial(space.neighbourhoods, size=n)
        return pb.MeasureTpsResponse(results=for_each_word(model, request.words, find, describe))

    def survey_tps(self, request: pb.SurveyTpsRequest) -> Job:
        """Start a job that measures TPS for each word or point, at each requested size."""

        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            """Check the sizes and the limits, and return the `Geometry` fields with every TPS."""
            if isinstance(survey.space, DistanceMatrix):
                raise needs_coordinates("TPS")
            sizes = survey.neighbour_counts("n", request.n, settings.TPS_SIZE, least=2)
            check_results(survey, len(sizes))
            check_deaths(len(survey.rows) * sum(sizes) * request.diagram)
            work = partial(_survey_tps, sizes, request.diagram)
            answers = survey.map_rows(work, "measuring", bytes_for_pairs(sizes[-1]))
            return {"tps": survey_results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)

    def detect_anomalies(self, request: pb.DetectAnomaliesRequest) -> Job:
        """Start a job that classifies each word or point as boundary, manifold or singular.

        This is Geometric Anomaly Detection. The annulus is given by two radii or by two ranks of
        neighbours.
        """
        dimension = field_or_default(request, "manifold_dimension", settings.MANIFOLD_DIMENSION)
        check_range("manifold_dimension", dimension, 0, MAX_DEGREE, "0 is the local estimate")
        if dimension != 2:
            check_gudhi("A `manifold_dimension` other than 2")
        radii = _radius_annulus(request)

        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            """Classify the survey's rows, and return the `Geometry` fields with the results."""
            in_cloud = bool(request.subject.points) and not request.subject.point_options.unit
            annulus = radii or _rank_annulus(survey, request.neighbours, in_cloud)
            answers = [[_gad_fields(*one)] for one in detect_anomalies(survey, annulus, dimension)]
            return {"gad": survey_results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)


def _tps_fields(near: Neighbourhood, sizes: list[int], diagram: bool) -> list[Fields]:
    """Return the fields of a `Tps` message for each of the ascending `sizes` of a neighbourhood.

    With `diagram`, each also lists its degree-0 deaths in ascending order.
    """
    deaths = degree_zero_deaths(near.gram, np.array(sizes))
    statistics = death_statistics(deaths, np.array(sizes))
    return [
        {
            "n": n,
            "merged": near.nearest(n).merged,
            **dict(zip(STATISTICS, values.tolist(), strict=True)),
            "deaths": np.sort(row[: n - 1]).tolist() if diagram else [],
        }
        for n, row, values in zip(sizes, deaths, statistics, strict=True)
    ]


def _survey_tps(sizes: list[int], diagram: bool, space: Space, rows: Ints) -> Iterator[Answers]:
    """Yield, for each point in `rows`, a list with the `Tps` fields of each of the `sizes`.

    A size for which the point has too few neighbours gets an error instead. With `diagram`, the
    fields include the deaths.
    """
    for near in space.neighbourhoods(rows, sizes[-1]):
        fitting = [n for n in sizes if n <= len(near)]
        found = _tps_fields(near, fitting, diagram) if fitting else []
        yield [*found, *filter(None, map(near.shortage_error, sizes))]


def _gad_fields(result: GadResult | PolysemeError, dimension: int) -> Fields | PolysemeError:
    """Return the fields of a `Gad` message for a result and its assumed manifold `dimension`.

    An error is passed through unchanged.
    """
    if isinstance(result, PolysemeError):
        return result
    return {**asdict(result), "manifold_dimension": dimension}


def _radius_annulus(request: pb.DetectAnomaliesRequest) -> RadiusAnnulus | None:
    """Check a request's radii and return their annulus, or None if it gives neither."""
    inner, outer = (field_or_default(request, name, None) for name in ("inner", "outer"))
    if inner is None and outer is None:
        return None
    if request.neighbours or inner is None or outer is None:
        raise InvalidArgumentError("Give both radii, `inner` and `outer`, or else `neighbours`.")
    if not 0 <= inner < outer < math.inf:
        raise InvalidArgumentError(
            f"`inner` must be 0 or more, and less than `outer`; got {inner} and {outer}."
        )
    if not request.subject.points and outer > 2:
        raise InvalidArgumentError(
            f"Words are at most 2 apart, and `outer` is {outer}. "
            "For an annulus between two ranks, give `neighbours`, such as 25 and 500."
        )
    return RadiusAnnulus(inner, outer)


def _rank_annulus(survey: Survey, asked: Sequence[int], in_cloud: bool) -> RankAnnulus:
    """Check the two ranks of neighbours in `asked`, and return the annulus between them.

    Without any, the default for words or, if `in_cloud`, for points is used. It is scaled down to
    reach at most a fifth of the space.
    """
    if asked and not (len(asked) == 2 and 1 <= asked[0] < asked[1]):
        raise InvalidArgumentError(
            "`neighbours` must be two ranks, the lower first, such as 25 and 500; "
            f"got {list(asked[:3])}."
        )
    first, usual = settings.GAD_NEIGHBOURS_IN_CLOUD if in_cloud else settings.GAD_NEIGHBOURS
    # An annulus around most of a cloud shows nothing.
    local = min(usual, (survey.space.fewest_neighbours + 1) // 5)
    [last] = survey.neighbour_counts("neighbours", asked[1:], local, least=2)
    return RankAnnulus(asked[0] if asked else max(first * last // usual, 1), last)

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
from polyseme_services.geometry.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey, bytes_for_pairs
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
    def measure_tps(self, request: pb.MeasureTpsRequest) -> pb.MeasureTpsResponse:
        if request.n_values or (request.allow_job and request.n > MAX_CALL_NEIGHBOURS):
            job_request = pb.SurveyTpsRequest(
                subject={"words": request.words, "model": request.model, "exact": request.exact},
                n=request.n_values or [request.n],
                diagram=request.diagram,
            )
            return pb.MeasureTpsResponse(job_request=job_request)
        model = open_model(self.models, request.model)
        n = requested_size(request, "n", model, settings.TPS_SIZE, least=2)
        check_call_size("n", n, "SurveyTps")
        check_deaths(len(request.words) * n * request.diagram)
        search = model.search(request.exact)

        def describe(near: Neighbourhood) -> Fields:
            if error := near.shortage_error(n):
                raise error
            return {**_tps(near, [n], request.diagram)[0], "search": search.name}

        found = for_each_word(
            model,
            request.words,
            lambda rows: neighbourhoods(model.vectors, search, rows, n),
            describe,
        )
        return pb.MeasureTpsResponse(results=found)

    def survey_tps(self, request: pb.SurveyTpsRequest) -> Job:
        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            sizes = survey.neighbour_counts("n", request.n, settings.TPS_SIZE, least=2)
            check_results(survey, len(sizes))
            check_deaths(len(survey.rows) * sum(sizes) * request.diagram)
            answers = survey.map_rows(
                partial(_survey_tps, sizes, request.diagram),
                "measuring",
                bytes_for_pairs(sizes[-1]),
            )
            return {"tps": survey_results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)

    def detect_anomalies(self, request: pb.DetectAnomaliesRequest) -> Job:
        given = field_or_default(request, "manifold_dimension", settings.MANIFOLD_DIMENSION)
        check_range("manifold_dimension", given, 0, MAX_DEGREE, "0 is the local estimate")
        if given != 2:
            check_gudhi("A manifold_dimension other than 2")
        radii = _radii(request)

        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            annulus = radii or _ranks(survey, request.neighbours, bool(request.subject.points))
            answers = [[_gad(*found)] for found in detect_anomalies(survey, annulus, given)]
            return {"gad": survey_results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)


def _tps(near: Neighbourhood, sizes: list[int], diagram: bool) -> list[Fields]:
    deaths = degree_zero_deaths(near.gram, np.array(sizes))
    return [
        {
            "n": n,
            **dict(zip(STATISTICS, values.tolist(), strict=True)),
            "deaths": np.sort(row[: n - 1]).tolist() if diagram else [],
        }
        for n, row, values in zip(
            sizes, deaths, death_statistics(deaths, np.array(sizes)), strict=True
        )
    ]


def _survey_tps(sizes: list[int], diagram: bool, space: Space, rows: Ints) -> Iterator[Answers]:
    for near in space.neighbourhoods(rows, sizes[-1]):
        fitting = [n for n in sizes if n <= len(near)]
        found = _tps(near, fitting, diagram) if fitting else []
        yield [*found, *filter(None, map(near.shortage_error, sizes))]


def _gad(verdict: GadResult | PolysemeError, dimension: int) -> Fields | PolysemeError:
    if isinstance(verdict, PolysemeError):
        return verdict
    return {**asdict(verdict), "manifold_dimension": dimension}


def _radii(request: pb.DetectAnomaliesRequest) -> RadiusAnnulus | None:
    if not (request.HasField("inner") or request.HasField("outer")):
        return None
    if request.neighbours or not (request.HasField("inner") and request.HasField("outer")):
        raise InvalidArgumentError("Give both radii, inner and outer, or else neighbours.")
    if not 0 <= request.inner < request.outer < math.inf:
        raise InvalidArgumentError(
            f"inner must be 0 or more, and less than outer; got {request.inner} and "
            f"{request.outer}."
        )
    if not request.subject.points and request.outer > 2:
        raise InvalidArgumentError(
            f"Words are at most 2 apart, and outer is {request.outer}. "
            "For an annulus between two ranks, give neighbours (--neighbours 25 500)."
        )
    return RadiusAnnulus(request.inner, request.outer)


def _ranks(survey: Survey, asked: Sequence[int], in_cloud: bool) -> RankAnnulus:
    if asked and not (len(asked) == 2 and 1 <= asked[0] < asked[1]):
        raise InvalidArgumentError(
            "neighbours must be two ranks, the lower first, such as 25 and 500; "
            f"got {list(asked[:3])}."
        )
    first, usual = settings.GAD_NEIGHBOURS_IN_CLOUD if in_cloud else settings.GAD_NEIGHBOURS
    local = min(usual, len(survey.space) // 5)  # An annulus around most of a cloud shows nothing.
    [last] = survey.neighbour_counts("neighbours", asked[1:], local, least=2)
    return RankAnnulus(asked[0] if asked else max(first * last // usual, 1), last)

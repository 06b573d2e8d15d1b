"""Handlers of TopologyService."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from polyseme import settings
from polyseme.errors import InvalidArgumentError, PolysemeError, check_range
from polyseme.v1 import topology_pb2 as pb
from polyseme.v1.geometry_pb2 import Diagram, Geometry
from polyseme.v1.store_pb2 import Job
from polyseme_services.index.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.index.requests import (
    Fields,
    check_call_size,
    for_each_word,
    open_model,
    size_asked,
)
from polyseme_services.index.spaces.service import Answers, check_results, results, start_survey
from polyseme_services.index.spaces.space import Space
from polyseme_services.index.spaces.survey import Survey, apart, bytes_for_pairs
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.base import Service
from polyseme_services.runtime.compute import task_memory
from polyseme_services.runtime.work import Progress
from polyseme_services.topology import persistence
from polyseme_services.topology.detection import detect_anomalies
from polyseme_services.topology.gad import ByNeighbours, ByRadii, Verdict
from polyseme_services.topology.tps import STATISTICS, death_statistics, degree_zero_deaths

_MOST_PIXELS = _MOST_DEATHS = 2_000_000
_MOST_COMPARED_BARS = 6_000


class TopologyService(Service):
    def measure_tps(self, request: pb.MeasureTpsRequest) -> pb.MeasureTpsResponse:
        model = open_model(self.models, request.model)
        n = size_asked(request, "n", model, settings.TPS_SIZE, least=2)
        check_call_size("n", n, "SurveyTps")
        _check_deaths(len(request.words) * n * request.diagram)
        search = model.search(request.exact)

        def describe(near: Neighbourhood) -> Fields:
            if lack := near.lack(n):
                raise lack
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
            sizes = survey.sizes("n", request.n, settings.TPS_SIZE, least=2)
            check_results(survey, len(sizes))
            _check_deaths(len(survey.rows) * sum(sizes) * request.diagram)
            answers = survey.each(
                partial(_survey_tps, sizes, request.diagram),
                "measuring",
                bytes_for_pairs(sizes[-1]),
            )
            return {"tps": results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)

    def detect_anomalies(self, request: pb.DetectAnomaliesRequest) -> Job:
        given = _optional(request, "manifold_dimension", settings.MANIFOLD_DIMENSION)
        check_range("manifold_dimension", given, 0, settings.MAX_DEGREE, "0 is the local estimate")
        radii = _radii(request)

        def measure(survey: Survey, heads: list[Fields]) -> Fields:
            annulus = radii or _ranks(survey, request.neighbours, bool(request.subject.points))
            answers = [[_gad(*found)] for found in detect_anomalies(survey, annulus, int(given))]
            return {"gad": results(survey, heads, answers)}

        return start_survey(self, request.subject, measure)

    def compute_diagrams(self, request: pb.ComputeDiagramsRequest) -> Job:
        degree = int(_optional(request, "degree", settings.DEGREE))
        check_range("degree", degree, 0, settings.MAX_DEGREE)
        if request.subject.points and request.HasField("n"):
            raise InvalidArgumentError("n is for words. A cloud's diagram is of all its points.")

        def of_words(survey: Survey, heads: list[Fields]) -> Fields:
            asked = [request.n] if request.HasField("n") else []
            [n] = survey.sizes("n", asked, settings.TPS_SIZE, least=2)
            _check_deaths(len(survey.rows) * n)
            persistence.check_memory(n, degree, task_memory(self.compute), "Lower n or the degree.")
            work = partial(_word_diagrams, n, degree)
            answers = survey.each(work, "measuring", persistence.bytes_needed(n, degree))
            return {"diagrams": results(survey, heads, answers)}

        def of_cloud(survey: Survey, _: list[Fields]) -> Fields:
            points, remedy = survey.distinct_points(), "Take a sample, or lower the degree."
            persistence.check_memory(len(points), degree, task_memory(self.compute), remedy)
            return {"diagrams": [survey.apart(partial(_diagram, points, degree), "measuring")]}

        return start_survey(self, request.subject, of_cloud if request.subject.points else of_words)

    def compare_diagrams(self, request: pb.CompareDiagramsRequest) -> Job:
        diagrams, order = _arrays(request.diagrams), _optional(request, "order", 1)
        check_range("order", order, 1, 10)
        check_range("The number of diagrams", len(diagrams), 2, math.isqrt(settings.MAX_RESULTS))

        check_range("A diagram's number of bars", max(map(len, diagrams)), 0, _MOST_COMPARED_BARS)

        def distances() -> list[Fields]:
            return [
                {
                    "first": i,
                    "second": j,
                    "wasserstein": persistence.wasserstein(first, second, order),
                    "bottleneck": persistence.bottleneck(first, second),
                }
                for (i, first), (j, second) in combinations(enumerate(diagrams), 2)
            ]

        def compare(_: Path, progress: Progress) -> Job:
            found = apart(distances, self.compute, "comparing", progress)
            return Job(geometry=Geometry(distances=found))

        return self.jobs.start(compare)

    def image_diagrams(self, request: pb.ImageDiagramsRequest) -> Job:
        diagrams = _arrays(request.diagrams)
        resolution = int(_optional(request, "resolution", settings.IMAGE_RESOLUTION))
        check_range("resolution", resolution, 2, 200)
        check_range("The number of pixels", len(diagrams) * resolution**2, 0, _MOST_PIXELS)
        latest = max((bars.max(initial=0) for bars in diagrams), default=0)
        extent = _optional(request, "extent", latest or 1)
        bandwidth = _optional(request, "bandwidth", extent / (resolution - 1))
        check_range("extent", extent, 1e-30, 1e40)
        check_range("bandwidth", bandwidth, 1e-40, 1e40)

        def draw(_: Path, progress: Progress) -> Job:
            grid = {"resolution": resolution, "extent": extent, "bandwidth": bandwidth}
            work = partial(persistence.persistence_images, diagrams, resolution, extent, bandwidth)
            images = apart(work, self.compute, "drawing", progress)
            return Job(geometry=Geometry(images=[{**grid, "pixels": row} for row in images]))

        return self.jobs.start(draw)


def _optional(request: Any, field: str, default: float) -> float:
    return getattr(request, field) if request.HasField(field) else default


def _check_deaths(count: int) -> None:
    check_range("The number of points in all the diagrams", count, 0, _MOST_DEATHS)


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
        yield [*found, *filter(None, map(near.lack, sizes))]


def _gad(verdict: Verdict | PolysemeError, dimension: int) -> Fields | PolysemeError:
    if isinstance(verdict, PolysemeError):
        return verdict
    return {**asdict(verdict), "manifold_dimension": dimension}


def _radii(request: pb.DetectAnomaliesRequest) -> ByRadii | None:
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
    return ByRadii(request.inner, request.outer)


def _ranks(survey: Survey, asked: Sequence[int], in_cloud: bool) -> ByNeighbours:
    if asked and not (len(asked) == 2 and 1 <= asked[0] < asked[1]):
        raise InvalidArgumentError(
            "neighbours must be two ranks, the lower first, such as 25 and 500; "
            f"got {list(asked[:3])}."
        )
    first, usual = settings.GAD_NEIGHBOURS_IN_CLOUD if in_cloud else settings.GAD_NEIGHBOURS
    local = min(usual, len(survey.space) // 5)  # An annulus around most of a cloud shows nothing.
    [last] = survey.sizes("neighbours", asked[1:], local, least=2)
    return ByNeighbours(asked[0] if asked else max(first * last // usual, 1), last)


def _word_diagrams(n: int, degree: int, space: Space, rows: Ints) -> Iterator[Answers]:
    for near in space.neighbourhoods(rows, n):
        yield [near.lack(n) or _diagram(near.offsets / near.radii[:, None], degree)]


def _diagram(points: Floats, degree: int) -> Fields:
    bars = persistence.diagram(cdist(points, points), degree)
    return {
        "degree": degree,
        "points": len(points),
        "bars": [{"birth": birth, "death": death} for birth, death in bars.tolist()],
    }


def _arrays(diagrams: Sequence[Diagram]) -> list[Floats]:
    arrays = [np.reshape([(b.birth, b.death) for b in one.bars], (-1, 2)) for one in diagrams]
    for place, (births, deaths) in enumerate(bars.T for bars in arrays):
        if not ((births >= 0) & (births <= deaths) & (deaths < 1e40)).all():
            raise InvalidArgumentError(
                f"In diagram {place}, each bar must have 0 ≤ birth ≤ death, and be finite."
            )
    return [bars[bars[:, 0] < bars[:, 1]] for bars in arrays]

"""Handlers of TopologyService that compute, compare and draw diagrams."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from polyseme import settings
from polyseme.errors import InvalidArgumentError, check_range
from polyseme.v1 import topology_pb2 as pb
from polyseme.v1.geometry_pb2 import Diagram, Geometry
from polyseme.v1.job_pb2 import Job
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import Fields, field_or_default
from polyseme_services.handlers.surveys import MAX_RESULTS, Answers, start_survey, survey_results
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import run_in_subprocess, task_memory
from polyseme_services.runtime.work import Progress
from polyseme_services.topology import persistence
from polyseme_services.topology.diagrams.limits import MAX_DEGREE, check_deaths

_MOST_PIXELS = 2_000_000
"""The most pixels in all the images of one request."""
_MOST_COMPARED_BARS = 6_000
"""The most bars in a diagram that is compared, since matching takes a square matrix of them."""


class DiagramHandlers(Service):
    """The part of TopologyService that works on whole persistence diagrams."""

    def compute_diagrams(self, request: pb.ComputeDiagramsRequest) -> Job:
        """Start a job that computes Vietoris–Rips diagrams in the request's degree.

        Each word gets the diagram of the directions to its `n` nearest neighbours. A cloud gets one
        diagram, of all its distinct points.
        """
        degree = field_or_default(request, "degree", settings.DEGREE)
        check_range("degree", degree, 0, MAX_DEGREE)
        if degree != 1:
            persistence.check_gudhi("A `degree` other than 1")
        if request.subject.points and request.HasField("n"):
            raise InvalidArgumentError("Drop `n`, since a cloud's diagram is of all its points.")

        def of_words(survey: Survey, heads: list[Fields]) -> Fields:
            """Check the size and the memory, and then compute one diagram for each word."""
            asked = [request.n] if request.HasField("n") else []
            [n] = survey.neighbour_counts("n", asked, settings.TPS_SIZE, least=2)
            check_deaths(len(survey.rows) * n)
            persistence.check_memory(n, degree, task_memory(self.compute), "Lower `n` or `degree`.")
            work = partial(_word_diagrams, n, degree)
            answers = survey.map_rows(work, "measuring", persistence.bytes_needed(n, degree))
            return {"diagrams": survey_results(survey, heads, answers)}

        def of_cloud(survey: Survey, _: list[Fields]) -> Fields:
            """Check the memory, and then compute the diagram of the cloud's distinct points."""
            space, remedy = survey.space, "Take a sample, or lower `degree`."
            rows = space.distinct_rows(survey.rows)
            persistence.check_memory(len(rows), degree, task_memory(self.compute), remedy)
            merged = len(space) - len(rows)
            found = survey.in_own_process(
                lambda: _diagram_fields(space.distances(rows), degree, merged), "measuring"
            )
            return {"diagrams": [found]}

        return start_survey(self, request.subject, of_cloud if request.subject.points else of_words)

    def compare_diagrams(self, request: pb.CompareDiagramsRequest) -> Job:
        """Start a job that finds the Wasserstein and bottleneck distances of every two diagrams.

        Without GUDHI, the request is refused before the job starts.
        """
        persistence.check_gudhi("Comparing diagrams")
        diagrams, order = _checked_bars(request.diagrams), field_or_default(request, "order", 1)
        check_range("order", order, 1, 10)
        check_range("The number of diagrams", len(diagrams), 2, math.isqrt(MAX_RESULTS))

        check_range("A diagram's number of bars", max(map(len, diagrams)), 0, _MOST_COMPARED_BARS)

        def distances() -> list[Fields]:
            """Return the fields of a `DiagramDistance` for each pair of diagrams."""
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
            """Compute the distances in a process that can be cancelled, as the job's result."""
            found = run_in_subprocess(distances, self.compute, "comparing", progress)
            return Job(geometry=Geometry(distances=found))

        return self.jobs.start(compare)

    def image_diagrams(self, request: pb.ImageDiagramsRequest) -> Job:
        """Start a job that draws each diagram as a persistence image, all on one grid.

        By default the grid reaches the latest death, and the bandwidth is the step between two
        pixels. Without GUDHI, the request is refused before the job starts.
        """
        persistence.check_gudhi("A persistence image")
        diagrams = _checked_bars(request.diagrams)
        resolution = field_or_default(request, "resolution", settings.IMAGE_RESOLUTION)
        check_range("resolution", resolution, 2, 200)
        check_range("The number of pixels", len(diagrams) * resolution**2, 0, _MOST_PIXELS)
        latest = max((bars.max(initial=0) for bars in diagrams), default=0)
        extent = field_or_default(request, "extent", latest or 1)
        bandwidth = field_or_default(request, "bandwidth", extent / (resolution - 1))
        check_range("extent", extent, 1e-30, 1e40)
        check_range("bandwidth", bandwidth, 1e-40, 1e40)

        def draw(_: Path, progress: Progress) -> Job:
            """Draw the images in a process that can be cancelled, as the job's result."""
            grid = {"resolution": resolution, "extent": extent, "bandwidth": bandwidth}
            work = partial(persistence.persistence_images, diagrams, resolution, extent, bandwidth)
            images = run_in_subprocess(work, self.compute, "drawing", progress)
            return Job(geometry=Geometry(images=[{**grid, "pixels": row} for row in images]))

        return self.jobs.start(draw)


def _word_diagrams(n: int, degree: int, space: Space, rows: Ints) -> Iterator[Answers]:
    """Yield, for each word in `rows`, the diagram of the directions to its `n` neighbours.

    Each is a list of one item: the fields of a `Diagram`, or an error if there are too few
    neighbours.
    """
    for near in space.neighbourhoods(rows, n):
        directions = near.offsets / near.radii[:, None]
        distances = cdist(directions, directions)
        yield [near.shortage_error(n) or _diagram_fields(distances, degree, near.merged)]


def _diagram_fields(distances: Floats, degree: int, merged: int) -> Fields:
    """Compute the Rips diagram of `distances` (n, n) in `degree`, as the fields of a `Diagram`.

    `merged` is the number of copies that were left out.
    """
    bars = persistence.diagram(distances, degree)
    return {
        "degree": degree,
        "points": len(distances),
        "merged": merged,
        "bars": [{"birth": birth, "death": death} for birth, death in bars.tolist()],
    }


def _checked_bars(diagrams: Sequence[Diagram]) -> list[Floats]:
    """Convert `Diagram` messages to arrays of births and deaths, each of shape (bars, 2).

    Bars of no length are dropped. A bar that is negative, reversed or not finite raises
    `InvalidArgumentError`.
    """
    arrays = [np.reshape([(b.birth, b.death) for b in one.bars], (-1, 2)) for one in diagrams]
    for place, (births, deaths) in enumerate(bars.T for bars in arrays):
        if not ((births >= 0) & (births <= deaths) & (deaths < 1e40)).all():
            raise InvalidArgumentError(
                f"In diagram {place} of `diagrams`, every bar must have 0 ≤ birth ≤ death < 1e40."
            )
    return [bars[bars[:, 0] < bars[:, 1]] for bars in arrays]

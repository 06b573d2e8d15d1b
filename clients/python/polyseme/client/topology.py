"""The calls about the topology of words and of point clouds."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Literal, TypedDict, Unpack

from polyseme.arguments import items_of
from polyseme.client.base.batches import only
from polyseme.client.base.surveys import Points, Sizes, Surveys, is_several, one_or_several, several
from polyseme.errors import InvalidArgumentError
from polyseme.results.base import Failure, Results
from polyseme.results.topology import Diagram, DiagramDistance, Gad, PersistenceImage, Tps
from polyseme.settings import MODEL
from polyseme.v1 import topology_pb2 as pb

Bars = Diagram | Iterable[tuple[float, float]]
"""A diagram, or pairs of a birth and a death."""


class Annulus(TypedDict, total=False):
    inner: float | None
    outer: float | None
    """Its two radii."""
    neighbours: tuple[int, int] | None
    """Or else the ranks of its first and last neighbour, such as (25, 500)."""
    manifold_dimension: int | Literal["local"] | None
    """2 by default. "local" takes each point's own, by MLE."""


class Topology(Surveys):
    def tps(
        self,
        word: str,
        n: int | None = None,
        *,
        diagram: bool = False,
        model: str = MODEL,
        exact: bool = False,
    ) -> Tps:
        """Topological polysemy over n neighbours (50 by default). `diagram` adds the deaths."""
        if is_several(n):
            raise InvalidArgumentError("For several sizes, call tps_batch.")
        return only(self.tps_batch([word], n, diagram=diagram, model=model, exact=exact))

    def tps_batch(
        self,
        words: Iterable[str],
        n: Sizes = None,
        *,
        diagram: bool = False,
        model: str = MODEL,
        exact: bool = False,
    ) -> Results[Tps | Failure]:
        """With several sizes, each word has a result for each."""
        values = one_or_several("n", n) | {"diagram": diagram, "model": model, "exact": exact}
        return self._batch(pb.MeasureTpsRequest, words, **values)

    def tps_points(
        self, points: Points, n: Sizes = None, *, diagram: bool = False
    ) -> Results[Tps | Failure]:
        return Results(
            self._of_points(pb.SurveyTpsRequest, points, n=several(n), diagram=diagram).tps
        )

    def gad(
        self, word: str, *, model: str = MODEL, exact: bool = False, **annulus: Unpack[Annulus]
    ) -> Gad:
        """Geometric Anomaly Detection: is the word a boundary, manifold or singular point?"""
        return only(self.gad_batch([word], model=model, exact=exact, **annulus))

    def gad_batch(
        self,
        words: Iterable[str],
        *,
        model: str = MODEL,
        exact: bool = False,
        **annulus: Unpack[Annulus],
    ) -> Results[Gad | Failure]:
        request = pb.DetectAnomaliesRequest
        return self._of_words(request, "gad", words, model, exact, **_fields(annulus))

    def gad_points(self, points: Points, **annulus: Unpack[Annulus]) -> Results[Gad | Failure]:
        return Results(self._of_points(pb.DetectAnomaliesRequest, points, **_fields(annulus)).gad)

    def diagram(
        self,
        word: str,
        n: int | None = None,
        *,
        degree: int | None = None,
        model: str = MODEL,
        exact: bool = False,
    ) -> Diagram:
        """The Rips diagram (degree 1 by default) of the directions to n neighbours (50)."""
        return only(self.diagram_batch([word], n, degree=degree, model=model, exact=exact))

    def diagram_batch(
        self,
        words: Iterable[str],
        n: int | None = None,
        *,
        degree: int | None = None,
        model: str = MODEL,
        exact: bool = False,
    ) -> Results[Diagram | Failure]:
        request = pb.ComputeDiagramsRequest
        return self._of_words(request, "diagrams", words, model, exact, n=n, degree=degree)

    def diagram_points(self, points: Points, *, degree: int | None = None) -> Diagram:
        """The Rips diagram of a whole cloud."""
        found = self._of_points(pb.ComputeDiagramsRequest, points, degree=degree)
        return only(list(found.diagrams))

    def compare_diagrams(
        self, diagrams: Iterable[Bars], *, order: float | None = None
    ) -> Results[DiagramDistance]:
        """The Wasserstein (of order 1 by default) and bottleneck distances between every two."""
        request, given = pb.CompareDiagramsRequest, _diagrams(diagrams)
        return Results(self._geometry(request, diagrams=given, order=order).distances)

    def persistence_images(
        self,
        diagrams: Iterable[Bars],
        resolution: int | None = None,
        *,
        extent: float | None = None,
        bandwidth: float | None = None,
    ) -> Results[PersistenceImage]:
        """One for each diagram, all on one grid (20 × 20 by default, up to the latest death)."""
        grid = {"resolution": resolution, "extent": extent, "bandwidth": bandwidth}
        given = _diagrams(diagrams)
        return Results(self._geometry(pb.ImageDiagramsRequest, diagrams=given, **grid).images)


def _fields(annulus: Annulus) -> dict[str, Any]:
    dimension = annulus.get("manifold_dimension")
    is_local = isinstance(dimension, str) and dimension == "local"
    return {**annulus, "manifold_dimension": 0 if is_local else dimension}


def _diagrams(diagrams: Iterable[Bars]) -> list[dict[str, Any]]:
    return list(map(_diagram, items_of("diagrams", diagrams)))


def _diagram(bars: Bars) -> dict[str, Any]:
    if isinstance(bars, Diagram):
        return {"bars": list(map(asdict, bars.bars))}
    try:
        return {"bars": [{"birth": birth, "death": death} for birth, death in bars]}
    except (TypeError, ValueError):
        raise InvalidArgumentError(
            "diagrams must each be a Diagram, or pairs of a birth and a death."
        ) from None

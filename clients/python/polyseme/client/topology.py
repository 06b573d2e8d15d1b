"""The calls about the topology of words' neighbourhoods, and of point clouds."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Literal, TypedDict, Unpack

from polyseme.arguments import Sizes, as_list, is_several, items_of, one_or_several, wrong_type
from polyseme.client.base.batches import only
from polyseme.client.base.points import PointOptions, Points
from polyseme.client.base.surveys import SurveyConnection
from polyseme.errors import InvalidArgumentError
from polyseme.results.base import Failure, Results
from polyseme.results.topology import Diagram, DiagramDistance, Gad, PersistenceImage, Tps
from polyseme.settings import MODEL
from polyseme.v1 import topology_pb2 as pb

Bars = Diagram | Iterable[tuple[float, float]]
"""A persistence diagram, or pairs of a birth and a death."""


class Annulus(TypedDict, total=False):
    """The keywords that set the annulus of Geometric Anomaly Detection.

    Attributes:
        inner: The annulus's inner radius, 0 or more. It is given together with `outer`.
        outer: Its outer radius, which is larger, and for words at most 2.
        neighbours: In place of the radii, the ranks of its first and last neighbour.
        manifold_dimension: The dimension that the data should have around a regular point, from 1
            to 300; 2 by default. "local" takes each point's own, by MLE.
    """

    inner: float | None
    outer: float | None
    neighbours: tuple[int, int] | None
    manifold_dimension: int | Literal["local"] | None


class AnnulusInCloud(Annulus, PointOptions, total=False):
    """The keywords of Geometric Anomaly Detection in a cloud of points."""


class TopologyCalls(SurveyConnection):
    """The methods of `Client` for topological polysemy, anomalies and persistence diagrams."""

    def tps(
        self,
        word: str,
        n: int | None = None,
        *,
        diagram: bool = False,
        model: str = MODEL,
        exact: bool = False,
    ) -> Tps:
        """Measure a word's topological polysemy, or TPS (Jakubowski et al. 2020).

        TPS is half the sum of the deaths in the degree-0 persistence diagram of the directions from
        the word to its neighbours.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            n: The number of neighbours, from 2 to 10,000 and fewer than the model has words. The
                default is 50, or fewer in a smaller model. Over 2,000 are measured by a job.
            diagram: Whether the result also holds the deaths. False by default.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            The word's TPS, and the statistics of its diagram.

        Raises:
            UnknownWordError: The model lacks the word.
            InvalidArgumentError: `n` is out of range, or is a list.
            NotFoundError: There is no such model.
            MissingDataError: The word has too few neighbours that are distinct from it.

        Examples:
            >>> found = Client().tps("bank", n=10, diagram=True)
            >>> len(found.deaths), round(sum(found.deaths) / found.tps, 3)
            (9, 2.0)
        """
        if is_several(n):
            raise InvalidArgumentError("`n` must be one number. For several, call tps_batch.")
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
        """Measure the topological polysemy (TPS) of many words, at one or several sizes.

        Args:
            words: Any number of words or phrases.
            n: The number of neighbours, or a list of such numbers, each from 2 to 10,000 and fewer
                than the model has words. The default is 50, or fewer in a smaller model. A list, or
                over 2,000, is measured by a job.
            diagram: Whether each result also holds its diagram's deaths. False by default.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            For each word in order, a `Tps` or a `Failure` for each size, smallest first. A word
                that the model lacks gets one `Failure` in all.

        Raises:
            InvalidArgumentError: A size is out of range, or the results would be too many.
            NotFoundError: There is no such model.
        """
        values = one_or_several("n", n) | {"diagram": diagram}
        return self._batch(pb.MeasureTpsRequest, words, model=model, exact=exact, **values)

    def tps_points(
        self,
        points: Points,
        n: Sizes = None,
        *,
        diagram: bool = False,
        **options: Unpack[PointOptions],
    ) -> Results[Tps | Failure]:
        """Measure the topological polysemy (TPS) of every point of a cloud.

        Args:
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points.
            n: The number of neighbours, or a list of such numbers, each from 2 to 10,000 and fewer
                than there are points. The default is 50, or fewer in a smaller cloud.
            diagram: Whether each result also holds its diagram's deaths. False by default.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            For each point in order, a `Tps` or a `Failure` for each size, smallest first.

        Raises:
            BadFileError: The points cannot be read as a cloud.
            InvalidArgumentError: A size is out of range, or the results would be too many.
        """
        values = {"n": as_list(n), "diagram": diagram}
        return Results(self._run_on_points(pb.SurveyTpsRequest, points, options, **values).tps)

    def gad(
        self, word: str, *, model: str = MODEL, exact: bool = False, **annulus: Unpack[Annulus]
    ) -> Gad:
        """Tell whether a word is a boundary, manifold or singular point among its neighbours.

        This is Geometric Anomaly Detection (Stolz et al. 2020), which counts the long bars in the
        persistence diagram of an annulus around the word. It runs as a job.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.
            **annulus: Either the radii `inner` and `outer`, with 0 ≤ inner < outer ≤ 2, or
                `neighbours`, the ranks of the first and last neighbour, which are (25, 500) by
                default. `manifold_dimension` is 2 by default, or "local" for the word's own
                estimate.

        Returns:
            The word's class, its two longest bars, and the annulus that was used.

        Raises:
            UnknownWordError: The model lacks the word.
            InvalidArgumentError: The annulus is out of range, or would not fit in memory.
            NotFoundError: There is no such model.
            MissingDataError: A manifold dimension other than 2 needs GUDHI, which is missing.
        """
        return only(self.gad_batch([word], model=model, exact=exact, **annulus))

    def gad_batch(
        self,
        words: Iterable[str],
        *,
        model: str = MODEL,
        exact: bool = False,
        **annulus: Unpack[Annulus],
    ) -> Results[Gad | Failure]:
        """Class many words as boundary, manifold or singular, by Geometric Anomaly Detection.

        Args:
            words: Any number of words or phrases.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.
            **annulus: Either the radii `inner` and `outer`, with 0 ≤ inner < outer ≤ 2, or
                `neighbours`, the ranks of the first and last neighbour, which are (25, 500) by
                default. `manifold_dimension` is 2 by default, or "local" for each word's own
                estimate.

        Returns:
            A `Gad` for each word, in order, or a `Failure` for one that cannot be measured.

        Raises:
            InvalidArgumentError: The annulus is out of range, or would not fit in memory.
            NotFoundError: There is no such model.
            MissingDataError: A manifold dimension other than 2 needs GUDHI, which is missing.
        """
        request = pb.DetectAnomaliesRequest
        return self._survey_words(request, "gad", words, model, exact, **_annulus_fields(annulus))

    def gad_points(
        self, points: Points, **annulus: Unpack[AnnulusInCloud]
    ) -> Results[Gad | Failure]:
        """Class a cloud's points as boundary, manifold or singular (Geometric Anomaly Detection).

        Args:
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. It may be a distance matrix.
            **annulus: Either the radii `inner` and `outer`, with 0 ≤ inner < outer, or
                `neighbours`, the ranks of the first and last neighbour, which are (40, 80) by
                default, or those of words with `unit`, and lower in a small cloud.
                `manifold_dimension` is 2 by default, or "local" for each point's own estimate. The
                keywords of `PointOptions` go here too.

        Returns:
            A `Gad` for each point, in order, or a `Failure` for one that cannot be measured.

        Raises:
            BadFileError: The points cannot be read as a cloud.
            InvalidArgumentError: The annulus is out of range, or would not fit in memory.
            MissingDataError: A manifold dimension other than 2 needs GUDHI, which is missing.
        """
        values = _annulus_fields(annulus)
        options = {key: values.pop(key) for key in values.keys() & PointOptions.__annotations__}
        return Results(
            self._run_on_points(pb.DetectAnomaliesRequest, points, options, **values).gad
        )

    def diagram(
        self,
        word: str,
        n: int | None = None,
        *,
        degree: int | None = None,
        model: str = MODEL,
        exact: bool = False,
    ) -> Diagram:
        """Compute the Vietoris–Rips persistence diagram of the directions to a word's neighbours.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            n: The number of neighbours, from 2 to 10,000 and fewer than the model has words. The
                default is 50, or fewer in a smaller model.
            degree: The degree of the homology, from 0 to 300. The default is 1, for loops.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            The diagram, with its finite bars.

        Raises:
            UnknownWordError: The model lacks the word.
            InvalidArgumentError: `n` or `degree` is out of range, or would take too much memory.
            NotFoundError: There is no such model.
            MissingDataError: A degree other than 1 needs GUDHI, which is missing.
        """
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
        """Compute for many words the persistence diagram of the directions to their neighbours.

        Args:
            words: Any number of words or phrases.
            n: The number of neighbours, from 2 to 10,000 and fewer than the model has words. The
                default is 50, or fewer in a smaller model.
            degree: The degree of the homology, from 0 to 300. The default is 1, for loops.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            A `Diagram` for each word, in order, or a `Failure` for one that cannot be measured.

        Raises:
            InvalidArgumentError: `n` or `degree` is out of range, or would take too much memory.
            NotFoundError: There is no such model.
            MissingDataError: A degree other than 1 needs GUDHI, which is missing.
        """
        request = pb.ComputeDiagramsRequest
        return self._survey_words(request, "diagrams", words, model, exact, n=n, degree=degree)

    def diagram_points(
        self, points: Points, *, degree: int | None = None, **options: Unpack[PointOptions]
    ) -> Diagram:
        """Compute the Vietoris–Rips persistence diagram of a whole cloud.

        Args:
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. It may be a distance matrix.
            degree: The degree of the homology, from 0 to 300. The default is 1, for loops.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            The diagram, with its finite bars.

        Raises:
            BadFileError: The points cannot be read as a cloud.
            InvalidArgumentError: `degree` is out of range, or the cloud too large for the memory.
            MissingDataError: A degree other than 1 needs GUDHI, which is missing.
        """
        found = self._run_on_points(pb.ComputeDiagramsRequest, points, options, degree=degree)
        return only(list(found.diagrams))

    def compare_diagrams(
        self, diagrams: Iterable[Bars], *, order: float | None = None
    ) -> Results[DiagramDistance]:
        """Measure the Wasserstein and bottleneck distances between every two persistence diagrams.

        Args:
            diagrams: 2 to 500 diagrams of up to 6,000 bars. Each is a `Diagram`, or pairs of a
                birth and a death with 0 ≤ birth ≤ death.
            order: The order of the Wasserstein distance, from 1 (the default) to 10.

        Returns:
            The two distances for each pair of diagrams.

        Raises:
            InvalidArgumentError: A diagram is malformed, or a number is out of range.
            MissingDataError: GUDHI is not installed.
        """
        given = _diagram_fields(diagrams)
        return Results(self._run(pb.CompareDiagramsRequest, diagrams=given, order=order).distances)

    def persistence_images(
        self,
        diagrams: Iterable[Bars],
        resolution: int | None = None,
        *,
        extent: float | None = None,
        bandwidth: float | None = None,
    ) -> Results[PersistenceImage]:
        """Turn persistence diagrams into images on one grid, for use as features.

        Each bar adds a Gaussian at its birth and persistence, weighted by its persistence.

        Args:
            diagrams: Each is a `Diagram`, or pairs of a birth and a death with 0 ≤ birth ≤ death.
                Their images may have 2,000,000 pixels in all.
            resolution: The number of pixels along each side, from 2 to 200; 20 by default.
            extent: Where both axes end, above 0. The default is the latest death of all the
                diagrams, so give it to compare images from several calls.
            bandwidth: The Gaussians' standard deviation, above 0. The default is one pixel.

        Returns:
            An image for each diagram, in order.

        Raises:
            InvalidArgumentError: A diagram is malformed, or a number is out of range.
            MissingDataError: GUDHI is not installed.
        """
        grid = {"resolution": resolution, "extent": extent, "bandwidth": bandwidth}
        given = _diagram_fields(diagrams)
        return Results(self._run(pb.ImageDiagramsRequest, diagrams=given, **grid).images)


def _annulus_fields(annulus: Annulus) -> dict[str, Any]:
    """Turn the annulus's keywords into a request's fields, where the dimension "local" is 0."""
    if (ranks := annulus.get("neighbours")) is not None and not is_several(ranks):
        raise wrong_type("neighbours", "a pair of ranks, such as (25, 500)", ranks)
    dimension = annulus.get("manifold_dimension")
    is_local = isinstance(dimension, str) and dimension == "local"
    return {**annulus, "manifold_dimension": 0 if is_local else dimension}


def _diagram_fields(diagrams: Iterable[Bars]) -> list[dict[str, Any]]:
    """Turn a caller's diagrams into the fields of one `Diagram` message each."""
    return [{"bars": _bar_fields(diagram)} for diagram in items_of("diagrams", diagrams)]


def _bar_fields(diagram: Bars) -> list[dict[str, Any]]:
    """List the `birth` and `death` of each bar of a `Diagram`, or of a caller's own pairs."""
    if isinstance(diagram, Diagram):
        return list(map(asdict, diagram.bars))
    try:
        return [{"birth": birth, "death": death} for birth, death in diagram]
    except (TypeError, ValueError):
        raise InvalidArgumentError(
            "`diagrams` must each be a Diagram, or pairs of a birth and a death."
        ) from None

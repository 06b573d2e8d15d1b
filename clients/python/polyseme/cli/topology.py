"""The commands that measure the topology around words, or in a cloud of points."""

from dataclasses import replace
from typing import Annotated, Any

from cyclopts import Parameter

from polyseme import Client, Diagram, Failure, InvalidArgumentError
from polyseme.cli.inputs import PointFiles, WordList
from polyseme.cli.options import SizesOption
from polyseme.cli.output import Output
from polyseme.cli.parsing import parsed_by
from polyseme.client.base.batches import only
from polyseme.errors import quoted


def _parse_dimension(text: str) -> int | str:
    """Read the value of --manifold-dimension, which is a positive whole number or "local"."""
    if text != "local" and not (text.isdecimal() and int(text)):
        raise ValueError(f"Give a whole number from 1 on, or local; got {quoted(text)}.")
    return text if text == "local" else int(text)


def tps(
    client: Client,
    words: WordList,
    *,
    points: PointFiles,
    n: SizesOption = None,
    diagram: bool = False,
    exact: bool,
    model: str,
) -> Output:
    """Measure the topological polysemy (TPS) of words or points.

    Args:
        n: Use this many neighbours, by default {TPS_SIZE}. Several sizes, such as 25,50, give a
            result each.
        diagram: Also give the deaths in the persistence diagram.
    """
    if cloud := points.single(words):
        return client.tps_points(cloud, n, diagram=diagram, **points.options)
    return client.tps_batch(words.require(), n, diagram=diagram, model=model, exact=exact)


def gad(
    client: Client,
    words: WordList,
    *,
    points: PointFiles,
    inner: float | None = None,
    outer: float | None = None,
    neighbours: Annotated[tuple[int, int] | None, Parameter(alias="--neighbors")] = None,
    manifold_dimension: Annotated[Any, parsed_by(_parse_dimension)] = None,
    exact: bool,
    model: str,
) -> Output:
    """Class words or points as boundary, manifold or singular, by Geometric Anomaly Detection.

    Args:
        inner: Give the annulus around each word or point this inner radius.
        outer: Give the annulus this outer radius.
        neighbours: Bound the annulus by the ranks of its first and last neighbour, not by radii.
            The default is {GAD_NEIGHBOURS}, and in a cloud without --unit
            it is {GAD_NEIGHBOURS_IN_CLOUD}.
        manifold_dimension: Assume a manifold of this dimension. Give "local" to use each point's
            own estimate. The default is {MANIFOLD_DIMENSION}.
    """
    annulus: dict[str, Any] = {"inner": inner, "outer": outer, "neighbours": neighbours}
    annulus["manifold_dimension"] = manifold_dimension
    if cloud := points.single(words):
        return client.gad_points(cloud, **annulus, **points.options)
    return client.gad_batch(words.require(), model=model, exact=exact, **annulus)


def diagram(
    client: Client,
    words: WordList,
    *,
    points: PointFiles,
    n: int | None = None,
    degree: int | None = None,
    compare: bool = False,
    order: float | None = None,
    resolution: Annotated[int | None, Parameter(name="--image", metavar="PIXELS")] = None,
    exact: bool,
    model: str,
) -> Output:
    """Give the persistence diagrams of words and clouds, their distances, or their images.

    Each cloud gets one diagram, of all its points, and --points may be repeated.

    Args:
        n: Use this many neighbours of each word. The default is {TPS_SIZE}.
        degree: Compute the homology of this degree. The default is {DEGREE}.
        compare: Give the Wasserstein and bottleneck distances between every two diagrams.
        order: Use the Wasserstein distance of this order. The default is 1.
        resolution: Give persistence images with this many pixels on a side.
    """
    if compare and resolution is not None:
        raise InvalidArgumentError("Give --compare or --image, and not both.")
    found: list[Diagram | Failure] = []
    if words or not points.files:
        found += client.diagram_batch(words.require(), n, degree=degree, model=model, exact=exact)
    elif n is not None:
        raise InvalidArgumentError("-n is for words. A cloud's diagram is of all its points.")
    for path in points.files:
        found.append(
            replace(client.diagram_points(path, degree=degree, **points.options), word=path)
        )
    if not compare and resolution is None:
        return found
    diagrams: list[Diagram] = [only([one]) for one in found]
    names = [one.word for one in diagrams]
    if compare:
        return [
            vars(pair) | {"first": names[pair.first], "second": names[pair.second]}
            for pair in client.compare_diagrams(diagrams, order=order)
        ]
    images = client.persistence_images(diagrams, resolution)
    return [{"of": name, **vars(image)} for name, image in zip(names, images, strict=True)]

"""The commands for topology and dimension, which take words or a file of points."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from polyseme import settings
from polyseme.cli import options as option
from polyseme.cli.commands import Printed
from polyseme.cli.inputs import given_values, given_words
from polyseme.client import Client
from polyseme.client.base.batches import only
from polyseme.errors import InvalidArgumentError
from polyseme.results.base import Failure
from polyseme.results.topology import Diagram


@dataclass(frozen=True)
class Distance:
    first: str
    second: str
    wasserstein: float
    bottleneck: float


@dataclass(frozen=True)
class Image:
    of: str
    resolution: int
    extent: float
    bandwidth: float
    pixels: tuple[float, ...]


def add_commands(command: Callable[..., ArgumentParser]) -> None:
    def add(run: Callable[[Client, Namespace], Printed], purpose: str) -> Any:
        parser = command(run.__name__, run, purpose, option.words, option.exact, option.model)
        points = "a cloud in place of words: CSV, TSV or .npy, one point a row"
        parser.add_argument("--points", metavar="FILE", action="append", default=[], help=points)
        return parser.add_argument

    sizes = "how many neighbours, or several sizes such as 25,50 (default: {})"
    argument = add(tps, "topological polysemy")
    argument("-n", type=_sizes, help=sizes.format(settings.TPS_SIZE))
    argument("--diagram", action="store_true", help="also give the deaths")

    argument = add(gad, "Geometric Anomaly Detection: boundary, manifold or singular")
    argument("--inner", type=float, metavar="R", help="the annulus's inner radius")
    argument("--outer", type=float, metavar="S", help="its outer radius")
    defaults = (*settings.GAD_NEIGHBOURS, *settings.GAD_NEIGHBOURS_IN_CLOUD)
    ranks = "or else its first and last neighbour (default: {} {}; in a cloud, {} {})"
    argument(
        "--neighbours",
        "--neighbors",
        type=int,
        nargs=2,
        metavar=("I", "J"),
        help=ranks.format(*defaults),
    )
    argument(
        "--manifold-dimension",
        type=_manifold_dimension,
        metavar="K",
        help=f"or local, for each point's own estimate (default: {settings.MANIFOLD_DIMENSION})",
    )

    argument = add(diagram, "persistence diagrams, their distances, or their images")
    argument("-n", type=int, help=f"how many neighbours of a word (default: {settings.TPS_SIZE})")
    argument("--degree", type=int, help=f"of the homology (default: {settings.DEGREE})")
    argument("--compare", action="store_true", help="give the distances between every two")
    argument("--order", type=float, help="of the Wasserstein distance (default: 1)")
    argument("--image", type=int, metavar="PIXELS", help="give images with this many on a side")

    argument = add(dimension, "intrinsic dimension, local or global")
    argument("-k", type=_sizes, help=sizes.format(settings.DIMENSION_SIZE))
    argument(
        "--estimator",
        type=lambda names: _one_or_all(names.lower().replace("-", "").split(",")),
        default=settings.ESTIMATORS[0],
        help=f"one or several, such as mle,tle, of: {', '.join(settings.ESTIMATORS)}",
    )
    whole = "one value for all the words or points or, with neither, for the model"
    argument("--global", dest="whole", action="store_true", help=whole)


def tps(client: Client, given: Namespace) -> Printed:
    if points := _cloud(given):
        return client.tps_points(points, given.n, diagram=given.diagram)
    return client.tps_batch(given_words(given), given.n, diagram=given.diagram, **_model(given))


def gad(client: Client, given: Namespace) -> Printed:
    annulus = given_values(given, ("inner", "outer", "neighbours", "manifold_dimension"))
    if points := _cloud(given):
        return client.gad_points(points, **annulus)
    return client.gad_batch(given_words(given), **_model(given), **annulus)


def diagram(client: Client, given: Namespace) -> Printed:
    if given.compare and given.image is not None:
        raise InvalidArgumentError("Give --compare or --image, and not both.")
    words = given_words(given) if given.word or given.words or not given.points else []
    if given.n is not None and not words:
        raise InvalidArgumentError("-n is for words. A cloud's diagram is of all its points.")
    found: list[Diagram | Failure] = []
    if words:
        found += client.diagram_batch(words, given.n, degree=given.degree, **_model(given))
    for path in given.points:
        found.append(replace(client.diagram_points(path, degree=given.degree), word=path))
    if not given.compare and given.image is None:
        return found
    diagrams: list[Diagram] = [only([one]) for one in found]
    if given.compare:
        return [
            Distance(diagrams[d.first].word, diagrams[d.second].word, d.wasserstein, d.bottleneck)
            for d in client.compare_diagrams(diagrams, order=given.order)
        ]
    images = client.persistence_images(diagrams, given.image)
    return [Image(of.word, **vars(image)) for of, image in zip(diagrams, images, strict=True)]


def dimension(client: Client, given: Namespace) -> Printed:
    choice = {"k": given.k, "estimator": given.estimator}
    if points := _cloud(given):
        measure = client.global_dimension_points if given.whole else client.dimension_points
        return measure(points, **choice)
    if given.whole:
        words = given_words(given) if given.word or given.words else []
        return client.global_dimension(words, model=given.model, **choice)
    return client.dimension_batch(given_words(given), **choice, **_model(given))


def _cloud(given: Namespace) -> str:
    if len(given.points) + bool(given.word or given.words) > 1:
        raise InvalidArgumentError("Give words, or else one file with --points.")
    return given.points[0] if given.points else ""


def _model(given: Namespace) -> dict[str, Any]:
    return {"model": given.model, "exact": given.exact}


def _one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def _sizes(text: str) -> Any:
    try:
        return _one_or_all([int(size) for size in text.split(",")])
    except ValueError:
        raise ArgumentTypeError(f"give whole numbers, such as 25,50; got {text!r}") from None


def _manifold_dimension(text: str) -> int | str:
    if text != "local" and not (text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"give a whole number from 1 on, or local; got {text!r}")
    return text if text == "local" else int(text)

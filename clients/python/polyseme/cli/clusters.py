"""The commands that group words, and draw them."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from polyseme import settings
from polyseme.cli import options as option
from polyseme.cli.commands import Export, Printed
from polyseme.cli.inputs import given_values, read_text
from polyseme.client import Client
from polyseme.errors import InvalidArgumentError, UnknownWordError, printable, quoted
from polyseme.files import check_free, file_kind
from polyseme.results.base import Failure
from polyseme.results.clusters import Clustering, Picture
from polyseme.tables.word_lists import WordTable


def add_commands(command: Callable[..., ArgumentParser]) -> None:
    argument = command(
        "cluster", cluster, "group words, and store the groups", _words, option.seed, option.model
    ).add_argument
    counts = "a number, several such as 5,10, or a range such as 5-20 (default: by silhouette)"
    argument("-k", "--clusters", type=_counts, help=counts)
    argument(
        "--algorithm",
        type=lambda names: names.lower().replace("-", "").split(","),
        default=[],
        help=f"one, or several with commas, of: {', '.join(settings.CLUSTERING_ALGORITHMS)}",
    )
    argument("--preset", choices=settings.PRESETS, default="", help="thesis searches its table 3.6")
    argument("--name", default="", help="by which to store it (default: made from the request)")
    argument("--plot", metavar="FILE", help="also save a map, as .png or .svg")
    argument("--replace", action="store_true", help="overwrite an existing clustering or plot")

    command("clusterings", clusterings, "list a model's clusterings", option.model)
    stored = option.positional("clustering")
    purpose = "the cluster of each word, or of all, in a stored clustering"
    command("cluster-of", cluster_of, purpose, stored, option.words, option.model)
    purpose = "save a clustering as .csv, or as .tsv for the Embedding Projector"
    saved = (option.positional("file"), option.model, option.replace("file"))
    command("export-clustering", export_clustering, purpose, stored, *saved)
    command("project", project, "words' places in 2 or 3 dimensions", _words, _view, option.model)

    purpose = "save a map of words as .png or .svg"
    argument = command("plot-map", plot_map, purpose, *saved, _words, _view).add_argument
    argument("--clustering", metavar="NAME", help="its words, coloured by cluster")
    table = "a table of words and their groups or scores"
    argument("--colour", "--color", metavar="FILE", help=table)
    argument("--pairs", metavar="FILE", help="a table of words to join by arrows")
    argument("--value", default="", metavar="COLUMN", help="the column that goes with the words")
    for run, what in ((plot_dendrogram, "tree"), (plot_validation, "scores, trial by trial,")):
        purpose = f"save a clustering's {what} as .png or .svg"
        command(run.__name__.replace("_", "-"), run, purpose, stored, *saved)


def cluster(client: Client, given: Namespace) -> Printed:
    if given.plot:  # Before the long work.
        file_kind(Path(given.plot), settings.IMAGE_FORMATS)
        check_free(Path(given.plot).expanduser(), given.replace)
    keys = ("top", "clusters", "algorithm", "preset", "seed", "name", "model", "replace")
    found = client.cluster(_listed(given), **given_values(given, keys))
    if given.plot:
        client.plot_map(given.plot, found, seed=given.seed, replace=given.replace)
    return _shown(found, given)


def clusterings(client: Client, given: Namespace) -> Printed:
    return client.clusterings(model=given.model)


def cluster_of(client: Client, given: Namespace) -> Printed:
    if words := _listed(given):
        return client.cluster_of_batch(words, given.clustering, model=given.model)
    return client.clustering(given.clustering, model=given.model).members


def export_clustering(client: Client, given: Namespace) -> Printed:
    paths = client.export_clustering(given.file, given.clustering, **_saved(given))
    return list(map(Export.of, paths))


def project(client: Client, given: Namespace) -> Printed:
    found = client.project(_listed(given), **given_values(given, (*_VIEW, "model")))
    return [*found.places, *_failures(found.unknown, given.model)]


def plot_map(client: Client, given: Namespace) -> Printed:
    words: list[str] | Clustering = _listed(given)
    if given.clustering:
        if words:
            raise InvalidArgumentError(
                "A clustering has its own words. Give it or words, not both."
            )
        words = client.clustering(given.clustering, model=given.model)
    columns, look = (given.column, given.value), given_values(given, _VIEW)
    if given.colour:
        look["colour"] = _table(given.colour, *columns, "2").colours(*columns)
    if given.pairs:
        look["pairs"] = _table(given.pairs, *columns, "2").pairs(*columns)
    return _drawn(client.plot_map(given.file, words, **look, **_saved(given)), given)


def plot_dendrogram(client: Client, given: Namespace) -> Printed:
    return _drawn(client.plot_dendrogram(given.file, given.clustering, **_saved(given)), given)


def plot_validation(client: Client, given: Namespace) -> Printed:
    return _drawn(client.plot_validation(given.file, given.clustering, **_saved(given)), given)


_VIEW = ("top", "dimensions", "method", "seed")


def _words(parser: ArgumentParser) -> None:
    option.words(parser)
    parser.add_argument("--column", default="", help="of a table's words: a heading, or a number")
    parser.add_argument("--top", type=int, metavar="N", help="or else the N most frequent words")


def _view(parser: ArgumentParser) -> None:
    parser.add_argument("--dimensions", type=int, choices=(2, 3), default=2, help=option.DEFAULT)
    default = "default: pca up to 500 words"
    parser.add_argument("--method", choices=settings.PROJECTIONS, default="", help=default)
    option.seed(parser)


def _counts(text: str) -> list[int]:
    counts: list[int] = []
    for part in text.split(","):
        low, _, high = part.partition("-")
        if not (low.isdecimal() and (high or low).isdecimal()) or not (
            int(low) <= int(high or low) <= settings.MAX_CLUSTERED_WORDS
        ):
            raise ArgumentTypeError(f"give numbers such as 8, 5,10 or 5-20; got {text!r}")
        counts += range(int(low), int(high or low) + 1)
    return counts


def _table(path: str, *columns: str) -> WordTable:
    table = WordTable.parse(read_text(path), path, tuple(filter(None, columns)))
    if table.headings:
        headings = quoted(", ".join(table.headings))
        print(f"polyseme: {printable(path)} has the headings {headings}.", file=sys.stderr)
    return table


def _listed(given: Namespace) -> list[str]:
    column = getattr(given, "column", "")
    return [*given.word, *(_table(given.words, column).words(column) if given.words else ())]


def _saved(given: Namespace) -> dict[str, Any]:
    return given_values(given, ("model", "replace"))


def _failures(unknown: Iterable[str], model: str) -> list[Failure]:
    return [
        Failure(word, UnknownWordError(f"{quoted(word)} is not in model {quoted(model)}."))
        for word in unknown
    ]


def _shown(found: Clustering, given: Namespace) -> Printed:
    """A program gets a line for each word, and a person one for each cluster."""
    if given.json:
        print(printable(found.summary()), file=sys.stderr)
    return [*(found.members if given.json else [found]), *_failures(found.unknown, found.model)]


def _drawn(picture: Picture, given: Namespace) -> Printed:
    return [Export.of(Path(picture.file)), *_failures(picture.unknown, given.model)]

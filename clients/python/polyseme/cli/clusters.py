"""The commands that group words or points into clusters, and that draw them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from polyseme import Client, Clustering, Failure, Picture, settings
from polyseme.cli.inputs import PointFiles, WordList, read_word_table
from polyseme.cli.options import SHARED, Methods, Preset, file_option, option
from polyseme.cli.output import Output, saved_file
from polyseme.cli.parsing import SEVERAL_NUMBERS, FileName, parsed_by
from polyseme.errors import InvalidArgumentError, UnknownWordError, quoted
from polyseme.files import check_free, file_kind

_METHOD_HELP = "Project the words by this method. The default is pca up to 500 words, else umap."
_VIEW_OPTIONS = (
    option("top", int, None, "Take this many of the most frequent words, instead of a list."),
    option("dimensions", int, 2, "Place the words in this many dimensions.", choices=("2", "3")),
    option("method", str, "", _METHOD_HELP, choices=settings.PROJECTIONS),
    SHARED["seed"],
)
View = Annotated[Any, _VIEW_OPTIONS]


def _parse_counts(text: str) -> list[int]:
    """Read numbers of clusters, such as "8", "5,10" or the range "5-20", as a list of them all."""
    counts: list[int] = []
    for part in text.split(","):
        low, _, high = part.partition("-")
        is_range = low.isdecimal() and (high := high or low).isdecimal()
        if not (is_range and int(low) <= int(high) <= settings.MAX_CLUSTERED_WORDS):
            raise ValueError(f"Give numbers such as 8, 5,10 or 5-20; got {quoted(text)}.")
        counts += range(int(low), int(high) + 1)
    return counts


def cluster(
    client: Client,
    words: WordList,
    *,
    points: PointFiles,
    top: int | None = None,
    clusters: Annotated[Any, parsed_by(_parse_counts, alias="-k", metavar=SEVERAL_NUMBERS)] = None,
    algorithm: Methods = (),
    preset: Preset = "",
    name: str = "",
    path: Annotated[FileName, file_option("--plot")] = "",
    replace: bool = False,
    seed: int,
    model: str,
) -> Output:
    """Group words or points into clusters, and store the clustering.

    The table has a row for each cluster, and --json has a line for each word or point.

    Args:
        top: Take this many of the most frequent words, instead of a list.
        clusters: Make this many clusters, or try several such as 5,10 or a range such as 5-20.
            By default the best silhouette decides.
        algorithm: Try one or several of these, as in ward,kmeans: {CLUSTERING_ALGORITHMS}.
        preset: Give "thesis" to search the grid of the thesis's table 3.6.
        name: Store the clustering by this name. The default is made from the request.
        path: Also save a map of the clusters in this .png or .svg file.
        replace: Overwrite a clustering of that name, or the map's file, if it exists.
    """
    if path:  # A file that cannot be saved is refused before the long work.
        file_kind(Path(path), settings.IMAGE_FORMATS)
        check_free(Path(path).expanduser(), replace)
    search = {"clusters": clusters, "algorithm": algorithm, "preset": preset, "seed": seed}
    search |= {"name": name, "model": model, "replace": replace}
    if cloud := points.single(words or top):
        found = client.cluster_points(cloud, **search, **points.options)
    else:
        found = client.cluster(words.read(), top=top, **search)
    note = client.plot_map(path, found, seed=seed, replace=replace).note if path else ""
    return [found, *filter(None, [note]), *_unknown_failures(found.unknown, found.model)]


def clusterings(client: Client, *, model: str) -> Output:
    """List a model's stored clusterings."""
    return client.clusterings(model=model)


def delete_clustering(client: Client, clustering: str, *, model: str) -> Output:
    """Delete a stored clustering for good, with the points that it holds."""
    client.delete_clustering(clustering, model=model)
    return [{"deleted": "clustering", "name": clustering}]


def cluster_of(client: Client, clustering: str, words: WordList, *, model: str) -> Output:
    """Tell which cluster of a stored clustering each given word is in, or else all its words."""
    if listed := words.read():
        return client.cluster_of_batch(listed, clustering, model=model)
    return client.clustering(clustering, model=model).members


def export_clustering(
    client: Client, clustering: str, path: str, *, replace: bool, model: str
) -> Output:
    """Save a clustering as .csv, or as .tsv for the Embedding Projector."""
    saved = client.export_clustering(path, clustering, model=model, replace=replace)
    return list(map(saved_file, saved))


def project(
    client: Client, words: WordList, *, points: PointFiles, model: str, **view: View
) -> Output:
    """Give words or points coordinates in 2 or 3 dimensions."""
    if cloud := points.single(words or "top" in view):
        return client.project_points(cloud, **view, **points.options).places
    found = client.project(words.read(), model=model, **view)
    return [*found.places, *_unknown_failures(found.unknown, model)]


def plot_map(
    client: Client,
    path: str,
    words: WordList,
    *,
    points: PointFiles,
    clustering: str = "",
    colour: Annotated[FileName, file_option("--colour", "--color")] = "",
    pairs: Annotated[FileName, file_option("--pairs")] = "",
    value: str = "",
    replace: bool,
    model: str,
    **view: View,
) -> Output:
    """Save a map of words or points as .png or .svg.

    Args:
        clustering: Draw the words of this stored clustering, coloured by cluster.
        colour: Colour the words by their groups or scores in this table.
        pairs: Join each pair of words in this table by an arrow.
        value: Take the groups, scores or second words from this heading or column number.
    """
    cloud = points.single(words or clustering or "top" in view)
    shown: list[str] | Clustering = words.read()
    if clustering and shown:
        raise InvalidArgumentError("A clustering has its own words. Give it or words, not both.")
    if clustering:
        shown = client.clustering(clustering, model=model)
    column = words.column
    if colour:
        view["colour"] = read_word_table(colour, column, value, "2").colours(column, value)
    if pairs:
        view["pairs"] = read_word_table(pairs, column, value, "2").pairs(column, value)
    if cloud:
        picture = client.plot_map_points(path, cloud, replace=replace, **view, **points.options)
    else:
        picture = client.plot_map(path, shown, model=model, replace=replace, **view)
    is_of_points = cloud or (isinstance(shown, Clustering) and shown.clusters[0].indices)
    return _drawn(picture, "" if is_of_points else model)


def plot_dendrogram(
    client: Client, clustering: str, path: str, *, replace: bool, model: str
) -> Output:
    """Save a clustering's tree as .png or .svg."""
    return _drawn(client.plot_dendrogram(path, clustering, model=model, replace=replace), model)


def plot_validation(
    client: Client, clustering: str, path: str, *, replace: bool, model: str
) -> Output:
    """Save a chart of a clustering's scores, trial by trial, as .png or .svg."""
    return _drawn(client.plot_validation(path, clustering, model=model, replace=replace), model)


def _drawn(picture: Picture, model: str) -> Output:
    """List a picture's saved file and any note, and then a failure for each unknown word."""
    notes = filter(None, [picture.note])
    return [saved_file(Path(picture.file)), *notes, *_unknown_failures(picture.unknown, model)]


def _unknown_failures(words: Iterable[str], model: str) -> list[Failure]:
    """Make a failed item for each of these words, which the model or, for "", the cloud lacks."""
    where = f"in model {quoted(model)}" if model else "a point's label or number"
    return [Failure(word, UnknownWordError(f"{quoted(word)} is not {where}.")) for word in words]

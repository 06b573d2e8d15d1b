"""The calls that group words, and draw them."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from polyseme.arguments import Sizes, as_list, as_path, items_of, wrong_type
from polyseme.client.base.batches import BatchConnection, only
from polyseme.errors import InvalidArgumentError, printable, quoted
from polyseme.files import PathLike, fetch, file_kind, saving
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.results.clusters import Clustering, ClusteringSummary, Member, Picture, Projection
from polyseme.settings import IMAGE_FORMATS, MODEL
from polyseme.spreadsheet import save_table
from polyseme.v1 import clustering_pb2 as pb

Stored = Clustering | str
"""A clustering, or its name within a model."""


class ClusterCalls(BatchConnection):
    """The methods of `Client` that cluster words, and draw maps of them."""

    def cluster(
        self,
        words: Iterable[str] = (),
        *,
        top: int | None = None,
        clusters: Sizes = None,
        algorithm: str | Iterable[str] = (),
        preset: str = "",
        seed: int = 0,
        name: str = "",
        model: str = MODEL,
        replace: bool = False,
    ) -> Clustering:
        """Group words by their vectors, and store the clustering with the best silhouette.

        Args:
            words: 3 to 200,000 words. Those that the model lacks are listed in the result.
            top: In place of `words`, how many of the most frequent words to take, from 3 to
                200,000.
            clusters: The number of clusters, or the numbers to choose from, such as `range(5, 21)`.
                Each is at least 2, and fewer than the words. By default the search goes up to four
                fifths of the words.
            algorithm: One or several of "ward", "average", "complete", "single", "kmeans",
                "minibatch", "kmedoids", "gmm", "spectral", "hdbscan" and "tomato". The default is
                "ward" for up to 15,000 words that fit in memory, and otherwise "minibatch".
            preset: "default" if empty, or "thesis" to search the grid of the thesis's table 3.6.
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.
            name: The name to store it under, within the model. By default a name is made from the
                request, and the same request is answered from the store.
            model: The model's name. The default is "starter", which comes with Polyseme.
            replace: Whether to replace a clustering of that name. False by default.

        Returns:
            The clusters, largest first, and the scores of every setting that was tried.

        Raises:
            InvalidArgumentError: Both or neither of `words` and `top` are given, fewer than 3 words
                are known, or a setting is out of range.
            AlreadyExistsError: The name is taken, and `replace` is not set.
            NotFoundError: There is no such model.
            MissingDataError: An algorithm's library is not installed.
        """
        return self._run(
            pb.ClusterWordsRequest,
            words=as_list(words),
            top=top,
            clusters=as_list(clusters),
            algorithms=as_list(algorithm),
            preset=preset,
            seed=seed,
            name=name,
            model=model,
            replace=replace,
        )

    def clustering(self, name: str, *, model: str = MODEL) -> Clustering:
        """Read a clustering that `cluster` has stored.

        Args:
            name: The clustering's name.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The whole clustering, with its words and its trials.

        Raises:
            NotFoundError: There is no such model or clustering.
        """
        return to_result(self._call(pb.GetClusteringRequest, name=name, model=model))

    def clusterings(self, *, model: str = MODEL) -> Results[ClusteringSummary]:
        """List the clusterings that are stored for a model.

        Args:
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            A summary of each clustering, in the order of their names.

        Raises:
            NotFoundError: There is no such model.
        """
        return self._all_pages(pb.ListClusteringsRequest, "clusterings", model=model)

    def delete_clustering(self, clustering: Stored, *, model: str = MODEL) -> None:
        """Delete a stored clustering for good, with the points that it holds.

        Args:
            clustering: A stored clustering, or its name.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.

        Raises:
            NotFoundError: There is no such model or clustering.
        """
        self._call(pb.DeleteClusteringRequest, **_names_of(clustering, model))

    def cluster_of(self, word: str, clustering: Stored, *, model: str = MODEL) -> Member:
        """Tell which cluster of a stored clustering holds a word.

        Args:
            word: One of the words that were clustered, or a point's label or number as text.
            clustering: A stored clustering, or its name.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.

        Returns:
            The word, with the number and the name of its cluster.

        Raises:
            UnknownWordError: The word is not among those that were clustered.
            NotFoundError: There is no such model or clustering.
        """
        return only(self.cluster_of_batch([word], clustering, model=model))

    def cluster_of_batch(
        self, words: Iterable[str], clustering: Stored, *, model: str = MODEL
    ) -> Results[Member | Failure]:
        """Tell which cluster of a stored clustering holds each of many words.

        Args:
            words: Any number of words or phrases.
            clustering: A stored clustering, or its name.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.

        Returns:
            A `Member` for each word, in order, or a `Failure` for one that was not clustered.

        Raises:
            NotFoundError: There is no such model or clustering.
        """
        return self._batch(pb.FindClustersRequest, words, **_names_of(clustering, model))

    def export_clustering(
        self, path: PathLike, clustering: Stored, *, model: str = MODEL, replace: bool = False
    ) -> list[Path]:
        """Save a clustering for a spreadsheet, or for TensorBoard's Embedding Projector.

        Args:
            path: Where to save it. NAME.csv gets the columns `word`, `cluster` and `name`. NAME.tsv
                gets the words' unit vectors, and NAME.metadata.tsv beside it those columns. For
                points, `word` has the label, and a column `index` follows.
            clustering: A stored clustering, or its name.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The paths of the one or two files that were saved.

        Raises:
            InvalidArgumentError: The file's name ends in neither .csv nor .tsv.
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model or clustering.
        """
        target, names = as_path("path", path), _names_of(clustering, model)
        members = self.clustering(names["clustering"], model=names["model"]).members
        rows: list[tuple[Any, ...]] = [("word", "cluster", "name")]
        rows += [(member.word, member.cluster or "", member.name) for member in members]
        if members[0].index is not None:
            extra = ["index", *(member.index for member in members)]
            rows = [(*row, index) for row, index in zip(rows, extra, strict=True)]
        if file_kind(target, ("csv", "tsv")) == "csv":
            save_table(target, rows, replace)
            return [target]
        beside = target.with_suffix(".metadata.tsv")
        with saving(target, replace) as vectors, saving(beside, replace) as metadata:
            fetch(self._send, self._run(pb.ExportClusteringRequest, **names).id, vectors)
            lines = ("\t".join(printable(str(cell)) for cell in row) + "\n" for row in rows)
            metadata.write("".join(lines).encode())
        return [target, beside]

    def project(
        self,
        words: Iterable[str] = (),
        *,
        top: int | None = None,
        dimensions: int = 2,
        method: str = "",
        seed: int = 0,
        model: str = MODEL,
    ) -> Projection:
        """Give words coordinates in two or three dimensions, for a plot of your own.

        Args:
            words: 2 to 200,000 words. Those that the model lacks are listed in the result.
            top: In place of `words`, how many of the most frequent words to take, from 2 to
                200,000.
            dimensions: 2 (the default) or 3.
            method: "pca", or "umap", which needs 10 words. The default is "pca" for up to 500
                words, and "umap" for more.
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The place of each known word, in the model's order.

        Raises:
            InvalidArgumentError: Both or neither of `words` and `top` are given, too few words are
                known, or a setting is out of range.
            NotFoundError: There is no such model.
        """
        view = {"dimensions": dimensions, "method": method, "seed": seed}
        return self._run(pb.ProjectWordsRequest, words=as_list(words), top=top, model=model, **view)

    def plot_map(
        self,
        path: PathLike,
        words: Iterable[str] | Clustering = (),
        *,
        top: int | None = None,
        colour: Mapping[str, str] | Mapping[str, float] | None = None,
        pairs: Iterable[tuple[str, str]] = (),
        dimensions: int = 2,
        method: str = "",
        seed: int = 0,
        model: str = MODEL,
        replace: bool = False,
    ) -> Picture:
        """Draw a labelled map of words, and save it as a picture.

        Args:
            path: Where to save the picture. The name ends in .png or .svg.
            words: 2 to 200,000 words, or a `Clustering`, whose words are coloured by cluster.
                Without `words` or `top`, the map shows the words of `colour` and `pairs`.
            top: In place of `words`, how many of the most frequent words to show, from 2 to
                200,000.
            colour: A mapping from words to the names of their groups, or else to scores. A word
                that it lacks is grey.
            pairs: Up to 1,000 pairs of words to join with arrows, in 2 dimensions only.
            dimensions: 2 (the default) or 3.
            method: "pca", or "umap", which needs 10 words. The default is "pca" for up to 500
                words, and "umap" for more.
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The saved picture's path, and the words that the model lacks.

        Raises:
            InvalidArgumentError: The file's name has another ending, too few words are known, or
                the arguments do not go together.
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model or clustering.
        """
        shown = (
            _names_of(words, model)
            if isinstance(words, Clustering)
            else {"words": as_list(words), "model": model}
        )
        marks, ends = mark_fields(colour), list(map(pair_fields, items_of("pairs", pairs)))
        view = {"dimensions": dimensions, "method": method, "seed": seed, "top": top}
        run = partial(self._run, pb.DrawMapRequest)
        return self._draw(run, path, replace, marks=marks, pairs=ends, **shown, **view)

    def plot_dendrogram(
        self, path: PathLike, clustering: Stored, *, model: str = MODEL, replace: bool = False
    ) -> Picture:
        """Draw the tree of a hierarchical clustering, down to 60 branches, and save the picture.

        Args:
            path: Where to save the picture. The name ends in .png or .svg.
            clustering: A stored clustering, or its name.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The saved picture's path.

        Raises:
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model or clustering.
            MissingDataError: The clustering's algorithm builds no tree.
        """
        run = partial(self._run, pb.DrawClusteringRequest, **_names_of(clustering, model))
        return self._draw(run, path, replace, kind="dendrogram")

    def plot_validation(
        self, path: PathLike, clustering: Stored, *, model: str = MODEL, replace: bool = False
    ) -> Picture:
        """Plot the scores of a clustering's trials against their numbers of clusters, and save it.

        The scores are the silhouette, the Davies–Bouldin index and the Caliński–Harabasz index.

        Args:
            path: Where to save the picture. The name ends in .png or .svg.
            clustering: A stored clustering, or its name.
            model: The model that the name belongs to, "starter" by default. It is ignored if a
                `Clustering` is given.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The saved picture's path.

        Raises:
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model or clustering.
        """
        run = partial(self._run, pb.DrawClusteringRequest, **_names_of(clustering, model))
        return self._draw(run, path, replace, kind="validation")

    def _draw(
        self, run: Callable[..., Picture], path: PathLike, replace: bool, **values: Any
    ) -> Picture:
        """Have `run` draw in the format that `path` ends in, and save the picture there."""
        target = as_path("path", path)
        image_format = file_kind(target, IMAGE_FORMATS)
        with saving(target, replace) as file:
            picture = run(format=image_format, **values)
            fetch(self._send, picture.file, file)
        return dataclasses.replace(picture, file=str(target))


def _names_of(clustering: Stored, model: str) -> dict[str, Any]:
    """Return the request's fields that name a stored clustering. A `Clustering` knows its model."""
    if isinstance(clustering, Clustering):
        return {"clustering": clustering.name, "model": clustering.model}
    return {"clustering": clustering, "model": model}


def mark_fields(colour: Any) -> list[dict[str, object]]:
    """Turn a mapping from words to groups or scores into the fields of `Mark` messages."""
    if not (colour is None or hasattr(colour, "items")):
        raise wrong_type("colour", "a mapping from words to their groups or scores", colour)
    return [
        {"word": word, "group" if isinstance(value, str) else "score": value}
        for word, value in ({} if colour is None else colour).items()
    ]


def pair_fields(pair: object) -> dict[str, object]:
    """Turn a caller's pair of words into the fields of a `Pair` message."""
    match pair:
        case [first, second]:
            return {"first": first, "second": second}
    raise InvalidArgumentError(f"`pairs` must each hold two words; got {quoted(str(pair))}.")

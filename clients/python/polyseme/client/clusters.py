"""The calls that group words, and draw them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace as changed
from pathlib import Path
from typing import Any, cast

from google.protobuf.message import Message

from polyseme.arguments import as_path, items_of, wrong_type
from polyseme.client.base.batches import Batches, only
from polyseme.client.base.surveys import Sizes, several
from polyseme.errors import InvalidArgumentError, printable, quoted
from polyseme.files import PathLike, fetch, file_kind, saving
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.results.clusters import Clustering, ClusteringSummary, Member, Picture, Projection
from polyseme.results.models import File
from polyseme.settings import IMAGE_FORMATS, MODEL
from polyseme.spreadsheet import save_table
from polyseme.v1 import clustering_pb2 as pb

Stored = Clustering | str
"""A clustering, or its name within a model."""


class Clusters(Batches):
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
        """Group `words`, or the `top` most frequent, and store the result.

        Among the algorithms and the numbers of `clusters`, such as `range(5, 21)`, the best
        silhouette wins. `preset="thesis"` searches the grid of its table 3.6.
        """
        job = self._job(
            pb.ClusterWordsRequest,
            words=several(words),
            top=top,
            clusters=several(clusters),
            algorithms=several(algorithm),
            preset=preset,
            seed=seed,
            name=name,
            model=model,
            replace=replace,
        )
        return cast(Clustering, self.wait(job).clustering)

    def clustering(self, name: str, *, model: str = MODEL) -> Clustering:
        return to_result(self._call(pb.GetClusteringRequest, name=name, model=model))

    def clusterings(self, *, model: str = MODEL) -> Results[ClusteringSummary]:
        return self._all_pages(pb.ListClusteringsRequest, "clusterings", model=model)

    def cluster_of(self, word: str, clustering: Stored, *, model: str = MODEL) -> Member:
        return only(self.cluster_of_batch([word], clustering, model=model))

    def cluster_of_batch(
        self, words: Iterable[str], clustering: Stored, *, model: str = MODEL
    ) -> Results[Member | Failure]:
        return self._batch(pb.FindClustersRequest, words, **_named(clustering, model))

    def export_clustering(
        self, path: PathLike, clustering: Stored, *, model: str = MODEL, replace: bool = False
    ) -> list[Path]:
        """As .csv; or as .tsv for the Embedding Projector, with NAME.metadata.tsv beside it."""
        target, named = as_path("path", path), _named(clustering, model)
        members = self.clustering(named["clustering"], model=named["model"]).members
        rows = [("word", "cluster", "name"), *((m.word, m.cluster or "", m.name) for m in members)]
        if file_kind(target, ("csv", "tsv")) == "csv":
            save_table(target, rows, replace)
            return [target]
        beside = target.with_suffix(".metadata.tsv")
        with saving(target, replace) as vectors, saving(beside, replace) as metadata:
            job = self.wait(self._job(pb.ExportClusteringRequest, **named))
            fetch(self._send, cast(File, job.file).id, vectors)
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
        """Places in 2 or 3 dimensions, by "pca" (the default up to 500 words) or "umap"."""
        view = {"dimensions": dimensions, "method": method, "seed": seed}
        job = self._job(pb.ProjectWordsRequest, words=several(words), top=top, model=model, **view)
        return cast(Projection, self.wait(job).projection)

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
        """Save a labelled map as .png or .svg. A clustering's words are coloured by cluster.

        `colour` gives words their groups, or scores. Arrows join the `pairs`.
        """
        shown = (
            _named(words, model)
            if isinstance(words, Clustering)
            else {"words": several(words), "model": model}
        )
        marks, ends = _marks(colour), list(map(_pair, items_of("pairs", pairs)))
        view = {"dimensions": dimensions, "method": method, "seed": seed, "top": top}
        return self._draw(
            pb.DrawMapRequest, path, replace, marks=marks, pairs=ends, **shown, **view
        )

    def plot_dendrogram(
        self, path: PathLike, clustering: Stored, *, model: str = MODEL, replace: bool = False
    ) -> Picture:
        named = _named(clustering, model)
        return self._draw(pb.DrawClusteringRequest, path, replace, kind="dendrogram", **named)

    def plot_validation(
        self, path: PathLike, clustering: Stored, *, model: str = MODEL, replace: bool = False
    ) -> Picture:
        """The three scores of every trial, against its number of clusters."""
        named = _named(clustering, model)
        return self._draw(pb.DrawClusteringRequest, path, replace, kind="validation", **named)

    def _draw(
        self, request: type[Message], path: PathLike, replace: bool, **values: Any
    ) -> Picture:
        target = as_path("path", path)
        image_format = file_kind(target, IMAGE_FORMATS)
        with saving(target, replace) as file:
            job = self.wait(self._job(request, format=image_format, **values))
            picture = cast(Picture, job.picture)
            fetch(self._send, picture.file, file)
        return changed(picture, file=str(target))


def _named(clustering: Stored, model: str) -> dict[str, Any]:
    if isinstance(clustering, Clustering):
        return {"clustering": clustering.name, "model": clustering.model}
    return {"clustering": clustering, "model": model}


def _marks(colour: Any) -> list[dict[str, object]]:
    if not (colour is None or hasattr(colour, "items")):
        raise wrong_type("colour", "a mapping from words to their groups or scores", colour)
    return [
        {"word": word, "group" if isinstance(value, str) else "score": value}
        for word, value in ({} if colour is None else colour).items()
    ]


def _pair(pair: object) -> dict[str, object]:
    match pair:
        case [first, second]:
            return {"first": first, "second": second}
    raise InvalidArgumentError(f"pairs must each hold two words; got {quoted(str(pair))}.")

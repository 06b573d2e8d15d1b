"""Handlers of ClusteringService."""

import hashlib
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from polyseme import settings
from polyseme.errors import (
    AlreadyExistsError,
    InvalidArgumentError,
    MissingDataError,
    UnknownWordError,
    check_choice,
    check_range,
    quoted,
)
from polyseme.v1 import clustering_pb2 as pb
from polyseme.v1.clusters_pb2 import Clustering, Picture, Projection
from polyseme.v1.store_pb2 import Job
from polyseme_services.clustering import projection
from polyseme_services.clustering.grids import FEWEST_WORDS, Grid
from polyseme_services.clustering.search import memory_for_search, search
from polyseme_services.clustering.selection import Selection, find_rows, unknown_words
from polyseme_services.clustering.stored import StoredClustering, write_clustering
from polyseme_services.index.model import Model
from polyseme_services.index.requests import Fields, for_each_word, open_model
from polyseme_services.index.service import offer_file
from polyseme_services.index.spaces.survey import apart
from polyseme_services.index.spaces.words import Words
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.base import Service
from polyseme_services.runtime.manifest import read_manifest
from polyseme_services.runtime.store import Shelf
from polyseme_services.runtime.work import Progress

_loaded = lru_cache(maxsize=8)(StoredClustering)


class ClusteringService(Service):
    def cluster_words(self, request: pb.ClusterWordsRequest) -> Job:
        model = open_model(self.models, request.model)
        chosen, shelf = _selection(model, request, FEWEST_WORDS), self._shelf(model)
        check_range("seed", request.seed, 0, 2**31 - 1)
        grid = Grid.checked(
            (len(chosen.rows), model.manifest["dimensions"]),
            memory_for_search(self.compute),
            list(request.algorithms),
            list(request.clusters),
            request.preset,
        )
        # Without a name, the same request has the same result, which is stored once.
        essence = chosen.rows.tobytes() + repr((grid, request.seed, chosen.unknown)).encode()
        name = request.name or hashlib.sha256(essence).hexdigest()[:10]
        if request.name:
            shelf.check_free(name, request.replace)
        words, seed = Words(model.folder, model.name), request.seed

        def cluster(draft: Path, progress: Progress) -> Job:
            if request.name or name not in shelf.names():
                points = words.points(chosen.rows)
                outcome = search(points, grid, seed, draft / "points", self.compute, progress)
                write_clustering(
                    draft / "new", words.model, chosen.rows, outcome, chosen.unknown, seed
                )
                read_manifest(words.folder)  # Fails if the model was replaced meanwhile.
                try:
                    shelf.publish(draft / "new", name, request.replace, progress)
                except AlreadyExistsError:
                    if request.name:
                        raise
            return Job(clustering=self._described(words.model, name))

        return self.jobs.start(cluster)

    def get_clustering(self, request: pb.GetClusteringRequest) -> Clustering:
        return self._described(open_model(self.models, request.model), request.name)

    def list_clusterings(self, request: pb.ListClusteringsRequest) -> pb.ListClusteringsResponse:
        shelf = self._shelf(open_model(self.models, request.model))
        names = [name for name in shelf.names() if name > request.page_token]
        page = names[: min(request.page_size or settings.MAX_BATCH, settings.MAX_BATCH)]
        manifests = {name: read_manifest(shelf.find(name)) for name in page}
        return pb.ListClusteringsResponse(
            clusterings=[
                {"name": name, "words": manifest["words"]}
                | {key: manifest["best"][key] for key in ("algorithm", "clusters", "silhouette")}
                for name, manifest in manifests.items()
            ],
            next_page_token=page[-1] if len(page) < len(names) else "",
        )

    def find_clusters(self, request: pb.FindClustersRequest) -> pb.FindClustersResponse:
        model = open_model(self.models, request.model)
        stored = self._stored(model, request.clustering)

        def describe(row: int) -> Fields:
            place = np.searchsorted(stored.rows, row)
            if row not in stored.rows[place : place + 1]:
                raise UnknownWordError(
                    f"{quoted(model.words[row])} is not among the words of clustering "
                    f"{quoted(request.clustering)}. Cluster a list that has it."
                )
            cluster = int(stored.clusters[place])
            return {"cluster": cluster or None, "name": stored.name_of(cluster)}

        results = for_each_word(model, request.words, np.ndarray.tolist, describe)
        return pb.FindClustersResponse(results=results)

    def export_clustering(self, request: pb.ExportClusteringRequest) -> Job:
        model = open_model(self.models, request.model)
        stored = self._stored(model, request.clustering)
        words, rows = Words(model.folder, model.name), stored.rows[stored.order]

        def export(draft: Path, progress: Progress) -> Job:
            progress("writing", 0)
            np.savetxt(draft / "vectors", words.points(rows), "%.6g", "\t")
            return Job(file=offer_file(self, draft / "vectors"))

        return self.jobs.start(export)

    def project_words(self, request: pb.ProjectWordsRequest) -> Job:
        model = open_model(self.models, request.model)
        chosen, words = _selection(model, request, 2), Words(model.folder, model.name)
        view = _view(request, len(chosen.rows))

        def place(_: Path, progress: Progress) -> Job:
            work = partial(projection.project, words.points(chosen.rows), **view)
            found = apart(work, self.compute, "projecting", progress)
            places = [
                {"word": words.model.words[row], **dict(zip("xyz", at, strict=False))}
                for row, at in zip(chosen.rows, found.tolist(), strict=True)
            ]
            return Job(
                projection=Projection(method=view["method"], places=places, unknown=chosen.unknown)
            )

        return self.jobs.start(place)

    def draw_map(self, request: pb.DrawMapRequest) -> Job:
        model = open_model(self.models, request.model)
        _check_map(request)
        marked = [mark.word for mark in request.marks]
        ends = [word for pair in request.pairs for word in (pair.first, pair.second)]
        stored = self._stored(model, request.clustering) if request.clustering else None
        if stored:
            chosen = Selection(stored.rows, [])
        elif request.words or request.HasField("top"):
            chosen = _selection(model, request, 2)
        else:
            chosen = Selection.of(model, marked + ends, None, 2)
        extra = find_rows(model, marked + ends)
        unknown = list(dict.fromkeys(chosen.unknown + unknown_words(marked + ends, extra)))
        marks, pairs = extra[: len(marked)], extra[len(marked) :].reshape(-1, 2)
        pairs = pairs[(pairs >= 0).all(axis=1)]
        rows = np.union1d(chosen.rows, pairs)
        look = _colours(request, rows, marks, stored)
        look |= _view(request, len(rows)) | {"pairs": np.searchsorted(rows, pairs)}
        words = Words(model.folder, model.name)

        def draw(image_format: str) -> bytes:
            from polyseme_services.clustering.pictures import Map

            names = [words.model.words[row] for row in rows]
            return Map(names, words.points(rows), **look).image(image_format)

        return self._start_drawing(request.format, draw, unknown)

    def draw_clustering(self, request: pb.DrawClusteringRequest) -> Job:
        check_choice("kind", request.kind, ("dendrogram", "validation"))
        model = open_model(self.models, request.model)
        stored = self._stored(model, request.clustering)
        kind, tree, rows, trials = request.kind, stored.tree, stored.rows, stored.trials
        if kind == "dendrogram" and tree is None:
            raise MissingDataError(
                f"{trials[0]['algorithm']} builds no tree. Cluster with ward, or another linkage."
            )
        words = Words(model.folder, model.name)

        def draw(image_format: str) -> bytes:
            from polyseme_services.clustering.pictures import dendrogram_image, validation_image

            if kind == "validation" or tree is None:
                return validation_image(trials, image_format)
            names, clusters = [words.model.words[row] for row in rows], trials[0]["clusters"]
            return dendrogram_image(tree, words.points(rows), names, clusters, image_format)

        return self._start_drawing(request.format, draw, [])

    def _start_drawing(self, asked: str, draw: Callable[[str], bytes], unknown: list[str]) -> Job:
        image_format = asked or settings.IMAGE_FORMATS[0]
        check_choice("format", image_format, settings.IMAGE_FORMATS)

        def picture(draft: Path, progress: Progress) -> Job:
            image = apart(partial(draw, image_format), self.compute, "drawing", progress)
            (draft / "picture").write_bytes(image)
            return Job(
                picture=Picture(file=offer_file(self, draft / "picture").id, unknown=unknown)
            )

        return self.jobs.start(picture)

    def _shelf(self, model: Model) -> Shelf:
        return Shelf("clustering", self.models.additions(model.name) / "clusterings", {})

    def _stored(self, model: Model, name: str) -> StoredClustering:
        return _loaded(self._shelf(model).find(name), model)

    def _described(self, model: Model, name: str) -> Clustering:
        stored = self._stored(model, name)
        return Clustering(
            name=name,
            model=model.name,
            best=stored.manifest["best"],
            clusters=[
                {"number": number, "name": stored.name_of(number), "words": words}
                for number, words in stored.members.items()
                if number
            ],
            noise=stored.members.get(0),
            unknown=stored.manifest["unknown"],
            trials=stored.trials,
        )


def _selection(model: Model, request: Any, fewest: int) -> Selection:
    top = request.top if request.HasField("top") else None
    return Selection.of(model, request.words, top, fewest)


def _view(request: pb.ProjectWordsRequest | pb.DrawMapRequest, words: int) -> Fields:
    method = request.method or projection.usual_method(words)
    dimensions = request.dimensions if request.HasField("dimensions") else 2
    check_choice("method", method, settings.PROJECTIONS)
    check_range("dimensions", dimensions, 2, 3)
    check_range("seed", request.seed, 0, 2**31 - 1)
    if method == "umap" and words < projection.FEWEST_WORDS_FOR_UMAP:
        raise InvalidArgumentError(
            f"umap needs {projection.FEWEST_WORDS_FOR_UMAP} words; got {words}. Use pca."
        )
    return {"method": method, "dimensions": dimensions, "seed": request.seed}


def _check_map(request: pb.DrawMapRequest) -> None:
    if request.clustering and (request.words or request.HasField("top")):
        raise InvalidArgumentError("A clustering has its own words. Give it or words, not both.")
    if len({mark.HasField("score") for mark in request.marks}) > 1:
        raise InvalidArgumentError("Give each marked word a group, or else each a score.")
    if request.pairs and request.dimensions == 3:
        raise InvalidArgumentError("Pairs are drawn in 2 dimensions. Drop dimensions.")
    check_range("The number of pairs", len(request.pairs), 0, settings.MAX_BATCH)


def _colours(
    request: pb.DrawMapRequest, rows: Ints, marks: Ints, stored: StoredClustering | None
) -> Fields:
    """The fields of a `Map` that say how its words look. `marks` are the marked words' rows."""
    if stored and not request.marks:
        cluster = dict(zip(stored.rows.tolist(), stored.clusters.tolist(), strict=True))
        # Each cluster's most central word gets a label before any second one does.
        ranks = np.arange(len(stored.order)) - np.searchsorted(
            *[np.where(stored.clusters, stored.clusters, len(stored.rows))[stored.order]] * 2
        )
        first = stored.rows[stored.order[np.argsort(ranks, kind="stable")]]
        groups = [stored.name_of(cluster.get(row, 0)) for row in rows.tolist()]
        return {"groups": groups, "labelled_first": np.searchsorted(rows, first)}
    given = dict(zip(marks.tolist(), request.marks, strict=True))
    found = [given.get(row) for row in rows.tolist()]
    look: Fields = {
        "groups": [mark.group if mark else "" for mark in found],
        "labelled_first": np.argsort([mark is None for mark in found], kind="stable"),
    }
    if request.marks and request.marks[0].HasField("score"):
        look["scores"] = np.array([mark.score if mark else np.nan for mark in found])
    return look

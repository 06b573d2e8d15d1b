"""Handlers of ClusteringService that project and draw."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from polyseme import settings
from polyseme.errors import InvalidArgumentError, MissingDataError, check_choice, check_range
from polyseme.settings import MAX_SEED
from polyseme.v1 import clustering_pb2 as pb
from polyseme.v1.clusters_pb2 import Picture, Projection
from polyseme.v1.job_pb2 import Job
from polyseme_services.clustering.drawing import projection
from polyseme_services.clustering.items import Items
from polyseme_services.clustering.selection import (
    WordSelection,
    find_rows,
    requested_words,
    unknown_words,
)
from polyseme_services.clustering.stored import StoredClustering, clustering_shelf, open_clustering
from polyseme_services.geometry.points.reading import Cloud
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.points import MAX_LABEL_LENGTH, UploadedPoints
from polyseme_services.handlers.requests import Fields, field_or_default, open_model
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import run_in_subprocess
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.model import Model

_Drawing = tuple[Callable[[str], tuple[bytes, str]], list[str]]
"""What takes a format and gives a picture's bytes and note, and the names that were not found."""
_LEAST_POINTS_IN_A_CLASS = 3
"""Labels that so many points share on average are classes, which colour a map."""


class DrawingHandlers(Service):
    """The part of ClusteringService that projects words and points, and draws pictures."""

    def project_words(self, request: pb.ProjectWordsRequest) -> Job:
        """Start a job that gives words or points coordinates in two or three dimensions."""
        model = open_model(self.models, request.model)
        uploaded, words = (
            UploadedPoints.of(self.files, request),
            WordSpace(model.folder, model.name),
        )
        chosen = WordSelection(np.arange(0), []) if uploaded else requested_words(model, request, 2)
        _check_view(request, None if uploaded else len(chosen.rows))

        def place(_: Path, progress: Progress) -> Job:
            """Project the items in a process that can be cancelled, as the job's result."""
            if uploaded:
                items = self._items_of(uploaded.read(progress), uploaded, progress)
            else:
                items = Items.of_words(words.model, chosen.rows)
            view = _projection_options(request, items)
            work = partial(projection.project, items.points, **view, is_unit=items.is_unit)
            found = run_in_subprocess(work, self.compute, "projecting", progress).tolist()
            places = [
                {"word": label, "index": n if uploaded else None}
                | dict(zip("xyz", at, strict=False))
                for n, (label, at) in enumerate(
                    zip(items.labels or [""] * len(found), found, strict=True)
                )
            ]
            return Job(
                projection=Projection(method=view["method"], places=places, unknown=chosen.unknown)
            )

        return self.jobs.start(place, uploaded.uploads if uploaded else ())

    def draw_map(self, request: pb.DrawMapRequest) -> Job:
        """Start a job that draws a labelled map of words or points, as a file for download.

        They are the uploaded points, or what a stored clustering holds, or else the requested
        words, or else the ones that the marks and pairs name. The known pairs' words are always
        added, and arrows join them. Names that are not found are listed in the result.
        """
        model = open_model(self.models, request.model)
        _check_map_request(request)
        _check_view(request, None)
        if uploaded := UploadedPoints.of(self.files, request):

            def of_upload(progress: Progress) -> _Drawing:
                """Read the uploaded points, and plan their map."""
                items = self._items_of(uploaded.read(progress), uploaded, progress)
                return _map_of_points(request, items, None)

            return self._start_drawing(request.format, of_upload, uploaded.uploads)
        name = request.clustering
        stored = open_clustering(self.models, model, name) if name else None
        if stored and stored.cloud:
            later = self._stored_for_job(model, name)
            return self._start_drawing(
                request.format, lambda _: _map_of_points(request, later().items, later())
            )
        drawing = _map_of_words(request, model, stored)
        return self._start_drawing(request.format, lambda _: drawing)

    def draw_clustering(self, request: pb.DrawClusteringRequest) -> Job:
        """Start a job that draws a stored clustering's dendrogram, or its trials' scores."""
        check_choice("kind", request.kind, ("dendrogram", "validation"))
        stored = self._stored_for_job(open_model(self.models, request.model), request.clustering)
        kind, tree, trials = request.kind, stored().tree, stored().trials
        if kind == "dendrogram" and tree is None:
            raise MissingDataError(
                f"A dendrogram needs a tree, and {trials[0]['algorithm']} builds no tree. "
                'Cluster with `algorithm="ward"`, or another linkage.'
            )

        def draw(image_format: str) -> tuple[bytes, str]:
            """Render the plot. Only the job imports Matplotlib."""
            from polyseme_services.clustering.drawing import pictures

            if kind == "validation" or tree is None:
                return pictures.validation_image(trials, image_format)
            clusters = trials[0]["clusters"]
            return pictures.dendrogram_image(tree, stored().items, clusters, image_format)

        return self._start_drawing(request.format, lambda _: (draw, []))

    def _items_of(self, cloud: Cloud, uploaded: UploadedPoints, progress: Progress) -> Items:
        """Give uploaded points their coordinates, in a process of its own if that takes long."""
        work = partial(Items.of_cloud, cloud, uploaded.options.unit)
        return (
            run_in_subprocess(work, self.compute, "placing", progress)
            if cloud.is_distances
            else work()
        )

    def _stored_for_job(self, model: Model, name: str) -> Callable[[], StoredClustering]:
        """Find a model's clustering, and return what opens it in any process, without its data."""
        folder = clustering_shelf(self.models, model).find(name)
        words = WordSpace(model.folder, model.name)
        return lambda: words.model.derived(StoredClustering, folder, words.model)

    def _start_drawing(
        self, asked: str, plan: Callable[[Progress], _Drawing], uploads: Sequence[str] = ()
    ) -> Job:
        """Start a job that draws in a process of its own, and offers the file for download.

        Args:
            asked: The image format that was requested, or "" for the default.
            plan: Prepares the drawing, within the job.
            uploads: The ids of the files to delete when the job ends.
        """
        image_format = asked or settings.IMAGE_FORMATS[0]
        check_choice("format", image_format, settings.IMAGE_FORMATS)

        def picture(draft: Path, progress: Progress) -> Job:
            """Draw into the job's `draft` folder, and offer the file for download."""
            (draw, unknown), path = plan(progress), draft / "picture"
            work = partial(draw, image_format)
            data, note = run_in_subprocess(work, self.compute, "drawing", progress)
            path.write_bytes(data)
            return Job(picture=Picture(file=self.files.offer(path).id, unknown=unknown, note=note))

        return self.jobs.start(picture, uploads)


def _map_of_words(
    request: pb.DrawMapRequest, model: Model, stored: StoredClustering | None
) -> _Drawing:
    """Plan the map of a model's words that a request, or its `stored` clustering, names."""
    marked = [mark.word for mark in request.marks]
    ends = [word for pair in request.pairs for word in (pair.first, pair.second)]
    if stored:
        chosen = WordSelection(stored.rows, [])
    elif request.words or request.HasField("top"):
        chosen = requested_words(model, request, 2)
    else:
        chosen = WordSelection.of(model, marked + ends, None, 2)
    extra = find_rows(model, marked + ends)
    unknown = list(dict.fromkeys(chosen.unknown + unknown_words(marked + ends, extra)))
    pairs = extra[len(marked) :].reshape(-1, 2)
    pairs = pairs[(pairs >= 0).all(axis=1)]
    rows, words = np.union1d(chosen.rows, pairs), WordSpace(model.folder, model.name)
    _check_view(request, len(rows))
    look = _colouring(rows, dict(zip(extra.tolist(), request.marks, strict=False)), stored)
    look["pairs"] = np.searchsorted(rows, pairs)
    return partial(_draw_map, request, lambda: Items.of_words(words.model, rows), look), unknown


def _map_of_points(
    request: pb.DrawMapRequest, items: Items, stored: StoredClustering | None
) -> _Drawing:
    """Plan the map of a user's points, which are those of the `stored` clustering if there is one.

    A mark colours all the points with its label, and an arrow joins the first ones.
    """
    marks = {place: mark for mark in request.marks for place in items.called(mark.word)}
    look = _colouring(np.arange(len(items.points)), marks, stored)
    if not (marks or stored) and 0 < _LEAST_POINTS_IN_A_CLASS * len({*items.labels}) <= len(
        items.points
    ):
        look = {"groups": items.labels, "labelled_first": np.arange(0)}
    ends = [(items.called(pair.first), items.called(pair.second)) for pair in request.pairs]
    look["pairs"] = np.array([(a[0], b[0]) for a, b in ends if a and b], np.intp).reshape(-1, 2)
    names = [mark.word for mark in request.marks]
    names += [name for pair in request.pairs for name in (pair.first, pair.second)]
    unknown = dict.fromkeys(name[:MAX_LABEL_LENGTH] for name in names if not items.called(name))
    return partial(_draw_map, request, lambda: items, look), list(unknown)


def _draw_map(
    request: pb.DrawMapRequest, load: Callable[[], Items], look: Fields, image_format: str
) -> tuple[bytes, str]:
    """Render a `WordMap` with the fields `look`. Only the job imports Matplotlib."""
    from polyseme_services.clustering.drawing.pictures import WordMap

    items = load()
    return WordMap(items, **look, **_projection_options(request, items)).image(image_format)


def _check_view(request: pb.ProjectWordsRequest | pb.DrawMapRequest, count: int | None) -> None:
    """Check a request's method, dimensions and seed, for `count` items if that is known yet."""
    check_choice("method", request.method or settings.PROJECTIONS[0], settings.PROJECTIONS)
    check_range("dimensions", field_or_default(request, "dimensions", 2), 2, 3)
    check_range("seed", request.seed, 0, MAX_SEED)
    if request.method == "umap" and count and count < projection.FEWEST_WORDS_FOR_UMAP:
        raise InvalidArgumentError(
            f'`method="umap"` needs {projection.FEWEST_WORDS_FOR_UMAP} words or points; '
            f'got {count}. Pass `method="pca"`.'
        )


def _projection_options(
    request: pb.ProjectWordsRequest | pb.DrawMapRequest, items: Items
) -> Fields:
    """Return a request's method, dimensions and seed for these items, as keywords of `project`."""
    (count, width), dimensions = items.points.shape, field_or_default(request, "dimensions", 2)
    _check_view(request, count)
    # Points that fit the map as they are would only be distorted by UMAP.
    usual = "pca" if width <= dimensions and not items.is_unit else projection.default_method(count)
    return {"method": request.method or usual, "dimensions": dimensions, "seed": request.seed}


def _check_map_request(request: pb.DrawMapRequest) -> None:
    """Raise `InvalidArgumentError` if a map's options conflict, or it has too many pairs."""
    if request.clustering and (request.words or request.HasField("top")):
        raise InvalidArgumentError("A clustering has its own words. Give no others, nor `top`.")
    if len({mark.HasField("score") for mark in request.marks}) > 1:
        raise InvalidArgumentError("In `colour`, give every word a group, or every word a score.")
    if request.pairs and request.dimensions == 3:
        raise InvalidArgumentError("`pairs` are drawn only in a plane. Pass `dimensions=2`.")
    check_range("The number of pairs", len(request.pairs), 0, settings.MAX_BATCH)


def _colouring(rows: Ints, marks: dict[int, pb.Mark], stored: StoredClustering | None) -> Fields:
    """Return the fields of a `WordMap` that colour its items and order their labels.

    Marks give groups or scores, and marked items are labelled first. Without marks, a stored
    clustering gives the groups, and its central items are labelled first.

    Args:
        rows: The rows of the items on the map, in their model or cloud, ascending.
        marks: The request's marks, by the rows that they name.
        stored: The clustering that is drawn, if any.
    """
    if stored and not marks:
        cluster = dict(zip(stored.rows.tolist(), stored.clusters.tolist(), strict=True))
        groups = [stored.name_of(cluster.get(row, 0)) for row in rows.tolist()]
        return {"groups": groups, "labelled_first": np.searchsorted(rows, stored.central_first)}
    found = [marks.get(row) for row in rows.tolist()]
    look: Fields = {
        "groups": [mark.group if mark else "" for mark in found],
        "labelled_first": np.argsort([mark is None for mark in found], kind="stable"),
    }
    if any(mark.HasField("score") for mark in marks.values()):
        look["scores"] = np.array([mark.score if mark else np.nan for mark in found])
    return look

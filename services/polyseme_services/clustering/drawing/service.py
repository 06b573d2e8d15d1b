"""Handlers of ClusteringService that project and draw."""

from collections.abc import Callable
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
from polyseme_services.clustering.selection import (
    WordSelection,
    find_rows,
    requested_words,
    unknown_words,
)
from polyseme_services.clustering.stored import StoredClustering, open_clustering
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import Fields, field_or_default, open_model
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import run_in_subprocess
from polyseme_services.runtime.work import Progress


class DrawingHandlers(Service):
    """The part of ClusteringService that projects words and draws pictures."""

    def project_words(self, request: pb.ProjectWordsRequest) -> Job:
        """Start a job that gives the requested words coordinates in two or three dimensions."""
        model = open_model(self.models, request.model)
        chosen, words = requested_words(model, request, 2), WordSpace(model.folder, model.name)
        view = _projection_options(request, len(chosen.rows))

        def place(_: Path, progress: Progress) -> Job:
            """Project the words in a process that can be cancelled, as the job's result."""
            work = partial(projection.project, words.points(chosen.rows), **view)
            found = run_in_subprocess(work, self.compute, "projecting", progress)
            places = [
                {"word": words.model.words[row], **dict(zip("xyz", at, strict=False))}
                for row, at in zip(chosen.rows, found.tolist(), strict=True)
            ]
            return Job(
                projection=Projection(method=view["method"], places=places, unknown=chosen.unknown)
            )

        return self.jobs.start(place)

    def draw_map(self, request: pb.DrawMapRequest) -> Job:
        """Start a job that draws a labelled map of words, as a file for download.

        The words are those of a stored clustering, or else the requested ones, or else the ones
        that the marks and pairs name. The known pairs' words are always added, and arrows join
        them. Words that the model lacks are listed in the result.
        """
        model = open_model(self.models, request.model)
        _check_map_request(request)
        marked = [mark.word for mark in request.marks]
        ends = [word for pair in request.pairs for word in (pair.first, pair.second)]
        stored = (
            open_clustering(self.models, model, request.clustering) if request.clustering else None
        )
        if stored:
            chosen = WordSelection(stored.rows, [])
        elif request.words or request.HasField("top"):
            chosen = requested_words(model, request, 2)
        else:
            chosen = WordSelection.of(model, marked + ends, None, 2)
        extra = find_rows(model, marked + ends)
        unknown = list(dict.fromkeys(chosen.unknown + unknown_words(marked + ends, extra)))
        marks, pairs = extra[: len(marked)], extra[len(marked) :].reshape(-1, 2)
        pairs = pairs[(pairs >= 0).all(axis=1)]
        rows = np.union1d(chosen.rows, pairs)
        look = _colouring(request, rows, marks, stored)
        look |= _projection_options(request, len(rows)) | {"pairs": np.searchsorted(rows, pairs)}
        words = WordSpace(model.folder, model.name)

        def draw(image_format: str) -> bytes:
            """Render the map as the bytes of a file. Only the job imports Matplotlib."""
            from polyseme_services.clustering.drawing.pictures import WordMap

            names = words.model.words_at(rows)
            return WordMap(names, words.points(rows), **look).image(image_format)

        return self._start_drawing(request.format, draw, unknown)

    def draw_clustering(self, request: pb.DrawClusteringRequest) -> Job:
        """Start a job that draws a stored clustering's dendrogram, or its trials' scores."""
        check_choice("kind", request.kind, ("dendrogram", "validation"))
        model = open_model(self.models, request.model)
        stored = open_clustering(self.models, model, request.clustering)
        kind, tree, rows, trials = request.kind, stored.tree, stored.rows, stored.trials
        if kind == "dendrogram" and tree is None:
            raise MissingDataError(
                f"A dendrogram needs a tree, and {trials[0]['algorithm']} builds no tree. "
                'Cluster with `algorithm="ward"`, or another linkage.'
            )
        words = WordSpace(model.folder, model.name)

        def draw(image_format: str) -> bytes:
            """Render the plot as the bytes of a file. Only the job imports Matplotlib."""
            from polyseme_services.clustering.drawing import pictures

            if kind == "validation" or tree is None:
                return pictures.validation_image(trials, image_format)
            names, clusters = words.model.words_at(rows), trials[0]["clusters"]
            points = words.points(rows)
            return pictures.dendrogram_image(tree, points, names, clusters, image_format)

        return self._start_drawing(request.format, draw, [])

    def _start_drawing(self, asked: str, draw: Callable[[str], bytes], unknown: list[str]) -> Job:
        """Start a job that calls `draw` in a process of its own, and offers the file for download.

        Args:
            asked: The image format that was requested, or "" for the default.
            draw: Takes the format, and returns the file's bytes.
            unknown: The requested words that the model lacks, to report with the picture.
        """
        image_format = asked or settings.IMAGE_FORMATS[0]
        check_choice("format", image_format, settings.IMAGE_FORMATS)

        def picture(draft: Path, progress: Progress) -> Job:
            """Draw into the job's `draft` folder, and offer the file for download."""
            work, path = partial(draw, image_format), draft / "picture"
            path.write_bytes(run_in_subprocess(work, self.compute, "drawing", progress))
            return Job(picture=Picture(file=self.files.offer(path).id, unknown=unknown))

        return self.jobs.start(picture)


def _projection_options(request: pb.ProjectWordsRequest | pb.DrawMapRequest, words: int) -> Fields:
    """Check a request's method, dimensions and seed, and return them as keywords of `project`.

    `words` is the number of words to project, which decides the default method.
    """
    method = request.method or projection.default_method(words)
    dimensions = field_or_default(request, "dimensions", 2)
    check_choice("method", method, settings.PROJECTIONS)
    check_range("dimensions", dimensions, 2, 3)
    check_range("seed", request.seed, 0, MAX_SEED)
    if method == "umap" and words < projection.FEWEST_WORDS_FOR_UMAP:
        raise InvalidArgumentError(
            f'`method="umap"` needs {projection.FEWEST_WORDS_FOR_UMAP} words or more; got {words}. '
            'Pass `method="pca"`.'
        )
    return {"method": method, "dimensions": dimensions, "seed": request.seed}


def _check_map_request(request: pb.DrawMapRequest) -> None:
    """Raise `InvalidArgumentError` if a map's options conflict, or it has too many pairs."""
    if request.clustering and (request.words or request.HasField("top")):
        raise InvalidArgumentError("A clustering has its own words. Give no others, nor `top`.")
    if len({mark.HasField("score") for mark in request.marks}) > 1:
        raise InvalidArgumentError("In `colour`, give every word a group, or every word a score.")
    if request.pairs and request.dimensions == 3:
        raise InvalidArgumentError("`pairs` are drawn only in a plane. Pass `dimensions=2`.")
    check_range("The number of pairs", len(request.pairs), 0, settings.MAX_BATCH)


def _colouring(
    request: pb.DrawMapRequest, rows: Ints, marks: Ints, stored: StoredClustering | None
) -> Fields:
    """Return the fields of a `WordMap` that colour its words and order their labels.

    The request's marks give groups or scores, and marked words are labelled first. Without marks, a
    stored clustering gives the groups, and its central words are labelled first.

    Args:
        request: The request for the map.
        rows: The model's rows of the words on the map, ascending.
        marks: The model's row of each of the request's marks, or −1.
        stored: The clustering that is drawn, if any.
    """
    if stored and not request.marks:
        cluster = dict(zip(stored.rows.tolist(), stored.clusters.tolist(), strict=True))
        groups = [stored.name_of(cluster.get(row, 0)) for row in rows.tolist()]
        return {"groups": groups, "labelled_first": np.searchsorted(rows, stored.central_first)}
    given = dict(zip(marks.tolist(), request.marks, strict=True))
    found = [given.get(row) for row in rows.tolist()]
    look: Fields = {
        "groups": [mark.group if mark else "" for mark in found],
        "labelled_first": np.argsort([mark is None for mark in found], kind="stable"),
    }
    if request.marks and request.marks[0].HasField("score"):
        look["scores"] = np.array([mark.score if mark else np.nan for mark in found])
    return look

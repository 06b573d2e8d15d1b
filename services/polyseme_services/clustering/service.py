"""Handlers of ClusteringService."""

import hashlib
from pathlib import Path

import numpy as np

from polyseme import settings
from polyseme.errors import AlreadyExistsError, UnknownWordError, check_range, quoted
from polyseme.settings import MAX_SEED
from polyseme.v1 import clustering_pb2 as pb
from polyseme.v1.clusters_pb2 import Clustering
from polyseme.v1.job_pb2 import Job
from polyseme_services.clustering.algorithms import NEED_DISTANCES
from polyseme_services.clustering.drawing.service import DrawingHandlers
from polyseme_services.clustering.grids import FEWEST_WORDS, THESIS_ALGORITHMS, Grid
from polyseme_services.clustering.items import Items
from polyseme_services.clustering.search import grid_search, memory_for_search
from polyseme_services.clustering.selection import requested_words
from polyseme_services.clustering.stored import (
    StoredClustering,
    clustering_shelf,
    open_clustering,
    write_clustering,
)
from polyseme_services.geometry.points.cloud import needs_coordinates
from polyseme_services.geometry.points.reading import Cloud
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.points import MAX_LABEL_LENGTH, UploadedPoints
from polyseme_services.handlers.requests import Fields, for_each_word, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.model import Model


class ClusteringService(DrawingHandlers):
    """Clusters words or points, and reads, exports and draws the stored clusterings."""

    def cluster_words(self, request: pb.ClusterWordsRequest) -> Job:
        """Start a job that searches for the best clustering of words or points, and stores it.

        A clustering that is given no name is named by a hash of the request, so the same request
        finds it again and is not recomputed, unless it has `replace`.
        """
        model = open_model(self.models, request.model)
        check_range("seed", request.seed, 0, MAX_SEED)
        shelf = clustering_shelf(self.models, model)
        uploaded, words = (
            UploadedPoints.of(self.files, request),
            WordSpace(model.folder, model.name),
        )
        chosen = None if uploaded else requested_words(model, request, FEWEST_WORDS)
        if chosen:  # Words are refused at once, and points when their file has been read.
            self._grid(request, (len(chosen.rows), model.manifest["dimensions"]), "words")
        held = [shelf.destination(request.name, request.replace)] if request.name else []

        def cluster(draft: Path, progress: Progress) -> Job:
            """Search and publish, unless this request's result is stored, and return it."""
            rows, unknown, matrix = None, [], None
            if uploaded:
                cloud = uploaded.read(progress)
                _check_cloud(cloud, request)
                items = self._items_of(cloud, uploaded, progress)
                matrix = cloud.values if cloud.is_distances else None
                fingerprint = hashlib.sha256(np.ascontiguousarray(cloud.values).data)
                fingerprint.update(repr((items.labels, items.is_unit, cloud.is_distances)).encode())
            elif chosen:
                rows, unknown = chosen.rows, chosen.unknown
                items = Items.of_words(words.model, rows)
                fingerprint = hashlib.sha256(rows.tobytes())
            grid, seed = self._grid(request, items.points.shape, items.noun), request.seed
            # Without a name, the same request has the same result, which is stored once.
            fingerprint.update(repr((settings.VERSION, grid, seed, unknown)).encode())
            name = request.name or fingerprint.hexdigest()[:10]
            if request.name or request.replace or name not in shelf.names():
                where = draft / "points", self.compute, progress
                outcome = grid_search(items.points, grid, seed, *where, items.is_unit, matrix)
                write_clustering(draft / "new", items, rows, outcome, unknown, seed)
                read_manifest(words.folder)  # Fails if the model was replaced meanwhile.
                try:
                    shelf.destination(name, request.replace).publish(draft / "new", progress)
                except AlreadyExistsError:
                    if request.name:
                        raise
            return Job(clustering=self._clustering_message(words.model, name))

        return self.jobs.start(cluster, uploaded.uploads if uploaded else (), held)

    def delete_clustering(self, request: pb.DeleteClusteringRequest) -> pb.DeleteClusteringResponse:
        """Delete a model's stored clustering, and the records of the jobs that made or read it."""
        shelf = clustering_shelf(self.models, open_model(self.models, request.model))
        shelf.delete(request.clustering)
        self.jobs.forget(shelf.link(request.clustering), cancel_readers=True)
        return pb.DeleteClusteringResponse()

    def get_clustering(self, request: pb.GetClusteringRequest) -> Clustering:
        """Return a model's stored clustering by its name, with its words and trials."""
        return self._clustering_message(open_model(self.models, request.model), request.name)

    def list_clusterings(self, request: pb.ListClusteringsRequest) -> pb.ListClusteringsResponse:
        """Return one page of a model's clusterings, each with a summary of its best trial."""
        shelf = clustering_shelf(self.models, open_model(self.models, request.model))
        page, token = shelf.page(request.page_token, request.page_size)
        manifests = {name: read_manifest(shelf.find(name)) for name in page}
        return pb.ListClusteringsResponse(
            clusterings=[
                {"name": name, "words": manifest["words"]}
                | {key: manifest["best"][key] for key in ("algorithm", "clusters", "silhouette")}
                for name, manifest in manifests.items()
            ],
            next_page_token=token,
        )

    def find_clusters(self, request: pb.FindClustersRequest) -> pb.FindClustersResponse:
        """Look up the cluster of each word or point in a stored clustering. Each fails alone."""
        model = open_model(self.models, request.model)
        stored = open_clustering(self.models, model, request.clustering)
        if stored.cloud:
            check_range("The number of `words`", len(request.words), 0, settings.MAX_BATCH)
            found = [
                _point_fields(stored, name, stored.cloud.called(name)) for name in request.words
            ]
            return pb.FindClustersResponse(results=found)

        def describe(row: int) -> Fields:
            """Return the number and name of the cluster of the word in `row`. Noise has neither."""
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
        """Start a job that writes a clustering's unit vectors or points to a file for download.

        The file is tab-separated, with one vector on each line, cluster by cluster.
        """
        model = open_model(self.models, request.model)
        stored = self._stored_for_job(model, request.clustering)

        def export(draft: Path, progress: Progress) -> Job:
            """Write the vectors in the job's `draft` folder, and offer the file for download."""
            progress("writing", 0)
            items, order = stored().items, stored().order
            np.savetxt(
                draft / "vectors", items.points[order], f"%.{6 if items.is_unit else 15}g", "\t"
            )
            return Job(file=self.files.offer(draft / "vectors"))

        return self.jobs.start(export)

    def _grid(self, request: pb.ClusterWordsRequest, shape: tuple[int, ...], noun: str) -> Grid:
        """Check and return the settings to try on the `noun` of an array of this shape."""
        asked = list(request.algorithms), list(request.clusters), request.preset
        return Grid.checked(shape, memory_for_search(self.compute), *asked, noun)

    def _clustering_message(self, model: Model, name: str) -> Clustering:
        """Read the model's stored clustering `name` into a `Clustering` message."""
        stored = open_clustering(self.models, model, name)
        noise = stored.members.get(0, [])
        return Clustering(
            name=name,
            model=model.name,
            best=stored.manifest["best"],
            clusters=[
                {"number": number, "name": stored.name_of(number), "words": stored.names(rows)}
                | {"indices": rows if stored.cloud else None}
                for number, rows in stored.members.items()
                if number
            ],
            noise=stored.names(noise),
            noise_indices=noise if stored.cloud else None,
            unknown=stored.manifest["unknown"],
            trials=stored.trials,
        )


def _check_cloud(cloud: Cloud, request: pb.ClusterWordsRequest) -> None:
    """Refuse too few points, and a distance matrix for an algorithm that needs coordinates."""
    check_range("The number of points", len(cloud.values), FEWEST_WORDS, settings.MAX_POINTS)
    for name in request.algorithms or THESIS_ALGORITHMS * (request.preset == "thesis"):
        if cloud.is_distances and name in {*settings.CLUSTERING_ALGORITHMS} - {*NEED_DISTANCES}:
            raise needs_coordinates(
                name, f"As `algorithm`, choose from {', '.join(NEED_DISTANCES)}"
            )


def _point_fields(stored: StoredClustering, name: str, places: list[int]) -> Fields:
    """Return the fields of a `Member` for the point called `name`, which is at one of `places`."""
    if len(places) != 1:
        problem = f"{len(places):,} points of the clustering are called {quoted(name)}."
        error = UnknownWordError(f"{problem} Give a label that one has, or its number from 0.")
        return {"word": name[:MAX_LABEL_LENGTH], "error": error_message(error)}
    cluster = int(stored.clusters[places[0]])
    found = {"word": stored.names(places)[0], "index": places[0], "cluster": cluster or None}
    return found | {"name": stored.name_of(cluster)}

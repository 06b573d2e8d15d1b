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
from polyseme_services.clustering.drawing.service import DrawingHandlers
from polyseme_services.clustering.grids import FEWEST_WORDS, Grid
from polyseme_services.clustering.search import grid_search, memory_for_search
from polyseme_services.clustering.selection import requested_words
from polyseme_services.clustering.stored import clustering_shelf, open_clustering, write_clustering
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.requests import Fields, for_each_word, open_model
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.model import Model


class ClusteringService(DrawingHandlers):
    """Clusters a model's words, and reads, exports and draws the stored clusterings."""

    def cluster_words(self, request: pb.ClusterWordsRequest) -> Job:
        """Start a job that searches for the best clustering of some words, and stores it.

        A clustering that is given no name is named by a hash of the request, so the same request
        finds it again and is not recomputed, unless it has `replace`.
        """
        model = open_model(self.models, request.model)
        chosen = requested_words(model, request, FEWEST_WORDS)
        shelf = clustering_shelf(self.models, model)
        check_range("seed", request.seed, 0, MAX_SEED)
        grid = Grid.checked(
            (len(chosen.rows), model.manifest["dimensions"]),
            memory_for_search(self.compute),
            list(request.algorithms),
            list(request.clusters),
            request.preset,
        )
        # Without a name, the same request has the same result, which is stored once.
        asked = settings.VERSION, grid, request.seed, chosen.unknown
        fingerprint = chosen.rows.tobytes() + repr(asked).encode()
        name = request.name or hashlib.sha256(fingerprint).hexdigest()[:10]
        held = [shelf.destination(name, request.replace)] if request.name else []
        words, seed = WordSpace(model.folder, model.name), request.seed

        def cluster(draft: Path, progress: Progress) -> Job:
            """Search and publish, unless this request's result is stored, and return it."""
            if request.name or request.replace or name not in shelf.names():
                points = words.points(chosen.rows)
                outcome = grid_search(points, grid, seed, draft / "points", self.compute, progress)
                write_clustering(
                    draft / "new", words.model, chosen.rows, outcome, chosen.unknown, seed
                )
                read_manifest(words.folder)  # Fails if the model was replaced meanwhile.
                try:
                    shelf.destination(name, request.replace).publish(draft / "new", progress)
                except AlreadyExistsError:
                    if request.name:
                        raise
            return Job(clustering=self._clustering_message(words.model, name))

        return self.jobs.start(cluster, destinations=held)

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
        """Look up the cluster of each word in a stored clustering. A word fails alone."""
        model = open_model(self.models, request.model)
        stored = open_clustering(self.models, model, request.clustering)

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
        """Start a job that writes the clustered words' unit vectors to a file for download.

        The file is tab-separated, with one vector on each line, cluster by cluster.
        """
        model = open_model(self.models, request.model)
        stored = open_clustering(self.models, model, request.clustering)
        words, rows = WordSpace(model.folder, model.name), stored.rows[stored.order]

        def export(draft: Path, progress: Progress) -> Job:
            """Write the vectors in the job's `draft` folder, and offer the file for download."""
            progress("writing", 0)
            np.savetxt(draft / "vectors", words.points(rows), "%.6g", "\t")
            return Job(file=self.files.offer(draft / "vectors"))

        return self.jobs.start(export)

    def _clustering_message(self, model: Model, name: str) -> Clustering:
        """Read the model's stored clustering `name` into a `Clustering` message."""
        stored = open_clustering(self.models, model, name)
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

"""The calls that list and delete what the store holds."""

from polyseme.client.base.batches import Batches
from polyseme.results.base import Results
from polyseme.results.jobs import Job
from polyseme.results.models import Corpus, Model
from polyseme.v1 import store_pb2


class Store(Batches):
    def models(self) -> Results[Model]:
        return self._all_pages(store_pb2.ListModelsRequest, "models")

    def corpora(self) -> Results[Corpus]:
        """Those that `create_corpus` made. The text of `train` is part of its model."""
        return self._all_pages(store_pb2.ListCorporaRequest, "corpora")

    def jobs(self) -> Results[Job]:
        """Newest first, with their errors. `job(id)` also gives a job's result."""
        return self._all_pages(store_pb2.ListJobsRequest, "jobs")

    def delete_model(self, name: str) -> None:
        """With its text, senses, predictors and clusterings. This cannot be undone."""
        self._call(store_pb2.DeleteModelRequest, name=name)

    def delete_corpus(self, name: str) -> None:
        """Models that were trained on it keep their own copies."""
        self._call(store_pb2.DeleteCorpusRequest, name=name)

"""Handlers of StoreService."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from polyseme.errors import NotFoundError
from polyseme.v1 import store_pb2 as pb
from polyseme_services.catalogue.descriptions import describe_corpus, describe_model
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.store.shelves import Shelf

T = TypeVar("T")


class StoreService(Service):
    def list_models(self, request: pb.ListModelsRequest) -> pb.ListModelsResponse:
        page, token = self.models.page(request.page_token, request.page_size)
        return pb.ListModelsResponse(
            models=_described(self.models, page, describe_model),
            next_page_token=token,
        )

    def delete_model(self, request: pb.DeleteModelRequest) -> pb.DeleteModelResponse:
        self._delete(self.models, request.name, cancel_readers=True)
        return pb.DeleteModelResponse()

    def list_corpora(self, request: pb.ListCorporaRequest) -> pb.ListCorporaResponse:
        page, token = self.corpora.page(request.page_token, request.page_size)
        return pb.ListCorporaResponse(
            corpora=_described(self.corpora, page, describe_corpus), next_page_token=token
        )

    def delete_corpus(self, request: pb.DeleteCorpusRequest) -> pb.DeleteCorpusResponse:
        # A training that has begun has its own copy of the corpus, and can go on.
        self._delete(self.corpora, request.name, cancel_readers=False)
        return pb.DeleteCorpusResponse()

    def list_jobs(self, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
        page, token = self.jobs.page(request.page_token, request.page_size)
        return pb.ListJobsResponse(jobs=map(_for_caller, page), next_page_token=token)

    def get_job(self, request: pb.GetJobRequest) -> pb.Job:
        if CALL.get().may_write:
            return self.jobs.get(request.id)
        return _for_caller(self.jobs.get_without_result(request.id))

    def cancel_job(self, request: pb.CancelJobRequest) -> pb.Job:
        return self.jobs.cancel(request.id)

    def upload_file(self, request: pb.UploadFileRequest) -> pb.File:
        file_id = request.id or self.files.create(request.name)
        return pb.File(id=file_id, size=self.files.append(file_id, request.offset, request.data))

    def download_file(self, request: pb.DownloadFileRequest) -> pb.DownloadFileResponse:
        return pb.DownloadFileResponse(data=self.files.read(request.id, request.offset))

    def delete_file(self, request: pb.DeleteFileRequest) -> pb.DeleteFileResponse:
        self.files.delete(request.id)
        return pb.DeleteFileResponse()

    def _delete(self, shelf: Shelf, name: str, cancel_readers: bool) -> None:
        link = shelf.link(name)
        try:
            shelf.delete(name)
        except NotFoundError:  # An earlier deletion may have been cut off halfway.
            self.jobs.forget(link, cancel_readers)
            raise
        self.jobs.forget(link, cancel_readers)


def _for_caller(job: pb.Job) -> pb.Job:
    """An error's message can quote the job's files, so a read-only key gets only its reason."""
    if job.HasField("error") and not CALL.get().may_write:
        job.error.message = "The job did not succeed. A read-write key is needed to see why."
    return job


def _described(shelf: Shelf, names: list[str], describe: Callable[[str, Path], T]) -> Iterator[T]:
    for name in names:
        with suppress(NotFoundError):  # It was deleted since it was listed.
            yield describe(name, shelf.find(name))

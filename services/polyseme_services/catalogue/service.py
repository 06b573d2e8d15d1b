"""Handlers of StoreService."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from polyseme.errors import NotFoundError
from polyseme.v1 import store_pb2 as pb
from polyseme_services.catalogue.descriptions import describe_corpus, describe_model
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.store.shelves import Shelf
from polyseme_services.runtime.work import T


class StoreService(Service):
    """Lists and deletes models and corpora, follows jobs, and moves files in and out."""

    def list_models(self, request: pb.ListModelsRequest) -> pb.ListModelsResponse:
        """Describe one page of the store's models, in order of name."""
        page, token = self.models.page(request.page_token, request.page_size)
        models = _describe_each(self.models, page, describe_model)
        return pb.ListModelsResponse(models=models, next_page_token=token)

    def delete_model(self, request: pb.DeleteModelRequest) -> pb.DeleteModelResponse:
        """Delete a model and its jobs' records, and cancel the jobs that are reading it."""
        self._delete(self.models, request.name, cancel_readers=True)
        return pb.DeleteModelResponse()

    def list_corpora(self, request: pb.ListCorporaRequest) -> pb.ListCorporaResponse:
        """Describe one page of the store's corpora, in order of name."""
        page, token = self.corpora.page(request.page_token, request.page_size)
        corpora = _describe_each(self.corpora, page, describe_corpus)
        return pb.ListCorporaResponse(corpora=corpora, next_page_token=token)

    def delete_corpus(self, request: pb.DeleteCorpusRequest) -> pb.DeleteCorpusResponse:
        """Delete a corpus. A training that has begun has its own copy, and goes on."""
        self._delete(self.corpora, request.name, cancel_readers=False)
        return pb.DeleteCorpusResponse()

    def list_jobs(self, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
        """List one page of jobs, newest first and without their results."""
        page, token = self.jobs.page(request.page_token, request.page_size)
        return pb.ListJobsResponse(jobs=map(_hide_error_text, page), next_page_token=token)

    def get_job(self, request: pb.GetJobRequest) -> pb.Job:
        """Return a job's state. A read-only key gets neither its result nor its error's text."""
        if CALL.get().may_write:
            return self.jobs.get(request.id)
        return _hide_error_text(self.jobs.get_without_result(request.id))

    def cancel_job(self, request: pb.CancelJobRequest) -> pb.Job:
        """Ask a job to stop, and return its current state."""
        return self.jobs.cancel(request.id)

    def upload_file(self, request: pb.UploadFileRequest) -> pb.File:
        """Append a chunk to an upload, which is created if the request gives no id."""
        file_id = request.id or self.files.create(request.name)
        return pb.File(id=file_id, size=self.files.append(file_id, request.offset, request.data))

    def download_file(self, request: pb.DownloadFileRequest) -> pb.DownloadFileResponse:
        """Return the chunk of a file that begins at the request's offset."""
        return pb.DownloadFileResponse(data=self.files.read(request.id, request.offset))

    def delete_file(self, request: pb.DeleteFileRequest) -> pb.DeleteFileResponse:
        """Delete an upload or an export, if it exists."""
        self.files.delete(request.id)
        return pb.DeleteFileResponse()

    def _delete(self, shelf: Shelf, name: str, cancel_readers: bool) -> None:
        """Delete a model or a corpus from its shelf, and then the records of its jobs.

        The records go even if the name is not found, since an earlier deletion may have been cut
        off halfway. `cancel_readers` also cancels or forgets the jobs that read it.
        """
        link = shelf.link(name)
        try:
            shelf.delete(name)
        except NotFoundError:
            self.jobs.forget(link, cancel_readers)
            raise
        self.jobs.forget(link, cancel_readers)


def _hide_error_text(job: pb.Job) -> pb.Job:
    """Replace the text of a job's error if the caller's key is read-only, and return the job.

    That text can quote the job's files, so such a caller gets only the error's reason.
    """
    if job.HasField("error") and not CALL.get().may_write:
        job.error.message = "The job did not succeed. A read-write key is needed to see why."
    return job


def _describe_each(
    shelf: Shelf, names: list[str], describe: Callable[[str, Path], T]
) -> Iterator[T]:
    """Yield `describe(name, folder)` for each name, skipping any deleted since it was listed."""
    for name in names:
        with suppress(NotFoundError):
            yield describe(name, shelf.find(name))

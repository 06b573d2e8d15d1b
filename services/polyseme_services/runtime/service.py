"""Handlers of StoreService."""

from polyseme.v1 import store_pb2 as pb
from polyseme_services.runtime.base import Service
from polyseme_services.runtime.descriptions import describe_model


class StoreService(Service):
    def list_models(self, request: pb.ListModelsRequest) -> pb.ListModelsResponse:
        page, token = self.models.page(request.page_token, request.page_size)
        return pb.ListModelsResponse(
            models=[describe_model(name, self.models.find(name)) for name in page],
            next_page_token=token,
        )

    def get_job(self, request: pb.GetJobRequest) -> pb.Job:
        return self.jobs.get(request.id)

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

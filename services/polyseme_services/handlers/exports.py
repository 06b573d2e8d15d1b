"""Starting a job that writes vectors to a file for the caller."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from polyseme.errors import check_choice
from polyseme.settings import EXPORT_FORMATS
from polyseme.v1.job_pb2 import Job
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import open_model
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.files.writing import write_vectors
from polyseme_services.vectors.model import Model


def start_export(
    service: Service, request: Any, rows: Callable[[Model], tuple[Sequence[str], Floats]]
) -> Job:
    """Start a job that writes vectors of the request's `model` to a file in its `format`.

    `rows` takes the model, and returns the names and the vectors to write, of shape (n, d).
    """
    file_format = request.format or EXPORT_FORMATS[0]
    check_choice("format", file_format, EXPORT_FORMATS)
    name = open_model(service.models, request.model).name

    def export(draft: Path, progress: Progress) -> Job:
        """Write the vectors into the draft folder, and offer that file for download."""
        names, vectors = rows(open_model(service.models, name))
        write_vectors(draft / "export", names, vectors, file_format, progress)
        return Job(file=service.files.offer(draft / "export"))

    return service.jobs.start(export)

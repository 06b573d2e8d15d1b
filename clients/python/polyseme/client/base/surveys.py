"""Running surveys, which are jobs that measure many words or all the points of a cloud."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from google.protobuf.message import Message

from polyseme.client.base.batches import Batch, BatchConnection, request_parts
from polyseme.errors import InvalidArgumentError
from polyseme.files import PathLike, uploader
from polyseme.messages import to_message
from polyseme.results.base import Results
from polyseme.results.jobs import Geometry
from polyseme.settings import MAX_BATCH
from polyseme.v1.geometry_pb2 import Subject

Points = PathLike | Iterable[Iterable[float]]
"""A table or .npy file with one point a row, or the rows themselves, such as an array."""


class SurveyConnection(BatchConnection):
    """A connection that can run the jobs whose requests have a `Subject`."""

    def _survey_words(
        self,
        request: type[Message],
        field: str,
        words: Iterable[str],
        model: str,
        exact: bool,
        **values: Any,
    ) -> Results[Any]:
        """Measure a model's words with one job for each part that fits in a request.

        `values` are the request's fields besides its subject. The results are taken from the
        `field` of each job's `Geometry`, and are returned in the order of the words.
        """
        batch, found = Batch("words", words), []
        for part in request_parts(batch, MAX_BATCH):
            subject = to_message(Subject, words=part, model=model, exact=exact)
            found += getattr(self._run(request, subject=subject, **values), field)
        return batch.in_order(found)

    def _survey_points(self, request: type[Message], points: Points, **values: Any) -> Geometry:
        """Upload a cloud, run the request's job on it, and return the job's measurements."""
        with _as_file(points) as path, uploader(self._send, self._progress) as upload:
            file_id = upload(path, "points", "" if path is points else "`points`")
            job = self._job(request, subject=Subject(points=file_id), **values)
        return self._outcome(job)


@contextmanager
def _as_file(points: Points) -> Iterator[PathLike]:
    """Yield the path of a cloud's file. Rows of numbers are written to a temporary one."""
    if isinstance(points, str | os.PathLike):
        yield points
        return
    try:
        lines = ["\t".join(repr(float(number)) for number in point) for point in points]
    except (TypeError, ValueError, OverflowError):
        raise InvalidArgumentError("`points` must be a path, or rows of numbers.") from None
    for index, line in enumerate(lines):
        if "nan" in line or "inf" in line:
            raise InvalidArgumentError(f"`points` must be finite, and point {index} is not.")
    with TemporaryDirectory() as folder:
        Path(folder, "points").write_text("\n".join(lines))
        yield Path(folder, "points")

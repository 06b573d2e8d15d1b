"""Jobs that measure words or a cloud of points."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from google.protobuf.message import Message

from polyseme.client.base.batches import Batch, Batches, parts
from polyseme.errors import InvalidArgumentError
from polyseme.files import PathLike, uploader
from polyseme.messages import to_message
from polyseme.results.base import Results
from polyseme.results.jobs import Geometry
from polyseme.settings import MAX_BATCH
from polyseme.v1.geometry_pb2 import Subject

Points = PathLike | Iterable[Iterable[float]]
"""A CSV, TSV or .npy file with one point a row, or the rows themselves, such as an array."""
Sizes = int | Iterable[int] | None


class Surveys(Batches):
    def _geometry(self, request: type[Message], /, **values: Any) -> Geometry:
        return cast(Geometry, self.wait(self._job(request, **values)).geometry)

    def _of_words(
        self,
        request: type[Message],
        field: str,
        words: Iterable[str],
        model: str,
        exact: bool,
        **values: Any,
    ) -> Results[Any]:
        """That field of the jobs' `Geometry`."""
        batch, found = Batch("words", words), []
        for part in parts(batch, MAX_BATCH):
            subject = to_message(Subject, words=part, model=model, exact=exact)
            found += getattr(self._geometry(request, subject=subject, **values), field)
        return batch.in_order(found)

    def _of_points(self, request: type[Message], points: Points, **values: Any) -> Geometry:
        with _as_file(points) as path, uploader(self._send, self._progress) as upload:
            job = self._job(request, subject=Subject(points=upload(path)), **values)
        return cast(Geometry, self.wait(job).geometry)


def is_several(value: object) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def one_or_several(field: str, value: Any) -> dict[str, Any]:
    return {f"{field}_values": list(value)} if is_several(value) else {field: value}


def several(value: Any) -> list[Any]:
    """One value, several or None, as a list."""
    return list(value) if is_several(value) else [] if value is None else [value]


@contextmanager
def _as_file(points: Points) -> Iterator[PathLike]:
    if isinstance(points, str | os.PathLike):
        yield points
        return
    try:
        lines = ["\t".join(repr(float(number)) for number in point) for point in points]
    except (TypeError, ValueError, OverflowError):
        raise InvalidArgumentError("points must be a path, or rows of numbers.") from None
    for index, line in enumerate(lines):
        if "nan" in line or "inf" in line:
            raise InvalidArgumentError(f"points must be finite numbers, and point {index} is not.")
    with TemporaryDirectory() as folder:
        Path(folder, "points").write_text("\n".join(lines))
        yield Path(folder, "points")

"""Opening the uploaded points that a request names, with its options for them."""

from dataclasses import dataclass, replace
from typing import Any, Self

from polyseme.errors import BadFileError, InvalidArgumentError, check_choice
from polyseme.settings import POINT_READINGS
from polyseme.v1.points_pb2 import PointOptions
from polyseme_services.geometry.points.cloud import needs_coordinates
from polyseme_services.geometry.points.reading import Cloud, read_cloud
from polyseme_services.runtime.store.files import Files
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.files.matrices.word_files import read_word_file

MAX_LABEL_LENGTH = 1_000
"""A longer label is cut to this many characters."""


@dataclass(frozen=True)
class UploadedPoints:
    """A request's points and labels, as files that its job will read."""

    source: Source
    labels: Source | None
    options: PointOptions
    uploads: list[str]
    """The files' ids, which the job deletes when it ends."""

    @classmethod
    def of(cls, files: Files, request: Any) -> Self | None:
        """Check the fields `points` and `point_options` of a request, or return None for words."""
        options = request.point_options
        if not request.points:
            if options != PointOptions():
                raise InvalidArgumentError("`point_options` apply only with `points`.")
            return None
        if request.words or getattr(request, "top", 0) or getattr(request, "clustering", ""):
            raise InvalidArgumentError("Give `words` or `points`, but not both.")
        check_choice("read_as", options.read_as or POINT_READINGS[0], POINT_READINGS)
        labels, uploads = files.source_if_any(options.labels), [request.points, options.labels]
        return cls(files.source(request.points), labels, options, uploads)

    def read(self, progress: Progress) -> Cloud:
        """Read the points and their labels. They are checked for `unit`, but not yet scaled."""
        progress("reading", 0)
        column = self.options.label_column
        cloud = read_cloud(self.source, self.options.read_as, column * (not self.labels), progress)
        if self.options.unit and cloud.is_distances:
            raise needs_coordinates("`unit`", "Drop it")
        if self.options.unit and not (has_direction := cloud.values.any(axis=1)).all():
            problem = "it is zero, and cannot be scaled to unit length. Remove it, or drop `unit`."
            raise self.source.error(f"point {has_direction.argmin()}", problem)
        found = (
            _read_labels(self.labels, column, len(cloud.values)) if self.labels else cloud.labels
        )
        return replace(cloud, labels=[label[:MAX_LABEL_LENGTH] for label in found])


def _read_labels(source: Source, column: str, count: int) -> list[str]:
    """Read the labels of `count` points, as the words of a matrix are read."""
    try:
        file = read_word_file(source, column)
    except BadFileError as error:
        raise BadFileError(str(error).replace("`column`", "`label_column`")) from None
    if not (labels := file.fits(count)):
        raise BadFileError(
            f"{source.name} has {len(file.readings[0].tokens):,} labels, and there are {count:,} "
            f"points. Give one for each point, in their order. {file.advice}".rstrip()
        )
    return [token.decode(errors="replace") for token in labels.tokens]

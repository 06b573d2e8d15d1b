"""Uploading a caller's points and their labels, for the calls that take a cloud."""

import json
import os
from collections.abc import Iterable, Mapping
from itertools import pairwise, takewhile
from numbers import Real
from pathlib import Path
from typing import Any, Literal, TypedDict

from google.protobuf.message import Message

from polyseme.arguments import as_path, is_several, items_of
from polyseme.arrays import as_npy
from polyseme.client.base.connection import Connection
from polyseme.errors import BadFileError, InvalidArgumentError, quoted
from polyseme.files import Content, PathLike, as_bad_file, uploader
from polyseme.messages import to_message
from polyseme.settings import MAX_COORDINATES, check_cloud_shape
from polyseme.tables.cells import looks_like_amount, looks_like_number
from polyseme.tables.headings import ROW_HEADINGS, heads_labels
from polyseme.v1.geometry_pb2 import Subject
from polyseme.v1.points_pb2 import PointOptions as OptionsMessage

Points = PathLike | Iterable[Iterable[float]] | Mapping[Any, Iterable[float]]
"""A file of points, or the rows themselves: an array, a DataFrame, or a mapping from labels."""

_MOST_FILE_BYTES = 512 << 20


class PointOptions(TypedDict, total=False):
    """The keywords of every method that takes `points`.

    Attributes:
        labels: A label for each point, or the path of a list or table of them. By default they are
            a table's first column of text, a DataFrame's index, or a mapping's keys.
        label_column: The heading, or the number from 1, of the column that holds the labels.
        unit: Whether to scale each point to unit length, as the vectors of words are. False by
            default.
        read_as: "coordinates" or "distances". By default a matrix that is square, symmetric and
            zero on its diagonal, or a triangle of one, holds distances.
    """

    labels: PathLike | Iterable[object] | None
    label_column: str | int
    unit: bool
    read_as: Literal["", "coordinates", "distances"]


class PointConnection(Connection):
    """A connection that can run the jobs whose requests name uploaded points."""

    def _run_on_points(
        self, request: type[Message], points: Points, options: Mapping[str, Any], **values: Any
    ) -> Any:
        """Upload points and their labels, run the job of a request, and return what it made.

        `options` are the caller's `PointOptions`, and `values` the request's other fields.
        """
        labels, column = options.get("labels"), str(options.get("label_column") or "")
        given: Any = points
        if _is_path(points):
            _check_size(as_path("points", points))
        else:
            rows, own_labels = _split_labels(points, "" if _is_path(labels) else column)
            given, column = _as_upload(rows), column * _is_path(labels)
            labels = own_labels if labels is None else labels
        if not (labels is None or _is_path(labels)):
            items = items_of("labels", labels.tolist() if hasattr(labels, "tolist") else labels)
            labels = _text_file("`labels`", json.dumps(list(map(str, items))))
        message = to_message(OptionsMessage, **{**options, "labels": "", "label_column": column})
        with uploader(self._send, self._progress) as upload:
            message.labels = upload(labels, "labels")
            named: dict[str, Any] = {"points": upload(given, "points")}
            named["point_options"] = message
            if "subject" in request.DESCRIPTOR.fields_by_name:
                named = {"subject": Subject(**named)}
            job = self._job(request, **named, **values)
        return self._outcome(job)


def _is_path(value: object) -> bool:
    """Tell whether an argument names a file."""
    return isinstance(value, str | os.PathLike)


def _split_labels(points: Any, column: str) -> tuple[Any, list[Any] | None]:
    """Take points in memory apart into their rows of numbers and their labels, if they have any.

    `column` is the heading or number of a DataFrame's labels, or "".
    """
    rows, labels = points, list[Any]()
    if hasattr(points, "columns"):
        rows, labels = _split_frame(points, column)
    elif column:
        raise InvalidArgumentError("`label_column` applies only to a table or a DataFrame.")
    elif hasattr(points, "index_to_key"):  # The KeyedVectors of gensim.
        rows, labels = points.vectors, list(points.index_to_key)
    elif hasattr(points, "items"):  # A mapping, or a pandas Series of rows.
        rows, labels = [row for _, row in points.items()], list(points.keys())
    elif isinstance(points, tuple) and len(points) == 2 and getattr(points[1], "ndim", 0) == 2:
        labels, rows = list(points[0]), points[1]
    return rows, None if labels == list(range(len(labels))) else labels


def _split_frame(frame: Any, column: str) -> tuple[Any, list[Any]]:
    """Return the coordinates and the labels of a DataFrame of pandas or Polars.

    The labels are its `column`, or else an index of text, or else its first column of text, or else
    whole numbers that are headed as labels, or else its index. A point may also be a single cell.
    """
    if hasattr(frame, "iloc"):  # Its headings may repeat, as the classes of a distance matrix do.
        columns = [frame.iloc[:, place] for place in range(frame.shape[1])]
    else:
        columns = frame.get_columns()
    headings = [str(one.name).lower() for one in columns]
    firsts = [next(iter(one.dropna() if hasattr(one, "dropna") else one), None) for one in columns]
    index = list(getattr(frame, "index", ()))
    others = [n for n, cell in enumerate(firsts) if _is_text(cell)]
    others = [n for n in others if heads_labels(headings[n]) or not _has_amounts(columns[n])]
    named = [place for place, heading in enumerate(headings) if heads_labels(heading)]
    named += takewhile(lambda place: headings[place] in ROW_HEADINGS, range(len(headings)))
    others += [place for place in named if _has_whole_numbers(columns[place])]
    if column:
        places = {str(n + 1): n for n in range(len(columns))}
        places |= {heading: n for n, heading in enumerate(headings)}
        if column.lower() not in places:
            raise InvalidArgumentError(f"`label_column` is {quoted(column)}, which `points` lacks.")
        others.insert(0, places[column.lower()])
    is_indexed = not others or (not column and any(map(_is_text, index[:1])))
    labels = index if is_indexed else list(columns[others[0]])
    if lists := [n for n, cell in enumerate(firsts) if is_several(cell)]:
        return list(columns[lists[0]]), labels
    kept = sorted({*range(len(columns))} - {*others})
    places_of = {columns[place].name: place for place in kept}
    if len(labels) == len(kept) == len(places_of) and places_of.keys() == set(labels):
        kept = [places_of[label] for label in labels]  # Distances, perhaps in another order.
    return getattr(frame, "iloc", frame)[:, kept], labels


def _is_text(cell: object) -> bool:
    """Tell whether a cell is a string that is no number."""
    return isinstance(cell, str) and not looks_like_number(cell)


def _has_whole_numbers(column: Any) -> bool:
    """Tell whether a column has only whole numbers, which may be floats, and missing values."""
    cells = column.dropna() if hasattr(column, "dropna") else column.drop_nulls()
    return all(isinstance(cell, Real) and cell % 1 == 0 for cell in cells)


def _has_amounts(column: Any) -> bool:
    """Tell whether a column has numbers with a unit, such as "12 mm", which are no labels."""
    return all(looks_like_amount(cell) for cell in column if isinstance(cell, str))


def _as_upload(rows: Any) -> Content:
    """Describe rows of numbers as a .npy file, or as a table if they form a triangle.

    A matrix that is past the limits is refused before anything is sent.
    """
    shape = getattr(rows, "shape", None)
    if (
        isinstance(rows, list | tuple)
        and rows
        and all(isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1 for row in rows)
    ):
        shape, steps = (len(rows), len(rows[0])), {len(b) - len(a) for a, b in pairwise(rows)}
        if steps in ({1}, {-1}) and min(map(len, rows)) <= 1 and len(rows) > 2:
            return _text_file("`points`", "\n".join("\t".join(map(str, row)) for row in rows))
    match shape:
        case (int(count), int(width)):
            check_cloud_shape("`points`", count, width)
    return as_npy("points", rows, finite=True)


def _check_size(path: Path) -> None:
    """Refuse a file of points that is too large to be within the limits, before it is sent."""
    with as_bad_file(path):
        if path.stat().st_size > _MOST_FILE_BYTES:
            raise BadFileError(
                f"{path} is over the limit of {_MOST_FILE_BYTES >> 20} MiB for a file of points, "
                f"which holds up to {MAX_COORDINATES:,} numbers. Take a sample, or save it as .npy."
            )


def _text_file(name: str, text: str) -> Content:
    """Describe a text as a file to upload, which errors call `name`."""
    data = text.encode()
    return Content(name, len(data), [data])

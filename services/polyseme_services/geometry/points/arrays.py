"""The points in the files that hold arrays: .npy, .npz and safetensors."""

from io import BufferedReader

import numpy as np

from polyseme.errors import BadFileError
from polyseme.settings import check_cloud_shape
from polyseme_services.geometry.points.distances import Labelled
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip
from polyseme_services.runtime.work import Progress
from polyseme_services.runtime.store import array_files
from polyseme_services.vectors.files.matrices.matching import Words
from polyseme_services.vectors.files.zipped import members_of, open_member

_MOST_ARRAYS = 100
_IF_CONDENSED = " If those are condensed distances, give them to SciPy's squareform first."


def read_array(source: Source, stream: BufferedReader) -> Floats:
    """Read the one matrix of the .npy or safetensors file that `stream` opens, as doubles."""
    if array_files.is_safetensors(stream.peek()):
        found = array_files.read_safetensors_header(source, stream)
    else:
        found = [array_files.read_npy_header(source, stream)]
    return array_files.read_numbers(source, stream, _only_matrix(source, found), np.float64)


def read_npz(source: Source, progress: Progress) -> Labelled | None:
    """Read the one matrix of a .npz file, or return None if the zip file is a workbook.

    If just one other array has a string or a whole number for each row, those are the labels.
    """
    with open_zip(source) as archive:
        members = {member.filename: member for member in members_of(archive)}
        if "xl/workbook.xml" in members:
            return None
        if len(members) > _MOST_ARRAYS or not all(name.endswith(".npy") for name in members):
            raise BadFileError(
                f"{source.name} is a zip file, but no .xlsx workbook or .npz file. Unpack it, or "
                "save the points as .npy. A PyTorch file is a pickle, which is never loaded."
            )
        streams = {name: open_member(archive, member, progress) for name, member in members.items()}
        found = [array_files.read_npy_header(source, one, name) for name, one in streams.items()]
        matrix = _only_matrix(source, found)
        values = array_files.read_numbers(source, streams[matrix.name], matrix, np.float64)
        lists = [one for one in found if one.shape == matrix.shape[:1] and one.kind in "USiu"]
        if len(lists) != 1:
            return values, []
        labels = array_files.read_items(source, streams[lists[0].name], lists[0])
        return values, [token.decode(errors="replace") for token in Words.of(labels).tokens]


def _only_matrix(source: Source, found: list[array_files.Tensor]) -> array_files.Tensor:
    """Return a file's one matrix of real numbers, if its size is allowed."""
    matrices = [one for one in found if len(one.shape) == 2 and one.kind in ("b", "i", "u", "f")]
    if len(matrices) != 1:
        held = ", ".join(f"{one.dtype} in the shape {one.shape}" for one in found[:5])
        is_flat = [len(one.shape) for one in found] == [1]
        raise BadFileError(
            f"{source.name} must hold one matrix of real numbers, with one point a row; it holds "
            f"{held or 'nothing'}.{_IF_CONDENSED * is_flat}"
        )
    check_cloud_shape(source.name, *matrices[0].shape)
    return matrices[0]

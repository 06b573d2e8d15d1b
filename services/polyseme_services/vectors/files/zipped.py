"""Opening a file of vectors that may be the one member of a zip file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import ZipInfo

from polyseme.errors import BadFileError, quoted
from polyseme.tables.workbooks import ZIP_SIGNATURE
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_member, open_zip
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.files.unread_formats import refuse_zipped_format

_MOST_LISTED_MEMBERS = 8
_PAPERWORK = ("readme", "license", "licence", "copying", "notice")


@contextmanager
def open_unzipped(source: Source, progress: Progress) -> Iterator[io.BufferedReader]:
    """Open a file as `Source.open` does, but give a zip file's one member in its place.

    Folders, hidden files, licences and READMEs are not counted. A .npz file, which is a zip file
    of arrays, is given as it is.

    Raises:
        BadFileError: A zip file has several members or none, is compressed again, or is damaged.
    """
    with source.open(progress) as stream:
        if not stream.peek().startswith(ZIP_SIGNATURE):
            yield stream
            return
        if source.is_compressed():
            raise BadFileError(f"{source.name} is a compressed zip file. Decompress it first.")
        with open_zip(source) as archive:
            members = list(filter(_holds_data, archive.infolist()))
            if members and all(member.filename.endswith(".npy") for member in members):
                yield stream
                return
            with open_member(source, archive, _only_member(source, members), progress) as member:
                if member.peek().startswith(ZIP_SIGNATURE):
                    raise BadFileError(f"{source.name} holds another zip file. Unpack it first.")
                yield member


def _holds_data(member: ZipInfo) -> bool:
    """Tell whether a member is no folder, licence, README, or hidden file such as macOS adds."""
    path = PurePosixPath(member.filename.lower())
    return not (member.is_dir() or path.name.startswith(".") or path.stem in _PAPERWORK)


def _only_member(source: Source, members: list[ZipInfo]) -> ZipInfo:
    """Return the one member of a zip file, or refuse the file and say what it holds."""
    if len(members) == 1:
        return members[0]
    names = [member.filename for member in members]
    refuse_zipped_format(source, names)
    listed = ", ".join(map(quoted, names[:_MOST_LISTED_MEMBERS]))
    more = ", and more" if len(names) > _MOST_LISTED_MEMBERS else ""
    raise BadFileError(
        f"{source.name} holds {len(names):,} files: {listed or 'none with data'}{more}. "
        "Unpack it, and import the one that has the vectors you want."
    )

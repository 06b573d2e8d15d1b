"""Opening a document that is a zip file of XML parts, as office files and e-books are."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip


@contextmanager
def open_package(source: Source) -> Iterator[ZipFile]:
    """Open a document's zip file, within the limits on archives.

    Raises:
        BadFileError: A part that the `with` block reads is missing or damaged.
    """
    with open_zip(source) as package:
        try:
            yield package
        except (LookupError, ElementTree.ParseError) as error:
            raise BadFileError(f"{source.name} is damaged ({error}). Save it again.") from None


def elements(package: ZipFile, part: str, name: str) -> list[ElementTree.Element]:
    """Return the elements of a part that have this name, in any namespace, in their order.

    A part that is not there has none.
    """
    if part not in package.NameToInfo:
        return []
    return ElementTree.fromstring(package.read(part)).findall(f".//{{*}}{name}")


def resolve(part: str, reference: str) -> str:
    """Return the name of the part to which a relative URL in another part refers."""
    path = posixpath.join(posixpath.dirname(part), unquote(reference.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")

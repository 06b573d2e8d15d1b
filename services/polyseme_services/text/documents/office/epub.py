"""Extracting the prose of an e-book in EPUB."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from polyseme.errors import BadFileError
from polyseme_services.text.documents.decoding import decoded
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.markup.html import declared_charset, page_prose
from polyseme_services.text.documents.markup.paragraphs import numbered
from polyseme_services.text.documents.office.zip_parts import elements, open_package, resolve
from polyseme_services.text.documents.passages import OpenFile, Passage


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield a book's prose in reading order, with each paragraph's number as its line.

    Raises:
        BadFileError: The book is damaged, or is encrypted by DRM.
    """
    with open_package(source := file.source) as book:
        chapters = _chapters(book)
        locked = elements(book, "META-INF/encryption.xml", "CipherReference")
        # A book without DRM may list its fonts there.
        if not {resolve("", part.get("URI", "")) for part in locked}.isdisjoint(chapters):
            raise BadFileError(f"{source.name} is encrypted by DRM. Use a copy without it.")
        yield from numbered(_prose_of(book, chapters, source.name))


def _chapters(book: ZipFile) -> list[str]:
    """Return the pages of a book's spine, each once, without its table of contents."""
    package = elements(book, "META-INF/container.xml", "rootfile")[0].attrib["full-path"]
    pages = {
        item.get("id"): resolve(package, item.attrib["href"])
        for item in elements(book, package, "item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = (item.get("idref") for item in elements(book, package, "itemref"))
    return list(dict.fromkeys(pages[key] for key in spine if key in pages))


def _prose_of(book: ZipFile, chapters: list[str], file: str) -> Iterator[Passage]:
    """Yield the prose of all chapters, and then raise the error of the first faulty one."""
    faults = []
    for chapter in chapters:
        try:
            page = book.read(chapter)
            text = decoded(io.BytesIO(page), declared_charset(page)).read()
            yield from page_prose(text, f"{file}/{chapter}")
        except KeyError:
            faults.append(f"{file} is damaged: {chapter} is missing. Get a new copy.")
        except PartlyReadError as fault:
            faults.append(str(fault))
    if faults:
        raise PartlyReadError(faults[0])

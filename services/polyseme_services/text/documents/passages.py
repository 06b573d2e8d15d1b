"""What every reader of documents is given, and the passages of text that it yields."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents.faults import FaultTally


class Passage(NamedTuple):
    """A line or a paragraph of a document, with the line or the page on which it starts."""

    line: int
    """The line's number from 1, or 0 in a document without lines, such as a PDF or slides."""
    text: str
    runs_on: bool = False
    """Whether its last sentence goes on in the next passage."""
    page: int = 0
    """The number of the page or slide from 1, or 0 in a document without fixed pages."""


class WikiArticle(NamedTuple):
    """An article of a wiki dump, with its markup, which is slow to remove and left for later."""

    line: int
    """The line of the dump on which it starts."""
    text: str


class OpenFile(NamedTuple):
    """A document that is being read."""

    source: Source
    stream: io.BufferedReader
    """Its decompressed bytes, from the start."""
    text_field: str
    """The field to read, if it holds records. If this is empty, their field of prose is found."""
    faults: FaultTally
    """Receives what the reader leaves out."""
    progress: Progress
    """Is told how much has been read, by `stream` or else by the reader."""


Passages = Iterator[Passage | WikiArticle]
DocumentReader = Callable[[OpenFile], Passages]
"""A function that yields the prose of one format of document.

For a file that it cannot read, it raises `BadFileError` with the file's name, the cause and the
remedy. What it has yielded of that file is then discarded.
"""


class FoundDocument(NamedTuple):
    """A user's file or a member of an archive, whose format is known."""

    source: Source
    read: DocumentReader
    progress: Progress
    """Is to be told how much of it has been read."""

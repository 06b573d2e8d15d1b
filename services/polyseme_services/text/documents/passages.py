"""The passages of text that every reader of documents yields."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from polyseme_services.runtime.store.sources import Source


class Passage(NamedTuple):
    """A line or a paragraph of a document, with the line or the page on which it starts."""

    line: int
    """The line's number from 1, or 0 in a document without lines, such as a PDF or Word file."""
    text: str
    runs_on: bool = False
    """Whether its last sentence goes on in the next passage."""
    page: int = 0
    """The number of the page or slide from 1, or 0 in a document without fixed pages."""


Reader = Callable[[Source], Iterator[Passage]]
"""A function that yields the prose of one kind of document, from a real and seekable file.

For a file that it cannot read, it raises `BadFileError` with the file's name, the cause and the
remedy. What it has yielded of that file is then discarded.
"""

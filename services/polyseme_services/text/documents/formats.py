"""The table of the kinds of document that have a reader, and how each kind is recognised."""

import re
from typing import NamedTuple

from polyseme_services.text.documents import markdown, web_pages
from polyseme_services.text.documents.passages import Reader, read_text


class Format(NamedTuple):
    """A kind of document."""

    read: Reader
    suffixes: tuple[str, ...]
    """The endings of its files' names, in lower case."""
    signature: bytes = b"(?!)"
    """A pattern that matches the start of such a file, and of no other kind that comes later."""


FORMATS = (
    Format(lambda source: markdown.prose(read_text(source)), (".md", ".markdown", ".mdx")),
    Format(lambda source: web_pages.visible(read_text(source)), (".html", ".htm")),
)


def reader_of(suffix: str, head: bytes) -> Reader | None:
    """Return the reader for a file with this suffix and these first bytes, if there is one.

    The first bytes decide, since a suffix may lie or be missing. Failing that, the suffix does.
    """
    by_bytes = (one.read for one in FORMATS if re.match(one.signature, head, re.DOTALL))
    by_suffix = (one.read for one in FORMATS if suffix in one.suffixes)
    return next(by_bytes, None) or next(by_suffix, None)

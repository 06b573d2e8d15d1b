"""Turning a document's bytes into text, in the encoding that it declares."""

import re

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.passages import (
    LONGEST_PASSAGE,
    MOST_UNREADABLE,
    not_utf8,
    unreadable_share,
)


def decoded(data: bytes, charset: str | None = None) -> str:
    """Decode by a byte order mark, or else by `charset`, or else as UTF-8, and unify line breaks.

    Each byte that does not belong becomes U+FFFD, and NULs are dropped.
    """
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(f"text/plain; charset={charset or 'utf-8'}", data)[1]
    return re.sub("\r\n?", "\n", text).replace("\0", "")


def read_text(source: Source) -> str:
    """Return all the text of a file in UTF-8, or in UTF-16 with a byte order mark.

    Raises:
        BadFileError: More than `MOST_UNREADABLE` of the text is in another encoding.
    """
    with source.open() as stream:
        text = decoded(stream.read())
    if unreadable_share(text[:LONGEST_PASSAGE]) > MOST_UNREADABLE:
        raise not_utf8(source)
    return text

"""The table of the kinds of document that have a reader, and how each kind is recognised."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents import mail, subtitles
from polyseme_services.text.documents.decoding import read_text
from polyseme_services.text.documents.markup import html as web_pages
from polyseme_services.text.documents.markup import markdown
from polyseme_services.text.documents.markup import xml as xml_documents
from polyseme_services.text.documents.office import epub, open_document
from polyseme_services.text.documents.office import ooxml as office
from polyseme_services.text.documents.passages import Passage, Reader
from polyseme_services.text.documents.pdf import reading as pdf


class Format(NamedTuple):
    """A kind of document."""

    read: Reader
    suffixes: tuple[str, ...]
    """The endings of its files' names, in lower case."""
    signature: bytes = b"(?!)"
    """A pattern that matches the start of such a file, and of no other kind that comes later."""


def _unreadable(kind: str, remedy: str) -> Reader:
    """Return a reader that refuses each file, and says what kind it is and what to do."""

    def refuse(source: Source) -> Iterator[Passage]:
        """Raise `BadFileError`."""
        raise BadFileError(f"{source.name} is {kind}, which cannot be read. {remedy}.")

    return refuse


_START = rb"(?:\xef\xbb\xbf)?\s*+"
_HEADER = rb"[\w-]+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+"

FORMATS = (
    Format(pdf.prose, (".pdf",), rb"\s*%PDF-\d\.\d\s*[%\d]"),
    Format(office.word_prose, (".docx", ".docm", ".dotx")),
    Format(office.slides_prose, (".pptx", ".pptm", ".ppsx")),
    Format(open_document.text_prose, (".odt", ".ott")),
    Format(open_document.slides_prose, (".odp",)),
    Format(epub.prose, (".epub",)),
    Format(lambda source: markdown.prose(read_text(source)), (".md", ".markdown", ".mdx")),
    Format(
        web_pages.page_prose,
        (".html", ".htm", ".xhtml", ".xht", ".shtml"),
        rb"(?i)" + _START + rb"(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+)?html[\s>]",
    ),
    Format(
        xml_documents.prose,
        (
            ".xml",
            ".nxml",
            ".dbk",
            ".docbook",
            ".tei",
            ".dita",
            ".xlf",
            ".xliff",
            ".sdlxliff",
            ".tmx",
            ".rss",
            ".atom",
            ".ttml",
        ),
        _START + rb"<\?xml\s",
    ),
    Format(
        mail.prose,
        (".eml", ".mbox", ".mbx", ".mht", ".mhtml"),
        rb"From \S+ [^\n]*\d\d:\d\d[^\n]*\n[\w-]+: |(?:"
        + _HEADER
        + rb")*?(?i:message-id: <|mime-version: 1)",
    ),
    Format(
        lambda source: subtitles.prose(read_text(source)),
        (".srt", ".vtt", ".sbv", ".ass", ".ssa"),
        _START + rb"(?:WEBVTT\b|\[Script Info\]|\d+\s+[\d:,.]+ --> \d)",
    ),
    Format(
        _unreadable("LaTeX", "Give the PDF that it makes, or convert it with pandoc"),
        (".tex", ".ltx", ".latex"),
        _START + rb"(?:%[^\n]*\n\s*)*+\\documentclass\b",
    ),
    Format(_unreadable("in Word's format of before 2007", "Save it as .docx"), (".doc",)),
    Format(
        _unreadable("in PowerPoint's format of before 2007", "Save it as .pptx"), (".ppt", ".pps")
    ),
    Format(_unreadable("in Outlook's own format", "Save its messages as .eml"), (".msg", ".pst")),
)


def reader_of(suffix: str, head: bytes) -> Reader | None:
    """Return the reader for a file with this suffix and these first bytes, if there is one.

    The first bytes decide, since a suffix may lie or be missing. Failing that, the suffix does.
    """
    by_bytes = (one.read for one in FORMATS if re.match(one.signature, head, re.DOTALL))
    by_suffix = (one.read for one in FORMATS if suffix in one.suffixes)
    return next(by_bytes, None) or next(by_suffix, None)

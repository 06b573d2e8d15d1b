"""The table of the formats of documents, and telling which one a file is in."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import NamedTuple, NoReturn

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip
from polyseme_services.text.documents import mail, plain_text, subtitles
from polyseme_services.text.documents.decoding import HEAD_BYTES, is_undecodable
from polyseme_services.text.documents.markup import html, light_markup, markdown, wiki, xml
from polyseme_services.text.documents.office import epub, ooxml, open_document
from polyseme_services.text.documents.passages import DocumentReader, OpenFile
from polyseme_services.text.documents.pdf import reading as pdf
from polyseme_services.text.documents.records import json_records, table_records
from polyseme_services.text.documents.records.reading import field_prose


class Format(NamedTuple):
    """A kind of file, with its reader and the ways in which it is recognised."""

    read: DocumentReader | None = None
    """An archive has no reader, and nor has a kind of file that holds no prose."""
    suffixes: str = ""
    """The suffixes of its files, in lower case and with spaces between."""
    signature: bytes = b"(?!)"
    """A pattern for the start of such a file. It decides where the suffix is of no known format."""
    overrides: str = ""
    """The suffixes of other formats despite which the signature decides, or "*" for all."""
    zip_marks: tuple[str, ...] = ()
    """Members' names, or starts of media types, by which a zip file is known to be of this kind."""
    must_seek: bool = False
    """Whether it is read from disk, so that a compressed one must be unpacked first."""
    note: str = ""
    """What the user is told of such files, if they hold no prose."""


def _refuse(cause: str, file: OpenFile) -> NoReturn:
    """Stand in for the reader of a format that cannot be read, and raise `BadFileError`."""
    raise BadFileError(f"{file.source.name} is {cause}.")


_LATEX = "LaTeX, which cannot be read. Give the PDF that it makes, or convert it with pandoc"
_TYPESET = "a man page or Texinfo, which cannot be read. Give the HTML or the PDF that it makes"
_GETTEXT = "a catalogue of gettext, which cannot be read. Convert it to XLIFF, as with po2xliff"
_RICH_TEXT = "in Rich Text Format, which cannot be read. Save it as .docx"
_OLD_OFFICE = (
    "encrypted with a password, or in an old format of Office or Outlook. Save it as .docx, .pptx, "
    ".xlsx or .eml, without a password"
)
_OTHER_ARCHIVE = "a 7z or RAR archive, which cannot be read. Unpack it, or make a zip archive"

_START = rb"(?:\xef\xbb\xbf)?\s*+"
_JSON_KEY = rb'\s*"[^"]*"\s*:'
_HTML_START = rb"(?is)%b(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+)?html[\s>]" % _START
_SUBTITLES_START = _START + rb"(?:WEBVTT\b|\[Script Info\]|\d+\s+[\d:,.]+ --> \d)"
_LATEX_START = _START + rb"(?:%.*\n\s*)*+\\documentclass\b"
_MAIL_START = (
    rb"From \S+ .*\d\d:\d\d.*\n[\w-]+: "
    rb"|(?:[\w-]+:.*+\n(?:[ \t].*+\n)*+)*?(?i:message-id: <|mime-version: 1)"
)
# The XML parser also reads UTF-16, in which a NUL stands between each two of these letters.
_WIKI_DUMP_START = rb"\W{0,9}(?:<\0?\?[^>]*>[\s\0]*)?" + "\0?".join("<mediawiki").encode()
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
_XML_SUFFIXES = ".xml .nxml .dbk .docbook .tei .dita .xlf .xliff .sdlxliff .tmx .rss .atom .ttml"
_WORKBOOK_MARKS = ("xl/workbook.xml", f"{_OPEN_DOCUMENT}.spreadsheet")
_json_prose = partial(field_prose, json_records.array_records)
_workbook_prose = partial(field_prose, table_records.workbook_records)
_parquet_prose = partial(field_prose, table_records.parquet_records)
_json_lines_prose = partial(field_prose, json_records.line_records)

ZIP = Format(signature=rb"PK\x03\x04|PK\x05\x06", overrides="*", must_seek=True)
TAR = Format(signature=rb"(?s)[^\0]{1,100}\0.*?(?<=^.{257})ustar", overrides="*")
# Text in UTF-16 is not taken for a binary file, so that its reader can name the cause.
PLAIN_TEXT = Format(plain_text.prose, ".txt .text", rb"\xff\xfe|\xfe\xff")
_TABLE = Format(partial(field_prose, table_records.delimited_records), ".csv .tsv")
_NO_DOCUMENT = Format(
    signature=rb"#! ?/|%!PS",
    note="Files that are not prose, such as pictures, source code and logs, left out",
)
_VECTORS = Format(
    note="Files that hold word vectors and no prose (use `polyseme import` for these), left out"
)

FORMATS = (
    ZIP,
    TAR,
    Format(pdf.prose, ".pdf", rb"\s*%PDF-\d\.\d\s*[%\d]", "*", must_seek=True),
    Format(ooxml.word_prose, ".docx .docm .dotx", zip_marks=("word/document.xml",)),
    Format(ooxml.slides_prose, ".pptx .pptm .ppsx", zip_marks=("ppt/presentation.xml",)),
    Format(open_document.text_prose, ".odt .ott", zip_marks=(f"{_OPEN_DOCUMENT}.text",)),
    Format(open_document.prose, ".odp", zip_marks=(f"{_OPEN_DOCUMENT}.presentation",)),
    Format(open_document.flat_prose, ".fodt .fodp"),
    Format(epub.prose, ".epub", zip_marks=("META-INF/container.xml",)),
    Format(wiki.dump_articles, "", _WIKI_DUMP_START, "*"),
    Format(wiki.extractor_prose, "", _START + rb"<doc [^>]*\b(?:url|title)=", ".txt .xml"),
    Format(wiki.extractor_prose, "", _START + rb"<doc [^>]*=", ".txt"),
    Format(markdown.prose, ".md .markdown .rmd .qmd"),
    Format(partial(markdown.prose, is_mdx=True), ".mdx"),
    Format(partial(light_markup.prose, light_markup.RST), ".rst"),
    Format(partial(light_markup.prose, light_markup.ASCIIDOC), ".adoc .asciidoc"),
    Format(partial(light_markup.prose, light_markup.ORG), ".org"),
    Format(html.prose, ".html .htm .xhtml .xht .shtml .sgml .sgm", _HTML_START, ".xml"),
    Format(xml.prose, _XML_SUFFIXES, _START + rb"<\?xml\s"),
    Format(mail.prose, ".eml .mbox .mbx .mht .mhtml", _MAIL_START),
    Format(subtitles.prose, ".srt .vtt .sbv .ass .ssa", _SUBTITLES_START),
    _TABLE,
    Format(_workbook_prose, ".xlsx .ods", zip_marks=_WORKBOOK_MARKS),
    Format(_parquet_prose, ".parquet", rb"PAR1\x15", "*", must_seek=True),
    Format(
        _json_lines_prose, ".jsonl .ndjson", _START + rb"\{.*\},?[ \t\r]*\n\s*+\{", ".txt .json"
    ),
    Format(_json_prose, ".json", _START + rb"\[\s*\{" + _JSON_KEY, ".txt .jsonl .ndjson"),
    # An object is spread over lines, or else fills the file's only line or a very long first one.
    Format(_json_prose, "", _START + rb"\{(?=%b)(?:\s*\n|.*\}\s*$|.{9999})" % _JSON_KEY, ".txt"),
    Format(partial(_refuse, _LATEX), ".tex .ltx .latex", _LATEX_START),
    Format(partial(_refuse, _TYPESET), ".texi .texinfo", rb"""[.']\\"|\.(?:TH|Dd) """),
    Format(partial(_refuse, _GETTEXT), ".po .pot"),
    Format(partial(_refuse, _RICH_TEXT), "", rb"\{\\rtf1", "*"),
    Format(partial(_refuse, _OLD_OFFICE), "", rb"\xd0\xcf\x11\xe0|!BDN", "*"),
    Format(partial(_refuse, _OTHER_ARCHIVE), "", rb"7z\xbc\xaf|Rar!\x1a", "*"),
    _NO_DOCUMENT,
    PLAIN_TEXT,
)
"""Of the formats whose signatures a file matches, the first is taken."""

_VECTOR_HEAD_BYTES = 1 << 18
"""This much of a file holds several rows of even the widest word vectors."""
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_NO_DOCUMENT_NAME = re.compile(
    r"""makefile | dockerfile | (cmakelists|requirements)\.txt | package(-lock)?\.json
    | (md5|sha\d+)sums | thumbs\.db | ~\$.*  # The last is the lock on an open Office file.
    | .*\.( c | cc | cpp | h | hpp | java | kt | swift | go | py | pyi | ipynb | rb | php | lua
        | js | jsx | mjs | tsx | vue | sql | bat | ps1 | proto | css | scss | xsl | sty | bib | pem
        | lock | toml | yaml | yml | ini | cfg | conf | log | index | jar | whl | svg | png | jpe?g
        | url | desktop )""",
    re.VERBOSE,
)
_MAYBE_CODE = (".cs", ".jl", ".map", ".ml", ".pl", ".pm", ".r", ".rs", ".sh", ".ts")
"""Suffixes of source code that texts have too, as "news.pl" and "news.cs" for their languages."""
_CODE_SIGN = re.compile(rb"[{}=$]")
_BYTES_FOR_A_CODE_SIGN = 300
"""Source code has a brace, an equals sign or a dollar sign more often than this."""


def format_of(source: Source, holds_vectors: Callable[[bytes], bool], is_alone: bool) -> Format:
    """Tell a file's format from its name and its first bytes. It is plain text if no other.

    Args:
        source: The file, which may be compressed.
        holds_vectors: Tells from a file's first bytes whether it is a file of word vectors.
        is_alone: Whether the user gave no other file. Its name then never makes it source code.

    Raises:
        BadFileError: It is a zip file that is damaged, encrypted, or past a limit.
    """
    name = _COMPRESSED.sub("", PurePath(source.name).name.lower())
    if _NO_DOCUMENT_NAME.fullmatch(name) and not is_alone:
        return _NO_DOCUMENT
    with source.open() as stream:
        start = stream.read(_VECTOR_HEAD_BYTES)
    head, suffix = start[:HEAD_BYTES], PurePath(name).suffix
    named = next((one for one in FORMATS if suffix in one.suffixes.split()), None)
    possible = (one for one in FORMATS if not named or {"*", suffix} & {*one.overrides.split()})
    found = next((one for one in possible if re.match(one.signature, head)), named)
    if found is ZIP and not source.is_compressed():
        return _format_of_zip(source, named)
    if found in (None, PLAIN_TEXT, _TABLE) and holds_vectors(start):
        return _VECTORS
    if found:
        return found
    is_code = len(_CODE_SIGN.findall(head)) * _BYTES_FOR_A_CODE_SIGN > len(head)
    is_binary = b"\0" in head and is_undecodable(head)
    if is_binary or (is_code and suffix in _MAYBE_CODE and not is_alone):
        return _NO_DOCUMENT
    return PLAIN_TEXT


def _format_of_zip(source: Source, named: Format | None) -> Format:
    """Tell an office file or an EPUB from an archive, given the format that its suffix names."""
    with open_zip(source) as archive:
        names = set(archive.namelist())
        media_type = archive.read("mimetype").decode("latin-1") if "mimetype" in names else ""
    for one in FORMATS:
        if media_type.startswith(one.zip_marks) or not names.isdisjoint(one.zip_marks):
            return one
    if named and named.zip_marks:
        return named
    # Such members show a drawing, or some other office file that has no reader.
    return _NO_DOCUMENT if media_type or "[Content_Types].xml" in names else ZIP

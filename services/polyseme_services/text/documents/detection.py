"""Telling what a file holds from its name and its first bytes, where either may mislead."""

import re
from pathlib import PurePath

from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip

HEAD_BYTES = 1 << 14
"""How much of a file's start shows its kind."""
ZIP = ".zip"
TAR = ".tar"
WIKI_DUMP = "wiki dump"
NO_DOCUMENT = "no document"

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_SIGNATURES = {
    TAR: rb"(?s)[^\0]{1,100}\0.*?(?<=^.{257})ustar",
    ".parquet": rb"PAR1\x15",
    NO_DOCUMENT: rb"#! ?/|%!PS",
}
_WIKI_DUMP = re.compile(rb"\W{0,9}(<\?xml[^>]*>\s*)?<mediawiki\b")
_ZIP_SIGNATURES = (b"PK\3\4", b"PK\5\6")
_TELLING_MEMBERS = {
    "word/document.xml": ".docx",
    "ppt/presentation.xml": ".pptx",
    "xl/workbook.xml": ".xlsx",
    "META-INF/container.xml": ".epub",
}
_MEDIA_TYPES = {b".text": ".odt", b".presentation": ".odp", b".spreadsheet": ".xlsx"}
_NO_DOCUMENT_NAME = re.compile(
    r"""(gnu)?makefile | dockerfile | gemfile | cmakelists\.txt | go\.(mod|sum) | robots\.txt
    | (requirements|constraints)[\w-]*\.txt | (package|composer|.*-lock|npm-shrinkwrap)\.json
    | pom\.xml | sitemap\.xml | .*sums? (?<=\dsum|sums)
    | .*\.( c | cc | cpp | cxx | h | hpp | java | kt | scala | swift | go | py | pyi | rb | php
        | r | jl | lua | dart | js | jsx | mjs | cjs | tsx | vue | svelte | sql | bash | zsh | bat
        | cmd | ps1 | proto | cmake | mk | gradle | ipynb | diff | patch
        | css | scss | sass | less | map | xsl | xslt | xsd | dtd | sty | cls | bib | bst | aux
        | lock | toml | yaml | yml | ini | cfg | conf | properties | plist | desktop | pem | log
        | csproj | vcxproj | iml | ui | index | idx | inv | jar | whl | apk | npz
        | svg | eps | png | jpe?g | gif | webp | ico | ttf | otf | woff2? | mp[34] )""",
    re.VERBOSE,
)
# The halves of a parallel corpus are named for their language, as in "news.pl" and "news.cs".
_CODE_OR_LANGUAGE = (".cs", ".ml", ".pl", ".pm", ".rs", ".sh", ".ts")
_CODE_SIGN = re.compile(rb"[{}=$]")
_BYTES_FOR_A_CODE_SIGN = 300
"""Source code has a brace, an equals sign or a dollar sign more often than this."""


def suffix_of(source: Source) -> str:
    """Return the suffix of a file's name in lower case, passing over that of a compression."""
    return PurePath(_plain_name(source)).suffix


def kind_of(source: Source, head: bytes) -> str:
    """Return the suffix that a file ought to have, or else `WIKI_DUMP` or `NO_DOCUMENT`.

    `head` is the start of its decompressed bytes. Source code, settings, logs and pictures are no
    documents. A file that nothing here tells apart keeps its own suffix.

    Raises:
        BadFileError: It is a zip file that is damaged, encrypted, or past a limit.
    """
    suffix = suffix_of(source)
    if _NO_DOCUMENT_NAME.fullmatch(_plain_name(source)):
        return NO_DOCUMENT
    if suffix in _CODE_OR_LANGUAGE:
        is_code = len(_CODE_SIGN.findall(head)) * _BYTES_FOR_A_CODE_SIGN > len(head)
        return NO_DOCUMENT if is_code else ".txt"
    if head.startswith(_ZIP_SIGNATURES):
        return ZIP if source.is_compressed() else _kind_of_zip(source)
    if _WIKI_DUMP.match(head.replace(b"\0", b"")):  # The XML parser also reads UTF-16.
        return WIKI_DUMP
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head)), suffix)


def _plain_name(source: Source) -> str:
    """Return the last part of a file's name in lower case, without the suffix of a compression."""
    return _COMPRESSED.sub("", PurePath(source.name).name.lower())


def _kind_of_zip(source: Source) -> str:
    """Tell an office file or an EPUB from an archive, by the members that each must have."""
    with open_zip(source) as archive:
        names = set(archive.namelist())
        media_type = archive.read("mimetype") if "mimetype" in names else b""
    by_member = (kind for name, kind in _TELLING_MEMBERS.items() if name in names)
    by_type = (kind for part, kind in _MEDIA_TYPES.items() if part in media_type)
    is_office_file = bool(media_type) or "[Content_Types].xml" in names
    return next(by_member, None) or next(by_type, suffix_of(source) if is_office_file else ZIP)

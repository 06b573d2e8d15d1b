"""Extracting the prose of XML documents: JATS, DocBook, TEI, DITA, XLIFF, TMX and any other."""

import re
from collections.abc import Iterator

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.markup.html import visible
from polyseme_services.text.documents.markup.paragraphs import Paragraphs
from polyseme_services.text.documents.markup.xml_reader import Role, XmlReader
from polyseme_services.text.documents.passages import Passage

_PARAGRAPHS = {
    *("p", "para", "simpara", "title", "article-title", "subtitle", "l", "li", "td", "th"),
    *("dt", "dd", "shortdesc", "cmd", "seg", "source", "s", "h1", "h2", "h3", "h4"),
}
_BLOCKS = {
    *("abstract", "caption", "cell", "div", "entry", "item", "label", "list", "listitem"),
    *("list-item", "member", "row", "sec", "section", "table", "head", "br"),
}
_ROLES = {
    **dict.fromkeys(_PARAGRAPHS | _BLOCKS, Role.BLOCK),
    **dict.fromkeys(
        ("b", "i", "u", "em", "strong", "bold", "italic", "emphasis", "hi"), Role.INLINE
    ),
    **dict.fromkeys(("sup", "superscript"), Role.RAISED),
    **dict.fromkeys(("fn", "footnote", "note"), Role.NOTE),
    **dict.fromkeys(
        (
            *("programlisting", "screen", "synopsis", "cmdsynopsis", "funcsynopsis", "codeblock"),
            *(
                "pre",
                "preformat",
                "script",
                "style",
                "svg",
                "binary",
                "math",
                "tex-math",
                "formula",
            ),
            *("teiHeader", "prolog", "journal-meta", "contrib-group", "aff", "author-notes"),
            *("pub-date", "history", "permissions", "ref-list", "bibliography", "listBibl"),
            *("toc", "nav", "related-links", "lb", "pb", "cb", "break"),
        ),
        Role.GAP,
    ),
    **dict.fromkeys(("indexterm", "del", "fw", "rt", "remark", "draft-comment"), Role.OMITTED),
}
_ALSO_INLINE = ("seg", "source", "title", "label")
_TRANSLATION_FILES = ("tmx", "xliff")
_NOT_SOURCE_TEXT = {
    "header",
    "target",
    "seg-source",
    "alt-trans",
    "note",
    "prop",
    "originalData",
    "context-group",
}
_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut"}
_NOTE_MARKS = ("bibr", "fn", "table-fn", "aff")
_ESCAPED_HTML = re.compile(r"</(p|a|b|i|em|strong|div|span|li)>|<(br|p) ?/?>|<img ")


def prose(source: Source) -> Iterator[Passage]:
    """Yield the prose of an XML file, with the number of each line."""
    with source.open() as stream:
        yield from _AnyXml().read(stream, source.name)


class _AnyXml(XmlReader):
    """Knows the common elements of the vocabularies for documents, and infers the others' roles."""

    def __init__(self) -> None:
        super().__init__()
        self._source_language = ""

    def role(self, name: str, attributes: dict[str, str]) -> Role:
        """Return an element's role by its name, or else by whether it stands beside text."""
        parent = self.open[-1]
        beside_text = parent.has_text or parent.name in _PARAGRAPHS
        in_text = beside_text or parent.role in (Role.INLINE, Role.RAISED)
        if parent.name and self.open[1].name in _TRANSLATION_FILES:
            return self._role_in_translation(name, attributes, in_text)
        is_original = parent.name == "choice" and name in ("sic", "abbr", "orig")
        if is_original or attributes.get("break") == "no":
            return Role.OMITTED
        is_listing = name == "code" and (not in_text or "language" in attributes)
        if is_listing or attributes.get("ref-type") in _NOTE_MARKS:
            return Role.GAP
        if beside_text and name in _ALSO_INLINE:
            return Role.INLINE
        return _ROLES.get(name, Role.INLINE if in_text else Role.FIELD)

    def add_text(self, prose: Paragraphs, text: str, line: int) -> None:
        """Add text, reading it as HTML if it is that."""
        if _ESCAPED_HTML.search(text) and self.open[-1].role in (Role.FIELD, Role.BLOCK):
            for passage in visible(text, line):
                prose.add(f"{passage.text}\n", passage.line)
                if not passage.runs_on:
                    self.end_paragraph(prose)
        else:
            super().add_text(prose, text, line)

    def _role_in_translation(self, name: str, attributes: dict[str, str], in_text: bool) -> Role:
        """Return the role of an element of XLIFF or TMX, of which only the source text is read."""
        language = attributes.get("srclang", attributes.get("lang", "")).lower().split("-")[0]
        if name in ("header", "tuv") and self._source_language in ("", "*all*"):
            self._source_language = language
        if name in _NOT_SOURCE_TEXT or (name == "tuv" and language != self._source_language):
            return Role.OMITTED
        return Role.GAP if name in _FORMATTING_CODES else Role.INLINE if in_text else Role.BLOCK

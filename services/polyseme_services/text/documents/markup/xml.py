"""Extracting the prose of XML documents: JATS, DocBook, TEI, DITA, XLIFF, TMX and any other."""

import re
from collections.abc import Iterator

from polyseme_services.text.documents.markup.html import visible
from polyseme_services.text.documents.markup.paragraphs import Paragraphs
from polyseme_services.text.documents.markup.xml_reader import Role, XmlReader, roles
from polyseme_services.text.documents.passages import OpenFile, Passage

_PARAGRAPHS = {
    **roles(Role.BLOCK, "p para simpara title article-title subtitle h1 h2 h3 h4"),
    **roles(Role.BLOCK, "l li td th dt dd shortdesc cmd seg source s"),
}
_ROLES = {
    **_PARAGRAPHS,
    **roles(Role.BLOCK, "abstract caption cell div entry item label list listitem list-item"),
    **roles(Role.BLOCK, "member row sec section table head br"),
    **roles(Role.INLINE, "b i u em strong bold italic emphasis hi"),
    **roles(Role.RAISED, "sup superscript"),
    **roles(Role.NOTE, "fn footnote note"),
    **roles(Role.GAP, "programlisting codeblock tex-math svg"),
}
"""The roles that hold in every vocabulary."""
_JATS = "journal-meta contrib-group aff author-notes pub-date history permissions ref-list"
_DOCBOOK = "screen synopsis cmdsynopsis funcsynopsis bibliography toc math indexterm remark"
_DITA = "prolog related-links pre screen math indexterm draft-comment"
_NO_PROSE_BY_ROOTS = {
    "article book pmc-articleset book-part-wrapper": f"{_JATS} preformat code break {_DOCBOOK}",
    "set part preface chapter appendix section sect1 sect2 refentry": _DOCBOOK,
    "TEI TEI.2 teiCorpus": "teiHeader listBibl formula code lb pb cb del fw",
    "dita topic concept task": _DITA,
    "reference": f"{_DOCBOOK} {_DITA}",
    "html feed": "pre script style nav math code del rt",
    "FictionBook": "binary stylesheet",
}
"""The elements that hold no prose in each vocabulary, by the names that its root may have."""
_WITHIN_WORDS = ("indexterm", "remark", "draft-comment", "del", "fw", "rt")
"""Those of them that may stand in the middle of a word."""
_FIELDS_OF_A_RECORD = ("synopsis", "history")
"""Directly in the root, these show that a <book> or an <article> is neither DocBook nor JATS."""
_ALSO_INLINE = ("seg", "source", "title", "label")
_TRANSLATION_FILES = ("tmx", "xliff")
_NOT_SOURCE_TEXT = re.compile("header|target|seg-source|alt-trans|note|prop|originalData|context.*")
_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut"}
_NOTE_MARKS = ("bibr", "fn", "table-fn", "aff")
_ESCAPED_HTML = re.compile(r"</(p|a|b|i|em|strong|div|span|li)>|<(br|p) ?/?>|<img ")


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the prose of an XML file, with the number of each line."""
    return _AnyXml(file.source.name).read(file.stream)


class _AnyXml(XmlReader):
    """Knows a vocabulary for documents by its root, and infers the roles of other elements."""

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._source_language, self._no_prose = "", list[str]()

    def role(self, name: str, attributes: dict[str, str]) -> Role:
        """Return an element's role by its name, or else by whether it stands beside text."""
        parent = self.open[-1]
        beside_text = parent.has_text or parent.name in _PARAGRAPHS
        in_text = beside_text or parent.role in (Role.INLINE, Role.RAISED)
        root = self.open[1].name if parent.name else name
        if not parent.name:
            found = (names for roots, names in _NO_PROSE_BY_ROOTS.items() if root in roots.split())
            self._no_prose = next(found, "").split()
        elif root in _TRANSLATION_FILES:
            return self._role_in_translation(name, attributes, in_text)
        if name == "w" and root.lower().startswith("tei") and parent.prose:
            parent.prose.add(" ", 0)  # TEI's words need no spaces between them.
        is_original = parent.name == "choice" and name in ("sic", "abbr", "orig")
        if is_original or attributes.get("break") == "no":
            return Role.OMITTED
        if attributes.get("ref-type") in _NOTE_MARKS:
            return Role.GAP
        is_inline_code = name == "code" and in_text and "language" not in attributes
        if is_inline_code or (beside_text and name in _ALSO_INLINE):
            return Role.INLINE
        if name in self._no_prose and not (parent.name == root and name in _FIELDS_OF_A_RECORD):
            return Role.OMITTED if name in _WITHIN_WORDS else Role.GAP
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
        if _NOT_SOURCE_TEXT.fullmatch(name) or (
            name == "tuv" and language != self._source_language
        ):
            return Role.OMITTED
        return Role.GAP if name in _FORMATTING_CODES else Role.INLINE if in_text else Role.BLOCK

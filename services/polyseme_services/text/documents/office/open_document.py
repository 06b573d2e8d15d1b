"""Extracting the prose of texts and presentations in OpenDocument, as LibreOffice saves them."""

import re
from collections.abc import Iterator

from polyseme.errors import BadFileError
from polyseme_services.text.documents.markup.paragraphs import Paragraphs, numbered
from polyseme_services.text.documents.markup.xml_reader import Role, XmlReader, roles
from polyseme_services.text.documents.office.ooxml import NO_PROSE_STYLE
from polyseme_services.text.documents.office.zip_parts import elements, open_package
from polyseme_services.text.documents.passages import OpenFile, Passage

_ROLES = {
    **roles(Role.BLOCK, "p h page"),
    **roles(Role.NOTE, "note frame custom-shape"),
    **roles(Role.GAP, "s tab line-break page-number object"),
    **roles(Role.OMITTED, "tracked-changes annotation note-citation ruby-text binary-data"),
    **roles(Role.OMITTED, "table-of-content alphabetical-index illustration-index table-index"),
    **roles(Role.OMITTED, "title desc script number header-decl footer-decl date-time-decl"),
    **roles(Role.OMITTED, "number-style date-style time-style currency-style percentage-style"),
}
_MARGINAL_FRAMES = ("header", "footer", "date-time", "page-number")


def text_prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the paragraphs of a text document, each with its number as its line."""
    return numbered(prose(file))


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the text of a document. That of a presentation and its notes has the slide as page.

    Raises:
        BadFileError: The file is damaged or encrypted.
    """
    with open_package(source := file.source) as package:
        if elements(package, "META-INF/manifest.xml", "encryption-data"):
            raise BadFileError(f"{source.name} is encrypted. Save a copy without a password.")
        yield from _Content(f"{source.name}/content.xml").read(package.open("content.xml"))


def flat_prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the text of a document that is saved as one XML file, with its lines or slides."""
    return _Content(file.source.name).read(file.stream)


class _Content(XmlReader):
    """Reads the part of a document that holds its text, and counts any slides as pages."""

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._style = ""
        self._role_by_style: dict[str, Role] = {}

    def role(self, name: str, attributes: dict[str, str]) -> Role:
        """Return an element's role by its style or name. Styles are defined before their use."""
        self.page += name == "page"
        if name == "style":
            self._style = attributes.get("name", "")
        if name == "style" and _is_for_no_prose(attributes.get("parent-style-name", "")):
            self._role_by_style[self._style] = Role.GAP
        elif re.match("super|[1-9]", attributes.get("text-position", "")):
            self._role_by_style[self._style] = Role.RAISED
        elif name == "text-properties" and attributes.get("display") == "none":
            self._role_by_style[self._style] = Role.OMITTED
        style = attributes.get("style-name", "")
        styled = self._role_by_style.get(style)
        if name == "p" and (styled is Role.GAP or _is_for_no_prose(style)):
            return Role.GAP
        if name == "frame" and attributes.get("class") in _MARGINAL_FRAMES:
            return Role.OMITTED
        if self.open[-1].name == "document" and name != "body":
            return Role.OMITTED
        if name == "span" and styled in (Role.RAISED, Role.OMITTED):
            return styled
        return _ROLES.get(name, Role.INLINE)

    def add_text(self, prose: Paragraphs, text: str, line: int) -> None:
        """Add text, in which a line break is only a space."""
        super().add_text(prose, text.replace("\n", " "), line)


def _is_for_no_prose(style: str) -> bool:
    """Tell whether a style's name, in which "_20_" is a space, is that of code or of an index."""
    return bool(NO_PROSE_STYLE.search(style.replace("_20_", " ")))

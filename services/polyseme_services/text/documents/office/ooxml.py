"""Extracting the prose of Word and PowerPoint files, which are in Office Open XML."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain
from zipfile import ZipFile

from polyseme_services.text.documents.markup.paragraphs import Paragraphs, numbered
from polyseme_services.text.documents.markup.xml_reader import Role, XmlReader, roles
from polyseme_services.text.documents.office.zip_parts import elements, open_package, resolve
from polyseme_services.text.documents.passages import OpenFile, Passage

NO_PROSE_STYLE = re.compile(
    r"(?<![a-z])code(?! of)|preformatted|verbatim|^(toc|contents|index) ?\d|table of figures", re.I
)
"""Matches the name of a paragraph style for code, for a table of contents or for an index."""

_ROLES = {
    "p": Role.BLOCK,
    "txbxContent": Role.NOTE,
    **roles(Role.GAP, "br cr tab ptab sym oMath fld"),
    # A fallback repeats a text box for older programs, and a change holds the former formatting.
    **roles(Role.OMITTED, "del moveFrom rt Fallback pPrChange rPrChange"),
}
_MARGINAL_PLACEHOLDERS = ("hdr", "ftr", "dt", "sldNum")


def word_prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the paragraphs of a Word file and then its notes, each with its number as its line."""
    with open_package(source := file.source) as package:
        main = _related(package, "", "officeDocument")[0]
        styles = {
            _attribute(style.attrib, "styleId")
            for part in _related(package, main, "styles")
            for style in elements(package, part, "style")
            for name in style.iterfind("{*}name")
            if NO_PROSE_STYLE.search(_attribute(name.attrib, "val"))
        }
        parts = [main, *_related(package, main, "footnotes", "endnotes", "diagramData")]
        read = (_OfficeXml(f"{source.name}/{one}", styles).read(package.open(one)) for one in parts)
        yield from numbered(chain.from_iterable(read))


def slides_prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the text of each slide of a PowerPoint file and its notes, with the slide as page."""
    with open_package(source := file.source) as package:
        main = _related(package, "", "officeDocument")[0]
        slides = _relationships(package, main, "slide")
        listed = (_attribute(slide.attrib, "id") for slide in elements(package, main, "sldId"))
        seen = set()
        for page, slide in enumerate(dict.fromkeys(slides[key] for key in listed if key), 1):
            for part in (slide, *_related(package, slide, "diagramData", "notesSlide")):
                if part not in seen:
                    seen.add(part)
                    reader = _OfficeXml(f"{source.name}/{part}", set(), page)
                    yield from reader.read(package.open(part))


def _relationships(package: ZipFile, part: str, *kinds: str) -> dict[str, str]:
    """Return the parts of these kinds to which a part refers, by the ids that it uses for them."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return {
        link.attrib["Id"]: resolve(part, link.attrib["Target"])
        for link in elements(package, listing, "Relationship")
        if posixpath.basename(link.attrib["Type"]) in kinds
    }


def _related(package: ZipFile, part: str, *kinds: str) -> list[str]:
    """Return the parts of these kinds to which a part refers, each once."""
    return list(dict.fromkeys(_relationships(package, part, *kinds).values()))


def _attribute(attributes: dict[str, str], name: str) -> str:
    """Return the attribute with this name in any namespace, or "" if there is none."""
    return next((value for key, value in attributes.items() if key.endswith(f"}}{name}")), "")


class _OfficeXml(XmlReader):
    """Reads a part of a Word or PowerPoint file, without the paragraphs in `omitted_styles`."""

    def __init__(self, file: str, omitted_styles: set[str], page: int = 0) -> None:
        super().__init__(file, page)
        self._omitted_styles = omitted_styles

    def role(self, name: str, attributes: dict[str, str]) -> Role:
        """Return an element's role. One that formats its paragraph, run or shape changes theirs."""
        value, parent = attributes.get("val", ""), self.open[-1]
        is_raised = value == "superscript" or attributes.get("baseline", "0")[:1] not in "0-"
        run = next((element for element in self.open[-2:] if element.name == "r"), None)
        if name == "pStyle" and value in self._omitted_styles and parent.prose:
            self.omit_rest_of("p")
        elif name == "ph" and attributes.get("type") in _MARGINAL_PLACEHOLDERS:
            self.omit_rest_of("sp")
        elif run and name == "vanish" and value not in ("0", "false", "off"):
            self.omit_rest_of("r")
        elif run and (is_raised or (name == "rStyle" and value.endswith("noteReference"))):
            run.role = Role.RAISED
        elif name == "noBreakHyphen" and parent.prose:
            parent.prose.add("-", 0)
        return _ROLES.get(name, Role.INLINE)

    def add_text(self, prose: Paragraphs, text: str, line: int) -> None:
        """Add the text of a run. Other elements hold such things as field codes and positions."""
        if self.open[-1].name == "t":
            super().add_text(prose, text.replace("\n", " "), line)

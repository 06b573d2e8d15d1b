"""Streaming the prose of XML, given the role that each element plays in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from html.entities import html5
from typing import IO
from xml.parsers import expat

from polyseme.errors import BadFileError
from polyseme_services.text.documents.markup.paragraphs import Paragraphs
from polyseme_services.text.documents.passages import Passage

_CHUNK_BYTES = 1 << 20
_LONGEST_TAG_BYTES = 4 << 20
"""Expat scans an unfinished tag or comment again with each chunk, so its length needs a bound."""
_MOST_OPEN_ELEMENTS = 10_000
_VALUE = re.compile(r"(?=.*[\d_/:@.=])[!-~]+(?<![.!?])|[\d :./,+-]+")
_ENTITY_BOMB = expat.errors.codes[expat.errors.XML_ERROR_AMPLIFICATION_LIMIT_BREACH]


class Role(Enum):
    """What an element is to the text around it."""

    BLOCK = auto()
    """It ends the sentence before it, and its own."""
    FIELD = auto()
    """It is a block unless text follows it. A lone identifier or date in it is no prose."""
    INLINE = auto()
    """Its text is part of the sentence."""
    RAISED = auto()
    """It is a superscript."""
    NOTE = auto()
    """It interrupts a sentence, as a footnote does, and is read after the paragraph."""
    GAP = auto()
    """It has no prose, and separates words."""
    OMITTED = auto()
    """It has no prose, and may be in the middle of a word."""


def roles(role: Role, names: str) -> dict[str, Role]:
    """Give one role to each of some elements' names, which have spaces between."""
    return dict.fromkeys(names.split(), role)


@dataclass(slots=True)
class OpenElement:
    """An element whose end has not been reached. `name` has no prefix."""

    name: str
    role: Role
    prose: Paragraphs | None
    """Where its text goes, or None if that is left out."""
    has_text: bool = False


class XmlReader:
    """Reads the prose of one XML document. A subclass for each vocabulary says what is what.

    Nothing outside the document is ever loaded, and Expat bounds the expansion of entities.
    """

    def __init__(self, file: str, page: int = 0) -> None:
        """Prepare to read the document that messages call `file`."""
        self._file = file
        self.page = page
        """The number of the slide being read, if any. Passages then have that, and no line."""
        self._body, self._notes = Paragraphs(), Paragraphs()
        self.open = [OpenElement("", Role.BLOCK, self._body)]
        self._ready: list[Passage] = []
        self._text: list[str] = []
        self._line = 1
        self._after_field: Paragraphs | None = None
        self._value = ""
        self._parser = parser = expat.ParserCreate()
        parser.UseForeignDTD()  # An entity that nothing declares is then skipped, and no error.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._data, self._entity

    def role(self, name: str, attributes: dict[str, str]) -> Role:
        """Return the role of an element that starts within `open`. Names have no prefixes."""
        raise NotImplementedError

    def add_text(self, prose: Paragraphs, text: str, line: int) -> None:
        """Add text that stands between two tags, directly in the innermost element."""
        (prose.add_raised if self.open[-1].role is Role.RAISED else prose.add)(text, line)

    def omit_rest_of(self, name: str) -> None:
        """Leave out the rest of the innermost open element with this name, if it is close by."""
        for element in reversed(self.open[-4:]):
            element.prose = None
            if element.name == name:
                return

    def read(self, stream: IO[bytes]) -> Iterator[Passage]:
        """Yield the prose of the XML in `stream`.

        Raises:
            BadFileError: The XML is not well formed, or is past a limit.
        """
        size = 0
        while chunk := stream.read(_CHUNK_BYTES):
            self._parse(chunk)
            if (size := size + len(chunk)) - self._parser.CurrentByteIndex > _LONGEST_TAG_BYTES:
                limit = f"{_LONGEST_TAG_BYTES >> 20} MiB"
                raise self._error(f"a tag or a comment of over {limit}. Shorten it")
            self._collect(self._body)
            yield from self._ready
            self._ready.clear()
        self._parse(b"")
        self.end_paragraph(self._body)
        yield from self._ready

    def end_paragraph(self, prose: Paragraphs) -> None:
        """End the paragraph of the body or of a note. The body's is followed by its notes."""
        prose.end_paragraph()
        if prose is self._body:
            self._collect(prose)
            self._collect(self._notes)

    def _collect(self, prose: Paragraphs) -> None:
        """Move the passages that can no longer change to those that are ready to be yielded."""
        for passage in prose.take():
            self._ready.append(passage._replace(line=0, page=self.page) if self.page else passage)

    def _parse(self, chunk: bytes) -> None:
        """Parse the next bytes of the document. An empty chunk is its end."""
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            problem = f"truncated or damaged XML ({expat.ErrorString(error.code)}). Mend it there"
            if error.code == _ENTITY_BOMB:
                problem = "entities that expand to over 100 times the file's size. Remove them"
            raise self._error(problem) from None
        except (LookupError, ValueError):
            raise self._error("XML in an encoding that cannot be read. Save it in UTF-8") from None

    def _error(self, problem: str) -> BadFileError:
        """Make the error for a problem on the line that the parser has reached."""
        return BadFileError(f"{self._file}, line {self._parser.CurrentLineNumber}: {problem}.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        """Open an element."""
        if len(self.open) > _MOST_OPEN_ELEMENTS:
            depth = f"{_MOST_OPEN_ELEMENTS:,} deep"
            raise self._error(f"elements nested over {depth}. Add the missing end tags")
        self._add_held_text(at_end=False)
        name, parent = name.rpartition(":")[2], self.open[-1]
        role = self.role(name, {key.rpartition(":")[2]: attributes[key] for key in attributes})
        prose = parent.prose
        if prose and role in (Role.BLOCK, Role.FIELD):
            self.end_paragraph(prose)
        elif prose and role is Role.NOTE:
            prose = self._notes
        elif prose and role is Role.GAP:
            prose.add(" ", self._line)
        elif role is Role.INLINE and parent.role is Role.RAISED:
            role = Role.RAISED
        has_prose = role not in (Role.GAP, Role.OMITTED)
        self.open.append(OpenElement(name, role, prose if has_prose else None))

    def _end(self, _: str) -> None:
        """Close the innermost element."""
        self._add_held_text(at_end=True)
        element = self.open.pop()
        if element.prose and element.role in (Role.BLOCK, Role.NOTE):
            self.end_paragraph(element.prose)
        elif element.role is Role.FIELD:
            self._after_field = element.prose

    def _data(self, text: str) -> None:
        """Hold a piece of text until the next tag."""
        if not self._text:
            self._line = self._parser.CurrentLineNumber
        self._text.append(text)

    def _entity(self, name: str, is_parameter: bool) -> None:
        """Read an entity of another file as HTML's of that name, or else as a space."""
        if not is_parameter:
            self._data(html5.get(f"{name};", " "))

    def _add_held_text(self, at_end: bool) -> None:
        """Pass on the text since the last tag, up to a start tag or, if `at_end`, an end tag."""
        text, element = "".join(self._text), self.open[-1]
        self._text.clear()
        if text.strip():
            text = self._value + text
        elif self._after_field:
            self.end_paragraph(self._after_field)
        self._after_field, self._value = None, ""
        is_field = at_end and element.role is Role.FIELD and not element.has_text
        if is_field and _VALUE.fullmatch(text.strip()):
            self._value = text
        elif text and element.prose:
            self.add_text(element.prose, text, self._line)
        element.has_text = element.has_text or bool(text.strip())

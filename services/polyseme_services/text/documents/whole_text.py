"""A document as one text, with the place in the file that each part of the text came from."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from polyseme.errors import BadFileError
from polyseme.settings import MAX_DOCUMENT_LENGTH
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import silent
from polyseme_services.text.documents.archives.unpacking import documents_in
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.markup import wiki
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.text.prose import Prose

_AS_WRITTEN = -1
"""The line of a passage that is all of a plain text file."""
_LINE_START = re.compile(r"^|\r\n?|\n")
_SURE_END = re.compile(r"\n\r?\n|\.\r?\n(?=[A-Z])")
"""A line break over which no sentence runs on."""
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass
class WholeText:
    """The text of a document, or of all those in an archive.

    Attributes:
        text: A plain text exactly as it is in its file, or else the prose of the document.
        starts: The offset in `text` at which each line or passage starts.
        places: The file, line and page of each, as `place_of` gives them.
        notes: What was left out.
    """

    text: str = ""
    starts: list[int] = field(default_factory=list)
    places: list[tuple[str, int, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def place_of(self, offset: int) -> dict[str, str | int | None]:
        """Return the `line` and `page` of a character, or None, and its `file` in an archive."""
        file, line, page = self.places[bisect_right(self.starts, offset) - 1]
        return {"file": file, "line": line or None, "page": page or None}

    def parts(self, length: int) -> Iterator[tuple[int, str]]:
        """Yield the text in parts, with their offsets, each cut between sentences past `length`."""
        start = 0
        while start < len(self.text):
            gap = _SURE_END.search(self.text, start + length)
            end = gap.end() if gap else len(self.text)
            yield start, self.text[start:end]
            start = end

    def add(self, passages: list[Passage], file: str, language: str) -> None:
        """Append one document's passages, with an empty line wherever a sentence must end."""
        self.text += "\n\n" * bool(self.text)
        if passages[0].line == _AS_WRITTEN:
            text = passages[0].text
            starts = [start.end() for start in _LINE_START.finditer(text)]
            self.places += [(file, number + 1, 0) for number in range(len(starts))]
        else:
            spaced = [one for passage in passages for one in _with_end(passage)]
            prose = Prose([one.text for one in spaced], [one.runs_on for one in spaced], language)
            text, starts = prose.text.rstrip(), prose.line_starts[:-1]
            self.places += [(file, one.line, one.page) for one in spaced]
        self.starts += [len(self.text) + start for start in starts]
        self.text += text


def read_whole(
    source: Source,
    text_field: str,
    language: str,
    scratch: Path,
    holds_vectors: Callable[[bytes], bool],
) -> WholeText:
    """Read a document, or an archive of them, as one text in the given language.

    `scratch` is a folder to unpack into. `text_field` and `holds_vectors` are those of
    `read_passages`.

    Raises:
        BadFileError: Nothing can be read, or the text is longer than `MAX_DOCUMENT_LENGTH`.
    """
    whole, faults = WholeText(), FaultTally()
    for document in documents_in(source, scratch, faults, silent):
        passages, room = list[Passage](), MAX_DOCUMENT_LENGTH - len(whole.text)
        try:
            for one in read_passages(
                document, text_field, faults, silent, holds_vectors, _as_written
            ):
                passages += wiki.page_prose(one) if isinstance(one, wiki.Page) else [one]
                if (room := room - max(len(one.text), 1)) < 0:
                    break
        except BadFileError as error:
            faults.refuse(error)
            continue
        if room < 0:
            limit = f"{MAX_DOCUMENT_LENGTH:,} characters"
            raise BadFileError(f"{source.name} has over {limit} of text. Give it in parts.")
        if passages:
            whole.add(passages, "" if document.name == source.name else document.name, language)
    whole.notes = faults.notes()
    if not whole.text.strip():
        raise faults.nothing_read([source.name], whole.notes)
    return whole


def _as_written(source: Source, stream: io.BufferedReader, _: FaultTally) -> Iterator[Passage]:
    """Yield a plain text as one passage, in which no character has moved. It must be UTF-8."""
    decoder = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    text = decoder.read(MAX_DOCUMENT_LENGTH + 1)
    if bad := _UNDECODED.search(text):
        line = len(_LINE_START.findall(text, 0, bad.start()))
        raise source.error(f"line {line}", "not UTF-8. Save it as UTF-8.")
    yield Passage(_AS_WRITTEN, text)


def _with_end(passage: Passage) -> list[Passage]:
    """Return a passage and, unless it runs on or is empty, an empty one after it."""
    if passage.runs_on or not passage.text.strip():
        return [passage]
    return [passage, passage._replace(text="")]

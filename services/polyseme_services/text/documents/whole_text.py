"""A document as one text, with the place in the file that each part of the text came from."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from polyseme.errors import BadFileError
from polyseme.settings import MAX_DOCUMENT_LENGTH
from polyseme_services.runtime.work import silent
from polyseme_services.text.documents import plain_text
from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.decoding import lines_in, text_of
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.markup.wiki import article_prose
from polyseme_services.text.documents.passages import (
    FoundDocument,
    OpenFile,
    Passage,
    Passages,
    WikiArticle,
)
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.text.prose import Prose

_SURE_END = re.compile(r"\n\r?\n|\.\r?\n(?=[A-Z])")
"""A line break over which no sentence runs on."""
_PART_LENGTH = 200_000
_LONGEST_RUN = 4
"""A part ends anywhere once it has this many times the wanted length."""
_UNDECODED = re.compile("[\udc80-\udcff]")


class WholeText(NamedTuple):
    """The text of a document, or of all those in an archive.

    Attributes:
        text: A plain text exactly as it is in its file, or else the prose of the document.
        starts: The offset in `text` at which each line or passage starts.
        places: The file, line and page of each, as `place_of` gives them.
        notes: What was left out.
        has_unreadable: Whether that includes a file, or a part of one, that could not be read.
    """

    text: str
    starts: list[int]
    places: list[tuple[str, int, int]]
    notes: list[str]
    has_unreadable: bool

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


class TextPart(NamedTuple):
    """A stretch of one document's text that ends between sentences.

    Attributes:
        offset: Where it starts in the document's text.
        starts: The offset in the part at which each line or passage starts.
        places: The line and the page of each, or 0 for none.
    """

    file: str
    offset: int
    text: str
    starts: list[int]
    places: list[tuple[int, int]]


def read_parts(
    document: FoundDocument, text_field: str, language: str, faults: FaultTally, length: int
) -> Iterator[TextPart]:
    """Stream a document's text in parts of about `length` characters, as `WholeText` has it.

    Raises:
        BadFileError: The document cannot be read.
    """
    if is_plain := document.read is plain_text.prose:
        document = document._replace(read=partial(_exact_lines, longest=length))
    offset = 0
    for passages in _runs(read_passages(document, text_field, faults), is_plain, length):
        text, starts = _as_written(passages) if is_plain else _as_prose(passages, language)
        places = [(one.line, one.page) for one in passages]
        yield TextPart(document.source.name, offset, text, starts, places)
        offset += len(text)


def read_whole(file: Unpacker, text_field: str, language: str) -> WholeText:
    """Read a document, or an archive of them, as one text in the given language.

    `text_field` names the field to read of any records.

    Raises:
        BadFileError: Nothing can be read, or the text is longer than `MAX_DOCUMENT_LENGTH`.
    """
    whole, starts, places, name = io.StringIO(newline=""), list[int](), [], file.source.name
    for document in file.documents(silent):
        room = MAX_DOCUMENT_LENGTH - whole.tell()
        with file.faults.failing_alone(document.source.name):
            parts = list[TextPart]()
            for part in read_parts(document, text_field, language, file.faults, _PART_LENGTH):
                parts.append(part)
                if (room := room - max(len(part.text), len(part.starts))) < 0:
                    break
            else:
                text = "".join(part.text for part in parts)
                text = text if document.read is plain_text.prose else text.rstrip()
                whole.write("\n\n" * bool(text and whole.tell()))
                member = "" if document.source.name == name else document.source.name
                places += [(member, *place) for part in parts for place in part.places]
                offsets = (part.offset + start for part in parts for start in part.starts)
                starts += [whole.tell() + min(offset, len(text)) for offset in offsets]
                whole.write(text)
        if room < 0:
            limit = f"{MAX_DOCUMENT_LENGTH:,} characters"
            raise BadFileError(f"{name} has over {limit} of text. Give it in parts.")
    text, notes = whole.getvalue(), file.faults.notes()
    if not text.strip():
        raise file.faults.nothing_read([name], notes)
    return WholeText(text, starts, places, notes, file.faults.unreadable > 0)


def _runs(read: Passages, is_plain: bool, length: int) -> Iterator[list[Passage]]:
    """Gather passages into runs of about `length` characters, over whose ends no sentence runs."""
    run, size = list[Passage](), 0
    for found in read:
        for passage in article_prose(found) if isinstance(found, WikiArticle) else [found]:
            if size >= length:
                last = run[-1]
                seam = f"\n{last.text[-3:]}{passage.text[:1]}"
                is_cut = last.line == passage.line  # A long line is cut between sentences.
                is_end = is_cut or _SURE_END.search(seam) if is_plain else not last.runs_on
                if is_end or size >= _LONGEST_RUN * length:
                    yield run
                    run, size = [], 0
            run.append(passage)
            size += max(len(passage.text), 1)
    if run:
        yield run


def _exact_lines(file: OpenFile, longest: int) -> Iterator[Passage]:
    """Yield the lines of a plain text just as they are in its file, which must be all UTF-8."""
    for line in lines_in(text_of(file, exactly=True), longest):
        if _UNDECODED.search(line.text):
            raise file.source.error(f"line {line.line}", "not UTF-8. Save it as UTF-8.")
        yield line


def _as_written(lines: list[Passage]) -> tuple[str, list[int]]:
    """Join lines without changing them, and return the text with the offset of each."""
    texts = [line.text for line in lines]
    return "".join(texts), list(accumulate(map(len, texts), initial=0))[:-1]


def _as_prose(passages: list[Passage], language: str) -> tuple[str, list[int]]:
    """Join passages, with an empty line where a sentence must end, and give each one's offset."""
    lines, firsts = list[Passage](), []
    for passage in passages:
        firsts.append(len(lines))
        lines += [passage] + [Passage(0, "")] * bool(not passage.runs_on and passage.text.strip())
    prose = Prose([line.text for line in lines], [line.runs_on for line in lines], language)
    return prose.text, [prose.line_starts[first] for first in firsts]

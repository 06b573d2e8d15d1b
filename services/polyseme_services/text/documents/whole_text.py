"""A document as one text, with the place in the file that each part of the text came from."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from polyseme.errors import BadFileError
from polyseme.settings import MAX_DOCUMENT_LENGTH
from polyseme_services.runtime.work import silent
from polyseme_services.text.documents import plain_text
from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.decoding import text_of
from polyseme_services.text.documents.markup.wiki import article_prose
from polyseme_services.text.documents.passages import OpenFile, Passage, WikiArticle
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.text.prose import Prose

_SURE_END = re.compile(r"\n\r?\n|\.\r?\n(?=[A-Z])")
"""A line break over which no sentence runs on."""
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


def read_whole(file: Unpacker, text_field: str, language: str) -> WholeText:
    """Read a document, or an archive of them, as one text in the given language.

    `text_field` names the field to read of any records.

    Raises:
        BadFileError: Nothing can be read, or the text is longer than `MAX_DOCUMENT_LENGTH`.
    """
    whole, starts, places, name = io.StringIO(newline=""), list[int](), [], file.source.name
    for document in file.documents(silent):
        room = MAX_DOCUMENT_LENGTH - whole.tell()
        if is_plain := document.read is plain_text.prose:
            document = document._replace(read=_exact_lines)
        with file.faults.failing_alone(document.source.name):
            passages = list[Passage]()
            for one in read_passages(document, text_field, file.faults):
                passages += article_prose(one) if isinstance(one, WikiArticle) else [one]
                if (room := room - max(len(one.text), 1)) < 0:
                    break
            else:
                text, offsets = _as_written(passages) if is_plain else _as_prose(passages, language)
                whole.write("\n\n" * bool(text and whole.tell()))
                member = "" if document.source.name == name else document.source.name
                places += [(member, one.line, one.page) for one in passages]
                starts += [whole.tell() + min(offset, len(text)) for offset in offsets]
                whole.write(text)
        if room < 0:
            limit = f"{MAX_DOCUMENT_LENGTH:,} characters"
            raise BadFileError(f"{name} has over {limit} of text. Give it in parts.")
    text, notes = whole.getvalue(), file.faults.notes()
    if not text.strip():
        raise file.faults.nothing_read([name], notes)
    return WholeText(text, starts, places, notes, file.faults.unreadable > 0)


def _exact_lines(file: OpenFile) -> Iterator[Passage]:
    """Yield the lines of a plain text just as they are in its file, which must be all UTF-8."""
    text = text_of(file, exactly=True).read(MAX_DOCUMENT_LENGTH + 1)
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if _UNDECODED.search(line):
            raise file.source.error(f"line {number}", "not UTF-8. Save it as UTF-8.")
        yield Passage(number, line)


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
    return prose.text.rstrip(), [prose.line_starts[first] for first in firsts]

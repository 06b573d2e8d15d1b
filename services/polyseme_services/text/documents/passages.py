"""What all document readers share: passages of text, and a tally of what was left out."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from polyseme_services.runtime.store.sources import Source

UNDECODED = "Lines that are not UTF-8 (save them in UTF-8), whose damaged words were left out"
BROKEN = "Broken records, left out"
NOT_RECORDS = "Files that are not JSON Lines with the field that `text_field` names, left out"
NOT_TEXT = "Files that are not prose in UTF-8 (unpack archives; save documents as text), left out"
VECTORS = "Files that hold word vectors and no prose (use `polyseme import` for these), left out"

LONGEST_PASSAGE = 1 << 20
_PLACES_SHOWN = 5
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_SENTENCE_END = re.compile(r"""[.!?…]["'”“’»)\]]*$""")
_SENTENCE_END_WITHIN = re.compile(r"""(\w{3}|["”)\]}])[.!?]["'”’»)\]]* +[A-ZÀ-ÞА-Я]""")
_WRAP_WIDTHS = range(30, 121)
_MOST_WRAPPED_LINES = 20


class Passage(NamedTuple):
    """A line or a paragraph of a document, with the line or the page on which it starts."""

    line: int
    """The line's number from 1, or 0 in a document without lines, such as a PDF or Word file."""
    text: str
    runs_on: bool = False
    """Whether its last sentence goes on in the next passage."""
    page: int = 0
    """The number of the page or slide from 1, or 0 in a document without fixed pages."""


Reader = Callable[[Source], Iterator[Passage]]
"""A function that yields the prose of one kind of document, from a real and seekable file.

For a file that it cannot read, it raises `BadFileError` with the file's name, the cause and the
remedy. The passages that it has yielded until then are kept.
"""


@dataclass
class FaultTally:
    """Counts what readers had to leave out, by kind, and remembers the first places of each.

    A kind is the text that describes it to the user, such as `UNDECODED`.
    """

    counts: Counter[str] = field(default_factory=Counter)
    places: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, kind: str, file: str, line: int | None = None) -> None:
        """Count one fault of this kind, and record its file and line if it is among the first."""
        self.counts[kind] += 1
        if len(self.places[kind]) < _PLACES_SHOWN:
            self.places[kind].append(f"{file}, line {line}" if line else file)

    def include(self, other: "FaultTally") -> None:
        """Add another tally's counts and places to this one."""
        self.counts += other.counts
        for kind, places in other.places.items():
            self.places[kind] = (self.places[kind] + places)[:_PLACES_SHOWN]

    def notes(self) -> list[str]:
        """Return one sentence for the user about each kind, with its count and first places."""
        return [
            f"{kind}: {count:,} ({'; '.join(self.places[kind])}"
            f"{'; …' if count > _PLACES_SHOWN else ''})."
            for kind, count in self.counts.items()
        ]


def read_text(source: Source) -> str:
    """Return all the text of a UTF-8 file. Each byte that is not UTF-8 becomes U+FFFD."""
    with source.open() as stream:
        return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace").read()


def read_lines(
    stream: BinaryIO, file: str, faults: FaultTally, longest: int = -1
) -> Iterator[Passage]:
    """Decode a UTF-8 stream, and yield each line as a passage that keeps its line break.

    Each byte that is not UTF-8 becomes U+FFFD, and its line is counted in `faults` under the name
    `file`. Unless `longest` is -1, a line of more characters than that comes in several passages
    with one line number, cut between sentences or words.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    number, reported, rest = 1, 0, ""
    while read := text.readline(longest):
        if not read.isascii() and _ESCAPED_BYTE.search(read):
            read = _ESCAPED_BYTE.sub("\ufffd", read)
            if reported < number:
                faults.add(UNDECODED, file, reported := number)
        line, rest = rest + read, ""
        if len(read) == longest and read[-1] != "\n":
            middle = len(line) // 2
            cut = line.rfind(". ", middle) + 1 or line.rfind(" ", middle) + 1 or len(line)
            line, rest = line[:cut], line[cut:]
        yield Passage(number, line)
        number += read[-1] == "\n"
    if rest:
        yield Passage(number, rest)


def unwrapped(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Yield every line, with `runs_on` set where hard wrapping has broken a sentence.

    Lines that have the width of wrapped prose, and no closing punctuation, are held back. They are
    marked as running on if a sentence then ends, and are yielded unchanged if none does, as in a
    list or a text with one sentence on each line.
    """
    run: list[Passage] = []
    for line in lines:
        text = line.text.strip()
        if _SENTENCE_END.search(text[-8:]):
            yield from _running_on(run)
        elif len(text) in _WRAP_WIDTHS and _SENTENCE_END_WITHIN.search(text):
            yield from _running_on(run)
            run = [line]
            continue
        elif len(text) in _WRAP_WIDTHS and len(run) < _MOST_WRAPPED_LINES:
            run.append(line)
            continue
        else:
            yield from run
        yield line
        run = []
    yield from run


def _running_on(lines: list[Passage]) -> Iterator[Passage]:
    """Return copies of the passages, each marked as continuing in the next."""
    return (Passage(number, text, True, page) for number, text, _, page in lines)

"""What every reader gives: passages of text, and a tally of what it had to leave out."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

UNDECODED = "Lines that are not UTF-8 (save them in UTF-8), whose damaged words were left out"
BROKEN = "Broken records, left out"
NOT_RECORDS = "Files that are not JSON Lines with the text_field (--text-field), left out"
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
    line: int
    text: str
    runs_on: bool = False
    """Whether its last sentence goes on in the next passage."""


@dataclass
class FaultTally:
    """How often each kind of fault occurred, and its first places."""

    counts: Counter[str] = field(default_factory=Counter)
    places: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, kind: str, file: str, line: int | None = None) -> None:
        self.counts[kind] += 1
        if len(self.places[kind]) < _PLACES_SHOWN:
            self.places[kind].append(f"{file}, line {line}" if line else file)

    def include(self, other: "FaultTally") -> None:
        self.counts += other.counts
        for kind, places in other.places.items():
            self.places[kind] = (self.places[kind] + places)[:_PLACES_SHOWN]

    def notes(self) -> list[str]:
        return [
            f"{kind}: {count:,} ({'; '.join(self.places[kind])}"
            f"{'; …' if count > _PLACES_SHOWN else ''})."
            for kind, count in self.counts.items()
        ]


def read_lines(
    stream: BinaryIO, file: str, faults: FaultTally, longest: int = -1
) -> Iterator[Passage]:
    """Lines with their line breaks, and U+FFFD for each byte that is not UTF-8.

    A line of more than `longest` characters comes in parts, cut between sentences or words.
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
            late = len(line) // 2
            cut = line.rfind(". ", late) + 1 or line.rfind(" ", late) + 1 or len(line)
            line, rest = line[:cut], line[cut:]
        yield Passage(number, line)
        number += read[-1] == "\n"
    if rest:
        yield Passage(number, rest)


def unwrapped(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Join the lines of hard-wrapped prose: full lines that run on to a sentence's end."""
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
    return (Passage(number, text, True) for number, text, _ in lines)

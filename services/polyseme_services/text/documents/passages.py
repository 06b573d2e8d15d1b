"""What all document readers share: passages of text, and a tally of what was left out."""

import errno
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

import regex

from polyseme.errors import BadFileError, PolysemeError, printable
from polyseme_services.runtime.store.sources import Source

UNDECODED = "Lines that are not UTF-8 (save them in UTF-8), whose damaged words were left out"

LONGEST_PASSAGE = 1 << 20
MOST_UNREADABLE = 0.2
"""The share of undecodable characters above which a file is no text. Latin-1 French has fewer."""
_UNREADABLE = re.compile("[\0-\b\ufffd]")
_PLACES_SHOWN = 5
_CAUSES_SHOWN = 50
_LONGEST_CAUSE = 200
_SYSTEM_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.EIO)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_CLOSING_MARKS = "\"'”“’»«)]）」』】》"
_HYPHENS = frozenset("-‐\xad")
# The marks that end a sentence in some script, and the colons that end the words before a list.
_END_MARKS = frozenset(regex.findall(r"[\p{STerm}…།:：]", "".join(map(chr, range(1 << 16)))))
_END_WITHIN = re.compile(r"""[.!?](?:(?<=\w{3}.)|(?<=["”)\]}].))["'”’»)\]]* +[A-ZÀ-ÞΑ-ΩА-Яא-ي]""")
_OTHER_END_WITHIN = regex.compile(r"[^\P{STerm}.!?]")
_OPEN_ENDS = _HYPHENS | frozenset(".:,，、،")
"""A line that ends in one of these is running text, unlike an item in a list."""
_WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]+")
_NEW_ITEM = re.compile(r"[-*+•・|]\s|[-=~*+#_^]{3}|\(?\d{1,2}[.)]\s")
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 120
_HEADING_SHARE = 0.6
"""A line under this share of the next one's width was not broken for want of room."""
_NARROWEST_FILL = 50
_FILLED_SHARE = 0.75
_MOST_LINES = 20
"""The most lines that one wrapped sentence is taken to have."""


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
remedy. What it has yielded of that file is then discarded.
"""


@dataclass
class FaultTally:
    """Counts what readers had to leave out, by kind, and remembers the first places of each.

    A kind is the text that describes it to the user, such as `UNDECODED`.
    """

    counts: Counter[str] = field(default_factory=Counter)
    places: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unreadable: int = 0
    causes: list[str] = field(default_factory=list)
    """Why each of the first unreadable files could not be read, with its name."""

    def add(self, kind: str, file: str, line: int | None = None) -> None:
        """Count one fault of this kind, and record its file and line if it is among the first."""
        self.counts[kind] += 1
        if len(self.places[kind]) < _PLACES_SHOWN:
            self.places[kind].append(f"{file}, line {line}" if line else file)

    def refuse(self, error: BadFileError) -> None:
        """Count a file that could not be read, and record the error if it is among the first."""
        if (cause := printable(str(error))) not in self.causes[-1:]:
            self.unreadable += 1
            self.causes = [*self.causes, cause][:_CAUSES_SHOWN]

    def include(self, other: "FaultTally") -> None:
        """Add another tally's counts and places to this one."""
        self.counts += other.counts
        self.unreadable += other.unreadable
        self.causes = (self.causes + other.causes)[:_CAUSES_SHOWN]
        for kind, places in other.places.items():
            self.places[kind] = (self.places[kind] + places)[:_PLACES_SHOWN]

    def nothing_read(self, files: Sequence[str], notes: Sequence[str]) -> BadFileError:
        """Make the error for `files` that gave no text, from the `notes` that say why."""
        if len(files) == len(notes) == self.unreadable:
            return BadFileError(" ".join(self.causes[:_PLACES_SHOWN]))
        named = ", ".join(files[:3]) + ", …" * (len(files) > 3)
        return BadFileError(" ".join([f"{named}: found no text.", *notes[:_PLACES_SHOWN]]))

    def notes(self) -> list[str]:
        """Return a note for each unreadable file, and one for each other kind with its count."""
        more = self.unreadable - len(self.causes)
        return [
            *(f"Left out: {cause}" for cause in self.causes),
            *([f"More files that could not be read, left out: {more:,}."] if more else []),
            *(
                f"{kind}: {self.counts[kind]:,} ({'; '.join(places)}"
                f"{'; …' if self.counts[kind] > len(places) else ''})."
                for kind, places in self.places.items()
            ),
        ]


@contextmanager
def as_damage(name: str) -> Iterator[None]:
    """Turn whatever a library raises about the file `name` in the `with` block into `BadFileError`.

    Cancellation and the system's own errors, such as a full disk, are no fault of the file.
    """
    try:
        yield
    except Exception as error:
        if isinstance(error, PolysemeError) or getattr(error, "errno", 0) in _SYSTEM_ERRORS:
            raise
        cause = str(error)[:_LONGEST_CAUSE] or type(error).__name__
        raise BadFileError(f"{name}: truncated or damaged ({cause}).") from None


def unreadable_share(text: str) -> float:
    """Return the share of a text's characters that show it to be binary, or decoded wrongly."""
    return len(_UNREADABLE.findall(text)) / max(len(text), 1)


def not_utf8(source: Source) -> BadFileError:
    """Make the error for a text file in another encoding."""
    return BadFileError(f"{source.name}: not UTF-8 text. Save it in UTF-8.")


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
    marked as running on if a sentence then ends, a hyphen breaks a word, or they prove to be a
    filled paragraph. Otherwise they are a list, or a text with one sentence on each line.
    """
    held: list[Passage] = []
    last, last_width, last_is_prose = "", 0, False
    for line in lines:
        text = line.text.strip()
        width = len(text) if text.isascii() or len(text) > _WIDEST_WRAP else _width(text)
        if held and not (
            (text[:1].islower() and last_width >= _NARROWEST_WRAP)
            or _may_follow(last, last_width, text, width)
        ):
            is_filled = len(held) > 1 and (not text or _NEW_ITEM.match(text)) and _are_filled(held)
            yield from [*_running_on(held[:-1]), held[-1]] if is_filled else held
            held = []
        end = text.rstrip(_CLOSING_MARKS)[-1:]
        if end in _END_MARKS:
            # In wrapped text, a full stop may be that of "e.g.", which the next line will show.
            is_prose, is_held = True, bool(held) and end in ".:"
        elif end in _OPEN_ENDS and (end not in _HYPHENS or text[-2:-1].isalpha()):
            is_prose, is_held = True, end in _HYPHENS or width <= _WIDEST_WRAP
        else:
            is_held = 0 < width <= _WIDEST_WRAP
            is_prose = is_held and bool(
                _END_WITHIN.search(text) or (not text.isascii() and _OTHER_END_WITHIN.search(text))
            )
        if held and (is_prose or last_is_prose):
            yield from _running_on(held)
            held = []
        elif held and (not is_held or len(held) == _MOST_LINES):
            yield from held
            held = []
        if is_held:
            held.append(line)
            last, last_width, last_is_prose = text, width, is_prose
        else:
            yield line
    yield from held


def _running_on(lines: list[Passage]) -> list[Passage]:
    """Return copies of the passages, each marked as continuing in the next."""
    return [Passage(number, text, True, page) for number, text, _, page in lines]


def _may_follow(last: str, last_width: int, text: str, width: int) -> bool:
    """Tell whether a line `text` may continue the sentence of the line `last` above it."""
    if not text or (last_width < _NARROWEST_WRAP and last[-1] not in _HYPHENS):
        return False
    if _NEW_ITEM.match(text):
        return False
    if last.rstrip(_CLOSING_MARKS).endswith((".", ":")):
        return text[0].isdigit()
    return last[-1] in _HYPHENS or last_width > _HEADING_SHARE * min(width, _WIDEST_WRAP)


def _are_filled(lines: list[Passage]) -> bool:
    """Tell whether all lines but the last reach nearly to one margin, which is not a narrow one."""
    widths = [_width(line.text.rstrip()) for line in lines[:-1]]
    return min(widths) >= max(_NARROWEST_FILL, _FILLED_SHARE * max(widths))


def _width(text: str) -> int:
    """Count the columns that a line takes, of which a Chinese or Japanese character takes two."""
    return 2 * len(text) - len(_WIDE.sub("", text))

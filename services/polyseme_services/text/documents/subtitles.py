"""Extracting what is said in subtitles: SubRip, WebVTT, SubViewer and SubStation Alpha."""

import html
import re
from collections.abc import Iterator
from itertools import islice, pairwise, tee, zip_longest
from typing import NamedTuple

from polyseme_services.text.documents.decoding import text_of
from polyseme_services.text.documents.passages import OpenFile, Passage

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,]\d{1,3})?"
_CUE_TIMES = re.compile(rf"\s*{_TIME}(?: *--> *|,){_TIME}")
_DIALOGUE = re.compile(rf"Dialogue:[^,]*,{_TIME},{_TIME},(?:[^,]*,){{6}}(?!.*\\p[1-9])(.*)")
_STYLING = re.compile(r"<rt>[^<]*|</?[a-zA-Z\d][^<>]*>|\{[^{}]*\}")
_NOT_SAID = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)|[♪♫]|^[A-Z][A-Z .]{1,30}:|\\h")
_NEW_SPEAKER = re.compile(r"[-–—]|>>")
_LONGEST_PAUSE = 3
"""A silence of more seconds than this ends a sentence, even where there is no punctuation."""
_MOST_LINES = 12
"""A sentence without punctuation ends after this many lines."""


class _CueLine(NamedTuple):
    """A line of a cue, with the seconds at which the cue appears and disappears."""

    number: int
    start: int
    end: int
    text: str


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield each line of speech with its number. A sentence runs on from one cue to the next.

    Times, styling, speakers' names and descriptions of sounds are left out.
    """
    length, (lines, ahead) = 0, tee(_speech(text_of(file).read()))
    for line, following in zip_longest(lines, islice(ahead, 1, None)):
        length = 0 if line.text.endswith((".", "!", "?", "。")) else length + 1
        is_soon = following is not None and following.start - line.end <= _LONGEST_PAUSE
        runs_on = is_soon and not _NEW_SPEAKER.match(following.text) and length < _MOST_LINES
        yield Passage(line.number, line.text.lstrip("-–—> "), runs_on)
        length *= runs_on


def _speech(document: str) -> Iterator[_CueLine]:
    """Yield the lines of the cues without their markup.

    A line that repeats the one before is left out, since rolling captions show each line twice.
    """
    previous = None
    for line in _cue_lines(document):
        text = _NOT_SAID.sub(" ", html.unescape(_STYLING.sub("", line.text)).strip()).strip()
        if text.strip("-–—> ") and text != previous:
            yield line._replace(text=(previous := text))


def _cue_lines(document: str) -> Iterator[_CueLine]:
    """Yield the lines that follow a cue's times up to an empty line, and those of dialogue."""
    times = None
    for number, (line, following) in enumerate(pairwise([*document.split("\n"), ""]), 1):
        if dialogue := _DIALOGUE.match(line):
            for text in re.split(r"\\[Nn]", dialogue[7]):
                yield _CueLine(number, *_seconds(dialogue), text)
        elif found := _CUE_TIMES.match(line):
            times = _seconds(found)
        elif not line or (line.strip().isdigit() and _CUE_TIMES.match(following)):
            times = None
        elif times:
            yield _CueLine(number, *times, line)


def _seconds(times: re.Match[str]) -> tuple[int, int]:
    """Return the start and the end of a cue, in whole seconds."""
    h1, m1, s1, h2, m2, s2 = (int(part or 0) for part in times.groups()[:6])
    return 3600 * h1 + 60 * m1 + s1, 3600 * h2 + 60 * m2 + s2

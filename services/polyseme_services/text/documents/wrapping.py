"""Finding the lines of a plain text over whose ends a sentence runs on."""

import re
from collections.abc import Iterable, Iterator

import regex

from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.words import LINE_END_HYPHENS

_CLOSING_MARKS = "\"'”“’»«)]）」』】》"
_HYPHENS = frozenset(LINE_END_HYPHENS)
# The marks that end a sentence in some script, and the colons that end the words before a list.
_END_MARKS = frozenset(regex.findall(r"[\p{STerm}…།:：]", "".join(map(chr, range(1 << 16)))))
_END_WITHIN = re.compile(r"""[.!?](?:(?<=\w{3}.)|(?<=["”)\]}].))["'”’»)\]]* +[A-ZÀ-ÞΑ-ΩА-Яא-ي]""")
"""Matches where one sentence ends and another starts within a line."""
_OPEN_ENDS = _HYPHENS | frozenset(".:,，、،")
"""A line that ends in one of these is running text, unlike an item in a list."""
_WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]+")
_NEW_ITEM = re.compile(r"[-*+•・|]\s|[-=~*+#_^]{3}|\(?\d{1,2}[.)]\s")
_NARROWEST_WRAP = 30
"""Prose is taken to be wrapped at between this many columns and `_WIDEST_WRAP`."""
_WIDEST_WRAP = 120
_HEADING_SHARE = 0.6
"""A line under this share of the next one's width was not broken for want of room."""
_NARROWEST_FILL = 50
"""Lines without punctuation are a paragraph only if they have at least this many columns."""
_FILLED_SHARE = 0.75
"""Each of them also has at least this share of the width of the widest."""
_MOST_LINES = 20
"""The most lines that one wrapped sentence is taken to have."""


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
        goes_on = text[:1].islower() and last_width >= _NARROWEST_WRAP
        if held and not (goes_on or _may_follow(last, last_width, text, width)):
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
            is_held = 0 < width <= _WIDEST_WRAP and end != "|"  # That ends a row of a table.
            is_prose = is_held and bool(_END_WITHIN.search(text))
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


def ends_sentence(text: str) -> bool:
    """Tell whether a text without trailing blanks ends as a sentence does, or with a colon."""
    return text.rstrip(_CLOSING_MARKS)[-1:] in _END_MARKS


def _running_on(lines: list[Passage]) -> list[Passage]:
    """Return copies of the passages, each marked as continuing in the next."""
    return [Passage(number, text, True, page) for number, text, _, page in lines]


def _may_follow(last: str, last_width: int, text: str, width: int) -> bool:
    """Tell whether a line `text` may continue the sentence of the line `last` above it."""
    is_short = last_width < _NARROWEST_WRAP and last[-1] not in _HYPHENS
    if not text or is_short or _NEW_ITEM.match(text):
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

"""Putting the characters of a PDF's lines of Arabic or Hebrew script in the order of reading.

A PDF says only where each glyph stands. PDFium's own guess at the order reverses the letters of
ligatures, and parts of many words and lines, so each line is sorted by position and read afresh.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_NARROWEST_SPACE = 0.14  # In ems.
_WIDEST_JOIN = 0.02
"""Letters whose ink is more ems apart than this are not joined."""
_THICKEST_STROKE = 0.15
"""The height in ems, over the baseline, of the stroke that stretches words in a justified line."""
_PERSIAN = re.compile("[یکگ]")
_JOINING = re.compile("[ئبت-خس-غف-هيپچکگی][ء-يپچژکگی]")
_BACKWARD_LIGATURE = re.compile("[اأإآ]ل|هللا?")
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[L0])?|0(?:\.?0)*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "CS": "."}
"""The letter for each of Unicode's bidirectional classes, in the two patterns of runs."""
_BACKWARD_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=\S)[(\[](?=[\s.,:،؛]|$)")
_MIRRORED = str.maketrans("()[]", ")(][")


class Character(NamedTuple):
    """A character, with its index in PDFium's text, and its place in points with its line level."""

    text: str
    source: int
    size: float
    origin: complex
    end: float
    """How far to the right its glyph reaches, with the room that the font leaves beside it."""
    low: complex
    """The lower left corner of its ink."""
    high: complex
    """The upper right corner of its ink."""


def in_reading_order(line: list[Character], is_main: bool) -> list[Character]:
    """Return a line's characters in the order of reading, with spaces between its words.

    Args:
        line: The characters, in any order but for those of one glyph, which are in PDFium's.
        is_main: Whether most of the page is written from right to left.
    """
    glyphs = list(_glyphs(line))
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(one[0].text), " ") for one in glyphs)
    is_main = is_main or kinds.count("R") > kinds.count("L")
    runs = [(0, len(kinds))] if is_main else map(re.Match.span, _RIGHT_TO_LEFT_RUN.finditer(kinds))
    for start, end in runs:
        for run in _LEFT_TO_RIGHT_RUN.finditer(kinds, start, end):
            glyphs[run.start() : run.end()] = reversed(glyphs[run.start() : run.end()])
        glyphs[start:end] = reversed(glyphs[start:end])
    read = [character for glyph in glyphs for character in glyph]
    # Some programs name a mirrored bracket by its shape, and others by its meaning.
    text = "".join(character.text for character in read)
    text = _BACKWARD_BRACKET.sub(lambda bracket: bracket[0].translate(_MIRRORED), text)
    return [one._replace(text=letter) for one, letter in zip(read, text, strict=True)]


def _glyphs(line: list[Character]) -> Iterator[list[Character]]:
    """Yield the characters of each glyph, with its marks, and of each gap, from left to right."""
    is_persian = any(_PERSIAN.match(character.text) for character in line)
    has_spaces = any(character.text == " " for character in line)
    marked = {character.origin for character in line if has_spaces and _is_mark(character)}
    last: list[Character] = []
    end = ink = 0.0
    for start, group in groupby(sorted(line, key=_position), _position):
        glyph = list(group)
        if not (letters := [one for one in glyph if one.text != " " and not _is_mark(one)]):
            end = min(end, start) if glyph[0].text == " " else end  # A letter may overhang a space.
            last += filter(_is_mark, glyph)
            continue
        first, left = letters[0], min(one.low.real for one in letters)
        if not _is_stroke(first):
            letters = _spelled(letters)
            if last:
                yield last
                is_apart = left - ink > _WIDEST_JOIN * first.size
                if start - end > _NARROWEST_SPACE * first.size:
                    yield [first._replace(text=" ")]
                elif is_persian and is_apart and _JOINING.match(letters[-1].text + last[0].text):
                    yield [first._replace(text="\u200c")]  # PDFium drops the non-joiner.
            last = letters
        end, ink = max(one.end for one in letters), max(one.high.real for one in letters)
        if _is_stroke(first):
            ink = math.inf
        elif first.origin in marked:  # It may have its mark's box, so only a space ends its word.
            end = ink = math.inf
    if last:
        yield last


def _spelled(glyph: list[Character]) -> list[Character]:
    """Return the characters of one glyph, such as the ligature lam-alef, in their true order."""
    if RIGHT_TO_LEFT.match(glyph[0].text):
        glyph = sorted(glyph, key=lambda character: character.low.real)[::-1]
    return glyph[::-1] if _BACKWARD_LIGATURE.fullmatch("".join(x.text for x in glyph)) else glyph


def _position(character: Character) -> float:
    """Return where a glyph starts. A mark is placed by its middle, which is over its letter."""
    return (
        (character.low + character.high).real / 2 if _is_mark(character) else character.origin.real
    )


def _is_mark(character: Character) -> bool:
    """Tell whether a character is a mark over or under a letter, as a vowel is."""
    return unicodedata.category(character.text) == "Mn"


def _is_stroke(character: Character) -> bool:
    """Tell by its shape whether a glyph only stretches a word: it may be named as any character."""
    ink, top = character.high - character.low, (character.high - character.origin).imag
    return ink.real > 1.5 * ink.imag and 0 < top < _THICKEST_STROKE * character.size

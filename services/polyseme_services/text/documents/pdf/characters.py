"""The characters of a PDF's page in the order of reading, with spaces only between its words."""

import cmath
import ctypes
import math
import re
import sys
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any

from polyseme_services.text.documents.pdf.right_to_left import (
    RIGHT_TO_LEFT,
    Character,
    in_reading_order,
)

LINE_HEIGHT = 0.7
"""Text whose baseline is more ems than this above or below a line's is on another line."""

_BEFORE_SIGN = re.compile(r"[ \r\n]{1,3}(?=[^\w\0-\u02ff])")
_SPACED_LETTERS = re.compile(r"(?<!\S)(?:[^\W\d_\u0590-\U0010ffff] ){3,}[^\W\d](?!\w)")
"""Four or more single letters in a row, of an alphabet such as Latin, Greek or Cyrillic."""
_WORD_GAP = 1.5
"""Among letters that are spaced out, a gap of so many times the usual one ends a word."""
_WIDEST_SPACING = 1
"""Letters that are more ems apart than this stand alone, as in a table."""


def page_text(page: Any) -> tuple[str, list[int]]:
    """Return the text of a text page of pypdfium2, and PDFium's index of each character in it."""
    from pypdfium2 import raw

    indices = list(range(page.count_chars()))
    codes = (min(raw.FPDFText_GetUnicode(page.raw, index), sys.maxunicode) for index in indices)
    text = "".join(map(chr, codes))
    if false := set(_false_spaces(page, text)):
        indices = [index for index in indices if index not in false]
    if not RIGHT_TO_LEFT.search(text):
        return "".join([text[index] for index in indices]), indices
    is_main = 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
    read: list[Character] = []
    for line in _lines([_character(page, text[index], index) for index in indices]):
        if any(RIGHT_TO_LEFT.match(character.text) for character in line):
            drawn = [one for one in line if not _is_blank(one)]
            read += [*in_reading_order(drawn, is_main), line[-1]._replace(text="\n")]
        else:
            read += line
    return "".join(one.text for one in read), [one.source for one in read]


def _false_spaces(page: Any, text: str) -> Iterator[int]:
    """Yield the indices of spaces that PDFium saw before a mark, or among spaced-out letters."""
    from pypdfium2 import raw

    for found in _BEFORE_SIGN.finditer(text):
        sign = text[found.end()]
        if unicodedata.category(sign) == "Mn" and not RIGHT_TO_LEFT.match(sign):
            yield from range(*found.span())
    for found in _SPACED_LETTERS.finditer(text):
        letters = [_character(page, text[index], index) for index in range(*found.span(), 2)]
        gaps = {one.source + 1: other.origin.real - one.end for one, other in pairwise(letters)}
        widest = min(_WORD_GAP * median(gaps.values()), _WIDEST_SPACING * letters[0].size)
        for index, gap in gaps.items():
            if gap < widest and raw.FPDFText_IsGenerated(page.raw, index):
                yield index


def _lines(characters: list[Character]) -> Iterator[list[Character]]:
    """Divide characters into lines by their height, since PDFium also breaks lines at marks."""
    line: list[Character] = []
    level = None
    for one in characters:
        if not _is_blank(one):
            if level and abs((one.origin - level.origin).imag) > LINE_HEIGHT * level.size:
                yield line
                line, level = [], None
            level = one if level is None or one.size > 1.1 * level.size else level
        line.append(one)
    yield line


def _is_blank(character: Character) -> bool:
    """Tell whether a character is a space or line break without width, as PDFium adds them."""
    return character.text.isspace() and character.low.real == character.high.real


def _character(page: Any, text: str, index: int) -> Character:
    """Measure the character with this index, with the page turned so that its line is level."""
    from pypdfium2 import raw

    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page.raw, index, matrix)
    raw.FPDFText_GetCharOrigin(page.raw, index, x, y)
    size = raw.FPDFText_GetFontSize(page.raw, index) * abs(complex(matrix.c, matrix.d))
    # Programs for OCR write from right to left by mirroring the glyphs.
    sign = -1 if matrix.a * matrix.d < matrix.b * matrix.c else 1
    turn = cmath.rect(sign, -math.atan2(matrix.b, matrix.a))
    low, high = _corners(page.get_charbox(index), turn)
    start, end = _corners(page.get_charbox(index, loose=True), turn)
    origin = complex(x.value, y.value) * turn
    origin = origin if sign > 0 else complex(start.real, origin.imag)
    return Character(text, index, abs(size), origin, end.real, low, high)


def _corners(box: tuple[float, ...], turn: complex) -> tuple[complex, complex]:
    """Return the lower left and upper right corners of a box, after it is turned."""
    one, other = complex(*box[:2]) * turn, complex(*box[2:]) * turn
    (left, right), (bottom, top) = sorted([one.real, other.real]), sorted([one.imag, other.imag])
    return complex(left, bottom), complex(right, top)

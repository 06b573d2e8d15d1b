"""A program that prints the lines of text of a PDF file, as PDFium finds them.

It runs in a process of its own, since a damaged file can crash or hang PDFium, which is not safe in
threads either. It imports nothing of Polyseme, so that it starts quickly. Its argument is the file.
For each page it prints a line of JSON with the fields of a `PdfPage`. Its exit status is
`ENCRYPTED` if the file needs a password.
"""

import ctypes
import faulthandler
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any, NamedTuple

ENCRYPTED = 3
MOST_SECONDS_A_PAGE = 30
MOST_BYTES = 2 << 30

_WORD = re.compile(r"[^ \r\n\x02]+\x02?")
"""PDFium puts U+0002 in the place of a hyphen and the line break after it."""
_UNREADABLE = re.compile("[\0\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_MONOSPACED = re.compile(
    rb"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)code|nimbusmon"
    rb"|(cm|sf|ec|tx|t1x)\w{,2}tt"
)
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|(cm|sf)\w{,2}bx")
_LETTER_SPACE = re.compile(r"(?<=[\u3001-\u9fff]) (?=[\u3001-\u9fff])")
"""PDFium takes the wide spacing of a justified Chinese or Japanese line for spaces."""
_DIGITS = re.compile(r"\d")
_MARKS = re.compile(r"\0+(?:,\0+)*(?=(\w)?)")
_LEAST_RAISE = 0.2
"""The share of the font's size by which a digit must be raised to be a footnote mark."""
_WIDEST_SPACE = 3
"""A word that starts more ems after the last letter before it is in another cell."""
_LONGEST_FONT_NAME = 128
_STEEPEST_SLANT = 0.15
"""The sine of the angle by which a line may slant, as in a skewed scan with recognised text."""
_MOST_UNMAPPED_SHARE = 0.2
"""The share of a page's characters that may be unreadable, as symbols are, without a note."""
_MOST_STAMPED = 200
"""The most characters that a scanner or a library stamps on a scanned page."""
_LEAST_SCANNED_SHARE = 0.5
"""The share of a page with some text that pictures must cover, for it to count as scanned."""


class PdfLine(NamedTuple):
    """A line of a page. Lengths are in points, and `y` is the height of its baseline."""

    text: str
    y: float
    width: float
    """A row of a table is given the width 0, so that it never passes for a full line of prose."""
    size: float
    is_bold: bool
    is_monospaced: bool


class PdfPage(NamedTuple):
    """A page's lines, in the order in which they are drawn, with signs that text is missing."""

    lines: list[PdfLine]
    bottom: float
    """The height of its lower edge in points, on the scale of each line's `y`."""
    top: float
    is_picture: bool
    """Whether it has pictures and hardly any text, as a scanned page has."""
    is_unmapped: bool
    """Whether much of its text is in fonts that do not say which characters they show."""


class _Word(NamedTuple):
    """A word, with the indices of its characters, and its baseline's height."""

    text: str
    indices: range
    y: float
    size: float
    font: bytes


class _TextPage:
    """The characters of a page, as PDFium has ordered and spaced them."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._pdfium, self._owner = raw, page.get_textpage()
        self._handle = handle = self._owner.raw
        indices = range(raw.FPDFText_CountChars(handle))
        codes = (min(raw.FPDFText_GetUnicode(handle, index), sys.maxunicode) for index in indices)
        self._text = "".join(map(chr, codes))
        self.unmapped = 0

    def lines(self) -> Iterator[PdfLine]:
        """Yield the lines. A word starts one if it is not level with the words before it."""
        words: list[_Word] = []
        level = None
        for word in filter(None, map(self._word, _WORD.finditer(self._text))):
            if level and abs(word.y - level.y) > 0.7 * max(word.size, level.size):
                yield self._line(words)
                words, level = [], None
            words.append(word)
            level = word if level is None or word.size > 1.1 * level.size else level
        if level:
            yield self._line(words)

    def _word(self, found: re.Match[str]) -> _Word | None:
        """Describe a word, without its footnote marks. An unreadable or slanting one gives None."""
        pdfium, handle, kept = self._pdfium, self._handle, range(*found.span())
        text, middle = found[0], kept[len(kept) // 2]
        lacks_unicode = any(pdfium.FPDFText_HasUnicodeMapError(handle, index) for index in kept)
        if lacks_unicode or _UNREADABLE.search(text):
            self.unmapped += len(text)
            return None
        if _DIGITS.search(text) and not text.isdigit():
            middle = max(kept, key=self._prominence)
            text = self._without_marks(kept, middle)
        y, size = self._place(middle)
        if not size:
            return None
        font = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
        pdfium.FPDFText_GetFontInfo(handle, middle, font, len(font), None)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return _Word(text.replace("\x02", "-"), kept, y, size, font.value.split(b"+")[-1])

    def _prominence(self, index: int) -> tuple[int, bool]:
        """Rank a word's characters by how surely each is on its baseline: large, and no digit."""
        return round(self._place(index)[1]), not self._text[index].isdigit()

    def _without_marks(self, word: range, reference: int) -> str:
        """Return the word at these indices, without digits raised above the `reference` one."""
        y, size = self._place(reference)
        digits = (i for i in word if self._text[i].isdigit())
        marks = {i for i in digits if self._place(i)[0] > y + _LEAST_RAISE * size}
        marked = "".join("\0" if i in marks else self._text[i] for i in word)
        return _MARKS.sub(lambda mark: " " if mark[1] else "", marked).strip()

    def _place(self, index: int) -> tuple[float, float]:
        """Return the height of a character's baseline, across its line, and its size.

        The size is 0 if the line is neither level nor upright, as that of a watermark.
        """
        pdfium, matrix = self._pdfium, self._pdfium.FS_MATRIX()
        x, y = self._origin(index)
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = pdfium.FPDFText_GetFontSize(self._handle, index) * math.hypot(matrix.c, matrix.d)
        if self._text[index].isdigit() and not angle:  # A font's superior digits keep its baseline.
            left, right, bottom, top = (ctypes.c_double() for _ in range(4))
            pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
            y = max(y, bottom.value)
        is_square = abs(sin * cos) < _STEEPEST_SLANT
        return y * cos - x * sin, abs(size) * is_square

    def _distance(self, first: int, second: int) -> float:
        """Return the distance between the origins of two characters."""
        return math.dist(self._origin(first), self._origin(second))

    def _origin(self, index: int) -> tuple[float, float]:
        """Return the point of the baseline at which a character starts."""
        x, y = ctypes.c_double(), ctypes.c_double()
        self._pdfium.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return x.value, y.value

    def _line(self, words: list[_Word]) -> PdfLine:
        """Join words into a line, which has the height and size of most of its characters."""
        sizes: Counter[float] = Counter()
        for word in words:
            sizes[word.size] += len(word.text)
        usual = max(words, key=lambda word: sizes[word.size])
        fonts = {word.font for word in words if any(map(str.isalnum, word.text))} or {usual.font}
        raised = usual.y + _LEAST_RAISE * usual.size
        said = (one for one in words if one.y <= raised or not one.text.replace(",", "").isdigit())
        gaps = (self._distance(one.indices[-1], other.indices[0]) for one, other in pairwise(words))
        is_row = max(gaps, default=0) > _WIDEST_SPACE * usual.size
        return PdfLine(
            _LETTER_SPACE.sub("", " ".join(word.text for word in said)),
            usual.y,
            0 if is_row else self._distance(words[0].indices[0], words[-1].indices[-1]),
            round(usual.size, 1) or usual.size,
            all(map(_BOLD.search, fonts)),
            all(map(_MONOSPACED.search, fonts)),
        )


def _read_page(page: Any) -> PdfPage:
    """Return the lines of a page of pypdfium2."""
    from pypdfium2 import raw

    text = _TextPage(page)
    lines = list(text.lines())
    readable = sum(len(line.text) for line in lines)
    pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]) if readable < _MOST_STAMPED else ()
    bounds = (picture.get_bounds() for picture in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    is_picture = covered > _LEAST_SCANNED_SHARE * math.prod(page.get_size()) * bool(lines)
    _, bottom, _, top = page.get_bbox()
    is_unmapped = text.unmapped > _MOST_UNMAPPED_SHARE * (text.unmapped + readable)
    return PdfPage(lines, bottom, top, is_picture, is_unmapped)


def main(path: str) -> None:
    """Print each page of a PDF file, within the limits on time and memory."""
    import resource

    import pypdfium2

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The limit is lower already, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    faulthandler.dump_traceback_later(MOST_SECONDS_A_PAGE, exit=True)
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        locked = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        sys.exit(ENCRYPTED if error.err_code in locked else 1)
    for number in range(len(document)):
        faulthandler.dump_traceback_later(MOST_SECONDS_A_PAGE, exit=True)
        with closing(document[number]) as page:
            found = _read_page(page)
        faulthandler.cancel_dump_traceback_later()  # Waiting for the reader is not hanging.
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])

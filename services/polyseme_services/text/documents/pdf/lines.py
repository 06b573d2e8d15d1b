"""A program that prints the lines of text of a PDF file, as PDFium finds them.

It runs in a process of its own, since a damaged file can crash or hang PDFium, which is not safe in
threads either. It imports no other part of Polyseme than this folder, so that it starts quickly.
Its argument is the file. For each page it prints a line of JSON with the fields of a `PdfPage`. Its
exit status is `ENCRYPTED` if the file needs a password.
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

from polyseme_services.text.documents.pdf.characters import LINE_HEIGHT, page_text
from polyseme_services.text.documents.pdf.right_to_left import RIGHT_TO_LEFT

ENCRYPTED = 3
MOST_SECONDS_A_PAGE = 30
MOST_BYTES = 2 << 30

_WORD = re.compile(r"[^ \r\n\x02]+\x02?")
"""PDFium puts U+0002 in the place of a hyphen and the line break after it."""
_UNREADABLE = re.compile("[\0\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_GARBLED = re.compile(
    r"(?<!\S)(?:[ةךםןףץ]\w\w|ا[أإآ]ل|[\u093f\u09bf\u0a3f\u0abf\u0bc6\u0d46])|[ء-ي][A-Za-z]+[ء-ي]"
)
"""What no word has: a final letter, a reversed lam-alef or an Indic vowel sign at its start, or
Latin letters between Arabic ones."""
_MONOSPACED = re.compile(
    rb"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)code|nimbusmon"
    rb"|(cm|sf|ec|tx|t1x)\w{,2}tt"
)
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|(cm|sf)\w{,2}bx")
_LETTER_SPACE = re.compile(r"(?<=[\u3001-\u9fff]) (?=[\u3001-\u9fff])")
"""PDFium takes the wide spacing of a justified Chinese or Japanese line for spaces."""
_DIGITS = re.compile(r"\d")
_TALL_DIGITS = "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹"
"""These fill a line's height unless they are raised. The Arabic zero, a dot, does not."""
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
_MOST_GARBLED_SHARE = 0.01
"""The share of a page's words that may be impossible ones, as slips of typing are."""
_MOST_GARBLED = 2
"""So many are allowed on any page, however short."""
_MOST_STAMPED = 500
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
    ends_in_space: bool


class PdfPage(NamedTuple):
    """A page's lines, in the order in which they are drawn, with signs that text is missing."""

    lines: list[PdfLine]
    bottom: float
    """The height of its lower edge in points, on the scale of each line's `y`."""
    top: float
    is_picture: bool
    """Whether it has pictures and hardly any text, as a scanned page has."""
    is_unmapped: bool
    """Whether much of its text is in fonts that do not say rightly which characters they show."""


class _Word(NamedTuple):
    """A word, with the indices of its characters in the page's text, and its baseline's height."""

    text: str
    indices: range
    y: float
    size: float
    font: bytes


class _TextPage:
    """The text of a page, with the place and font of each character."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._pdfium, self._owner = raw, page.get_textpage()
        self._handle = self._owner.raw
        self._text, self._sources = page_text(self._owner)
        self._is_one_way = not RIGHT_TO_LEFT.search(self._text)
        self.unmapped = 0

    def lines(self) -> Iterator[PdfLine]:
        """Yield the lines. A word starts one if it is not level with the words before it."""
        words: list[_Word] = []
        level = None
        for word in filter(None, map(self._word, _WORD.finditer(self._text))):
            if level and abs(word.y - level.y) > LINE_HEIGHT * max(word.size, level.size):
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
        sources = self._sources[found.start() : found.end()]
        lacks_unicode = any(pdfium.FPDFText_HasUnicodeMapError(handle, index) for index in sources)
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
        pdfium.FPDFText_GetFontInfo(handle, self._sources[middle], font, len(font), None)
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
        pdfium, matrix, source = self._pdfium, self._matrix(index), self._sources[index]
        x, y = self._origin(index)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = pdfium.FPDFText_GetFontSize(self._handle, source) * math.hypot(matrix.c, matrix.d)
        if self._text[index] in _TALL_DIGITS and not angle:  # Superior digits keep the baseline.
            left, right, bottom, top = (ctypes.c_double() for _ in range(4))
            pdfium.FPDFText_GetCharBox(self._handle, source, left, right, bottom, top)
            y = max(y, bottom.value)
        is_square = abs(sin * cos) < _STEEPEST_SLANT
        return y * cos - x * sin, abs(size) * is_square

    def _matrix(self, index: int) -> Any:
        """Return the matrix that scales and turns a character."""
        matrix = self._pdfium.FS_MATRIX()
        self._pdfium.FPDFText_GetMatrix(self._handle, self._sources[index], matrix)
        return matrix

    def _spans(self, words: list[_Word]) -> list[tuple[float, float]]:
        """Return where along their line the outer letters of words start, from left to right."""
        matrix = self._matrix(words[0].indices[0])
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        spans = []
        for word in words:
            outer = (word.indices[0], word.indices[-1]) if self._is_one_way else word.indices
            starts = [x * cos + y * sin for x, y in map(self._origin, outer)]
            spans.append((min(starts), max(starts)))
        return sorted(spans)

    def _origin(self, index: int) -> tuple[float, float]:
        """Return the point of the baseline at which a character starts."""
        x, y = ctypes.c_double(), ctypes.c_double()
        self._pdfium.FPDFText_GetCharOrigin(self._handle, self._sources[index], x, y)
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
        spans = self._spans(words)
        gaps = (start - end for (_, end), (start, _) in pairwise(spans))
        is_row = max(gaps, default=0) > _WIDEST_SPACE * usual.size
        return PdfLine(
            _LETTER_SPACE.sub("", " ".join(word.text for word in said)),
            usual.y,
            0 if is_row else spans[-1][1] - spans[0][0],
            round(usual.size, 1) or usual.size,
            all(map(_BOLD.search, fonts)),
            all(map(_MONOSPACED.search, fonts)),
            self._text.startswith(" ", words[-1].indices.stop),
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
    said = " ".join(line.text for line in lines)
    if len(_GARBLED.findall(said)) > max(_MOST_GARBLED, _MOST_GARBLED_SHARE * said.count(" ")):
        return PdfPage([], bottom, top, is_picture=False, is_unmapped=True)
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

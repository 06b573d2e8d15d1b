"""Finding fonts for a picture's labels, so that no letter is drawn as an empty box."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Self

from matplotlib import font_manager, ft2font, rc_context

from polyseme.errors import InvalidArgumentError, printable, quoted

_USUAL_FAMILY = "DejaVu Sans"  # It comes with Matplotlib.
_REMEDY = "Save the picture as .svg, or install a font such as Noto Sans where Polyseme runs."


@dataclass(frozen=True)
class Fonts:
    """The font families that draw some labels, in order of preference, and what they all lack."""

    families: list[str]
    lacking: frozenset[str]
    note: str
    """What to tell the user about the lacking letters, or "" if there are none."""

    @classmethod
    def for_labels(cls, labels: Sequence[str], image_format: str) -> Self:
        """Choose installed fonts for the labels. An SVG needs none, since its viewer's draw it.

        Raises:
            InvalidArgumentError: Most labels have letters that no font has.
        """
        texts = list(map(printable, filter(None, labels))) * (image_format == "png")
        families = [_USUAL_FAMILY]
        lacking = set("".join(texts)) - _letters(font_manager.findfont(_USUAL_FAMILY))
        offers = _offers(lacking) if lacking else {}
        while (
            offers and lacking & offers[best := max(offers, key=lambda p: len(lacking & offers[p]))]
        ):
            font_manager.fontManager.addfont(best)  # Its own list may be older than the font.
            families.append(ft2font.FT2Font(best).family_name)
            lacking -= offers[best]
        illegible = [text for text in texts if not lacking.isdisjoint(text)]
        if not illegible:
            return cls(families, frozenset(), "")
        problem = f"No installed font has all the letters of {quoted(illegible[0])}"
        if 2 * len(illegible) > len(texts):
            raise InvalidArgumentError(f"{problem}, or of most other labels. {_REMEDY}")
        return cls(families, frozenset(lacking), f"{problem}, so they show as codes. {_REMEDY}")

    def spelt(self, labels: Iterable[str]) -> list[str]:
        """Write the lacking letters in each of the labels as their codes, such as U+6771."""
        codes = {ord(letter): f"<U+{ord(letter):04X}>" for letter in self.lacking}
        return [label.translate(codes) for label in labels]

    def in_use(self) -> AbstractContextManager[None]:
        """Return a context in which Matplotlib's new texts take these fonts."""
        return rc_context({"font.family": self.families} if len(self.families) > 1 else {})


def _offers(wanted: set[str]) -> dict[str, set[str]]:
    """Map the file of each installed font to those of the `wanted` letters that it has."""
    offers = {}
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # It is damaged, or of bitmaps that cannot be scaled.
            font = font_manager.ttfFontProperty(ft2font.FT2Font(path))
            is_plain = font.style == "normal" and font.weight in ("normal", "regular", 400)
            if is_plain and "lastresort" not in font.name.lower().replace(" ", ""):
                offers[path] = wanted & _letters(path)
    return offers


def _letters(path: str) -> set[str]:
    """Return the characters for which the font in this file has glyphs."""
    return set(map(chr, ft2font.FT2Font(path).get_charmap()))

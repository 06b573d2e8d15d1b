"""What the ways of typing one word have in common."""

import re
import unicodedata
from itertools import pairwise

# Combining marks are among these characters. Unicode's stream-safe format (UAX #15) allows 30 in
# a row, which is more than any language writes.
_LONG_RUN = re.compile(r"[^\w\s]{30}")


def composed(text: str) -> str:
    """The text in Unicode's normal form C. All normalisation of users' text goes through here.

    Sorting a run of combining marks takes quadratic time, so a long run is done in pieces.
    """
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join(unicodedata.normalize("NFC", text[start:end]) for start, end in pairwise(cuts))


def folded(word: str) -> str:
    """Whatever its case and spacing."""
    return tidy(word).lower()


def tidy(word: str) -> str:
    return "_".join(composed(word).split())

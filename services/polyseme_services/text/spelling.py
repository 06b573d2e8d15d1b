"""Canonical spellings, under which different ways of typing one word compare equal."""

import re
import unicodedata
from itertools import pairwise

# Combining marks are among these characters. Unicode's stream-safe format (UAX #15) allows 30 in
# a row, which is more than any language writes.
_LONG_RUN = re.compile(r"[^\w\s]{30}")


def composed(text: str) -> str:
    """Return the text in Unicode's normal form C (NFC).

    All Unicode normalisation of users' text goes through here. Sorting a run of combining marks
    takes quadratic time, so a long run is normalised in pieces.
    """
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join(unicodedata.normalize("NFC", text[start:end]) for start, end in pairwise(cuts))


def folded(word: str) -> str:
    """Return a word in lower case and NFC, with underscores for spaces: "new_york"."""
    return underscored(word).lower()


def underscored(word: str) -> str:
    """Return a word in NFC, stripped, with an underscore for each run of spaces: "New_York"."""
    return "_".join(composed(word).split())

"""Canonical spellings, under which different ways of typing one word compare equal."""

import re
import unicodedata
from itertools import pairwise

# Combining marks are among these characters. Unicode's stream-safe format (UAX #15) allows 30 in
# a row, which is more than any language writes.
_LONG_RUN = re.compile(r"[^\w\s]{30}")
_PARTS_OF_SPEECH = (
    "ADJ|ADP|ADV|AUX|C?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X"  # Universal.
    "|SUBST|UNC|CC|CD|DT|IN|JJ[RS]?|MD|NNP?S?|PRP|RB[RS]?|VB[DGNPZ]?"  # The BNC's and Penn's.
)
_MARKED_KEY = (
    r"(?s)(/c/[a-z-]+/|/[a-z]{2}/|[a-z]{2}:|ENTITY/|[▁Ġ]|)(.+?)"
    rf"([_/](?:{_PARTS_OF_SPEECH})|\|[A-Z_]+|[./-][nvajr](?:\.\d\d)?|</w>|)"
)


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
    """Return a word in lower case and NFC, with underscores for spaces: "new_york".

    The hash tables of stored models are keyed by this spelling, so it must never change.
    """
    return underscored(word).lower()


def underscored(word: str) -> str:
    """Return a word in NFC, stripped, with an underscore for each run of spaces: "New_York"."""
    return "_".join(composed(word).split())


def key_parts(key: str) -> tuple[str, str, str]:
    """Split a key of published vectors into what marks it in front, its word, and what follows.

    ConceptNet's "/c/en/bank" gives ("/c/en/", "bank", ""), and sense2vec's "bank|NOUN" gives
    ("", "bank", "|NOUN"). A key without such marks is all word.
    """
    found = re.fullmatch(_MARKED_KEY, key)
    return (found[1], found[2], found[3]) if found else ("", key, "")


def bare_word(key: str) -> str:
    """Return the word in a key of published vectors: "bank" for "/c/en/bank" or "bank_NOUN"."""
    return key_parts(key)[1]

"""Canonical spellings, under which different ways of typing one word compare equal."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

# Combining marks are among these characters. Unicode's stream-safe format (UAX #15) allows 30 in
# a row, which is more than any language writes.
_LONG_RUN = re.compile(r"[^\w\s]{30}")
# Capitals lose these differences, and typists often do. "İ".lower() leaves the dot behind.
_LOOSE = str.maketrans("ıёάέήίόύώيك", "iеαεηιουωیک", "\u200c\u200d\u0307")
_LONGEST_CACHED_WORD = 8
"""Short words are the ones that recur, above all in scripts without spaces."""
_TURKISH_LETTER = re.compile("[ıİğĞŞ]")
_TIE = "‿"


def composed(text: str) -> str:
    """Return the text in Unicode's normal form C (NFC).

    All Unicode normalisation of users' text goes through here. Sorting a run of combining marks
    takes quadratic time, so a long run is normalised in pieces.
    """
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join(unicodedata.normalize("NFC", text[start:end]) for start, end in pairwise(cuts))


def lower_case(word: str, language: str) -> str:
    """Return a word in lower case. In Turkish and Azerbaijani, "I" is the capital of "ı".

    A word with letters that only those have is taken for one of theirs in any language.
    """
    if "I" in word and (language in ("tr", "az") or _TURKISH_LETTER.search(word)):
        word = word.replace("I", "ı")
    return word.replace("İ", "i").lower()


def standard_spelling(written: str, language: str) -> str:
    """Return a word as a model spells it: in lower case, and without differences of typography.

    So "ﬁeld", "ｆｉｅｌｄ" and "Field" with a soft hyphen all give "field". Accents stay.
    """
    if written.isascii():
        return lower_case(written, language)
    respell = _cached_respelling if len(written) <= _LONGEST_CACHED_WORD else _respelling
    return respell(written, language)


def _respelling(written: str, language: str) -> str:
    """Return the standard spelling of a word that has characters outside ASCII."""
    from polyseme_services.text.typography import plain_letters, usual_letters

    return lower_case(usual_letters(composed(plain_letters(written)), language), language)


_cached_respelling = lru_cache(maxsize=1 << 15)(_respelling)


def loose_spelling(written: str) -> str:
    """Return a spelling that is the same for a word and its capitals in any language.

    "Straße" and "STRASSE" have one, and so do "ışık" and "IŞIK". It may also join different words,
    so it is compared only when the standard spelling has found nothing.
    """
    word = standard_spelling(written, "")
    return word if word.isascii() else word.casefold().translate(_LOOSE)


def phrase_spelling(words: Sequence[str]) -> str:
    """Join words into a phrase, with underscores unless their script has no spaces: "new_york"."""
    if (joined := untied("_".join(words))).isascii():
        return joined
    from polyseme_services.text.words import UNSPACED_JOIN

    return UNSPACED_JOIN.sub("", joined)


def tied(phrase: str) -> str:
    """Return the spelling of a phrase whose usual one is taken by an identifier: "search‿path"."""
    return phrase.replace("_", _TIE)


def untied(phrase: str) -> str:
    """Return the usual spelling of a phrase, with underscores for any ties."""
    return phrase.replace(_TIE, "_")


def folded(word: str) -> str:
    """Return a word in lower case and NFC, with underscores for spaces: "new_york".

    The hash tables of stored models are keyed by this spelling, so it must never change.
    """
    return underscored(word).lower()


def underscored(word: str) -> str:
    """Return a word in NFC, stripped, with an underscore for each run of spaces: "New_York"."""
    return "_".join(composed(word).split())

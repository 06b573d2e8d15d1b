"""Removing from a word the differences of typography that do not make it another word."""

import unicodedata

import regex

_RESPELT = regex.compile(
    # Wide, narrow, styled, raised, lowered and positional forms, ligatures and radicals.
    r"(?P<variant>[\p{dt=Wide}\p{dt=Narrow}\p{dt=Font}\p{dt=Super}\p{dt=Sub}"
    r"\ufb00-\ufdff\ufe70-\ufefcĲĳ\u2f00-\u2fd5])"
    # The scripts from Arabic to Sinhala spell with joiners.
    r"|(?P<joiner>[\u200c\u200d](?<=[\u0600-\u0dff].)(?=[\u0600-\u0dff]))"
    r"|\p{DI}",
    regex.V1,
)
# The vowels of Arabic and Hebrew, and the stress of Cyrillic, which most texts do not write.
_OPTIONAL_MARKS = regex.compile(
    r"[\N{ARABIC TATWEEL}\u064b-\u0652\u0670[\p{Hebrew}&&\p{Mn}]]|\u0301(?<=\p{Cyrillic}.)",
    regex.V1,
)
_HEBREW_QUOTE = regex.compile(r"['\"](?<=\p{Hebrew}.)")
_PUNCTUATION = str.maketrans("’ʼ´‐‑", "'''--")
_LOOK_ALIKES = {"fa": str.maketrans("يك", "یک"), "ro": str.maketrans("ŞşŢţ", "ȘșȚț")}


def plain_letters(word: str) -> str:
    """Replace ligatures and wide or styled letters by plain ones, and drop invisible characters."""
    return _RESPELT.sub(_plain_form, word.translate(_PUNCTUATION))


def usual_letters(word: str, language: str) -> str:
    """Drop from a word in NFC the marks that most texts omit, and settle letters that look alike.

    Accents stay, and so do the points of Yiddish, which are part of its letters.
    """
    word = word if language == "yi" else _OPTIONAL_MARKS.sub("", word)
    word = _HEBREW_QUOTE.sub(lambda quote: "׳" if quote[0] == "'" else "״", word)
    return word.translate(_LOOK_ALIKES[language]) if language in _LOOK_ALIKES else word


def _plain_form(found: regex.Match[str]) -> str:
    """Return what a character that `_RESPELT` has matched becomes in a standard spelling."""
    if found.lastgroup == "variant":
        return unicodedata.normalize("NFKC", found[0]).replace(" ", "")
    return found["joiner"] or ""

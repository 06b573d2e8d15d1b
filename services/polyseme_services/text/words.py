"""What counts as a word in any script.

The boundaries are those of Unicode's UAX #29, and ICU's dictionaries for the scripts that are
written without spaces. Patterns match the text as it was given, and only the matched word is then
respelt, so a word's offsets are always exact.
"""

from collections.abc import Container

import regex

UNSPACED = r"[[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{lb=SA}]&&[\p{L}\p{Mc}\p{Nl}]]\u2f00-\u2fd5]"
"""A letter of Chinese, Japanese, Thai, Lao, Khmer or Burmese, or a radical that PDFs put for one.

Like the other patterns here, it needs the flag `regex.V1`.
"""
APOSTROPHE = "['’ʼ´＇]"
HYPHEN = "[-‐‑－]"
LINE_END_HYPHENS = ("-", "‐", "\xad", "¬")
"""What may break a word at the end of a line. OCR writes the last for such a hyphen."""

# Soft hyphens, joiners, marks of direction, the selectors of emoji, and Arabic's tatweel.
_INVISIBLE = r"[\p{DI}\N{ARABIC TATWEEL}]"
_MARK = r"[\p{Mn}\p{Mc}--\p{DI}]"
# U+FFFD stands for a byte that was not UTF-8. Raised letters and digits mark footnotes.
_LETTER = (
    r"[[\p{L}\p{Nd}\p{Nl}\p{dt=Fraction}₀-₉\ufffd]"
    rf"--[{UNSPACED}{_INVISIBLE}\p{{dt=Super}}\p{{ExtPict}}ʼ\ufdfa\ufdfb]]"
)
_INSIDE = (  # What does not end a word if a letter follows.
    rf"[{_INVISIBLE}--\N{{ZERO WIDTH SPACE}}]++"
    r"|(?<=\p{Hebrew})[\"״](?=\p{Hebrew})|(?<=[lL])·(?=[lL])"
)
_UNIT = r"(?<=\b(?:[cdkm]?m|ft|mi))[²³]"
LETTERS = (
    rf"{_LETTER}[{_LETTER}{_MARK}׳]*+(?:(?:{_INSIDE})[{_LETTER}{_MARK}]++)*+(?:(?=[²³]){_UNIT})?"
)
"""A run of letters and digits of the scripts that are written with spaces."""
# ICU's time and memory for a run are not small, so a very long one is taken in parts.
UNSPACED_RUN = rf"{UNSPACED}[{UNSPACED}{_MARK}\p{{VS}}]{{0,1000}}"
UNSPACED_JOIN = regex.compile(rf"_(?<=(?:{UNSPACED}|\p{{lb=SA}})_)(?={UNSPACED})", regex.V1)
"""An underscore between two words of a script without spaces."""
_HIRAGANA = regex.compile(r"\p{Hira}")
_KATAKANA = regex.compile(r"[\p{Kana}ーｰﾞﾟ]+")
_LONG_LOANWORD = 4
_LEAST_SPACES_IF_SPLIT = 0.15
"""Spaces for each letter. Split Thai has over 0.2, and Thai as it is written about 0.05."""


def is_already_split(text: str) -> bool:
    """Tell whether a text's Chinese, Japanese or Thai has already been split into words."""
    letters = len(regex.findall(UNSPACED, text, regex.V1))
    spaces = len(regex.findall(rf"{UNSPACED}\p{{Mn}}* (?={UNSPACED})", text, regex.V1))
    return spaces > _LEAST_SPACES_IF_SPLIT * letters


def dictionary_words(run: str, language: str) -> list[str]:
    """Split a match of `UNSPACED_RUN` into its words, with ICU's dictionaries.

    ICU lacks many terms of Chinese and Japanese, and cuts 软件包 (package) into 软件 and 包. So
    wordfreq's list for the language is asked whether two neighbours belong together.
    """
    from icu4py.breakers import WordBreaker

    from polyseme_services.text.language import general_frequencies

    listed = general_frequencies(language) if language in ("ja", "zh") else {}
    words: list[str] = []
    for word in WordBreaker(run, ""):
        if words and _are_one_word(words[-1], word, listed):
            words[-1] += word
        else:
            words.append(word)
    return words


def _are_one_word(first: str, second: str, listed: Container[str]) -> bool:
    """Tell whether two neighbouring parts of a run are one word, given the `listed` words.

    ICU cuts a loanword in katakana that it lacks into any scraps that it has, so katakana is split
    only between two long words. A lone hiragana is usually a particle, and joins nothing.
    """
    if _KATAKANA.fullmatch(first[-1] + second[0]):
        return not all(len(part) >= _LONG_LOANWORD and part in listed for part in (first, second))
    return first + second in listed and not any(map(_HIRAGANA.fullmatch, (first, second)))

"""Normalisation, which turns a text into the lower-case words that a model is trained on."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex
from num2words import num2words

from polyseme_services.text.spelling import composed

_LETTERS = r"[\p{L}\p{M}\p{N}]+"
_NUMBER = regex.compile(r"(0|[1-9][0-9]*)(st|nd|rd|th)?")
_PUNCTUATION = '.,;:!?"()[]'
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "\xad": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_DAMAGED_WORD = regex.compile(r"(?<![\w\ufffd])\w*+\ufffd[\w\ufffd]*")
_CONTRACTIONS = [
    (pattern[pattern.index("'") :][:2], regex.compile(pattern), expansion)
    for pattern, expansion in [
        (r"\bwon't\b", "will not"),
        (r"\bcan't\b", "can not"),
        (r"\bshan't\b", "shall not"),
        (r"\bain't\b", "is not"),
        (r"\blet's\b", "let us"),
        (r"\b(it|he|she|that|there|here|what|who|where)'s\b", r"\1 is"),
        (r"\Bn't\b", " not"),
        (r"\b'll\b", " will"),
        (r"\b're\b", " are"),
        (r"\b've\b", " have"),
        (r"\b'd\b", " would"),
        (r"\bi'm\b", "i am"),
        (r"\b's\b", ""),
    ]
]


@dataclass(frozen=True)
class TokenRules:
    """What one kind of normalisation counts as a word, and which sentences it keeps.

    Attributes:
        token: The pattern that matches one word.
        shortest_sentence: Sentences with fewer words than this are left out of a corpus.
        most_digits: Numbers with more digits than this are not spelt out.
    """

    token: regex.Pattern[str]
    shortest_sentence: int
    most_digits: int


RULES = {
    # Keeps x-ray, XR-200, 3.5, snake_case and C++ whole, and takes 100234 for a part number.
    "default": TokenRules(
        regex.compile(rf"{_LETTERS}(?:(?:[-_]|(?<=\d)[.,/](?=\d)){_LETTERS})*(?:\+\+|#(?!\w))?"),
        shortest_sentence=1,
        most_digits=4,
    ),
    "thesis": TokenRules(regex.compile(_LETTERS), shortest_sentence=5, most_digits=15),
}


class Normaliser:
    """Lower-cases text, expands English contractions, splits words and spells out numbers.

    Args:
        normalisation: A key of `RULES`, "default" or "thesis".
        language: The language code for number words. Both written forms of Norwegian become "no".
    """

    def __init__(self, normalisation: str, language: str) -> None:
        """Select the rules named `normalisation`, and the language for numbers and contractions."""
        self._rules = RULES[normalisation]
        self.shortest_sentence = self._rules.shortest_sentence
        self.language = {"nb": "no", "nn": "no"}.get(language, language)

    def words(self, text: str) -> list[str]:
        """Return the normalised words of a text, in order."""
        return [word for piece in text.split() for word in self.words_of(piece)]

    def words_of(self, piece: str) -> list[str]:
        """Return the normalised words in one piece of text that has no spaces.

        A piece may give no word, as punctuation does, or several: "won't" gives "will" and "not".
        """
        bare = piece.strip(_PUNCTUATION)
        if bare.isalpha() and unicodedata.is_normalized("NFKC", bare):
            return [bare.lower()]
        piece = composed(piece).lower()
        piece = piece if piece.isascii() else piece.translate(_TYPOGRAPHY)
        if "\ufffd" in piece:  # A byte was not UTF-8, and what is left of its word is no word.
            piece = _DAMAGED_WORD.sub(" ", piece)
        if self.language == "en" and "'" in piece:
            for marker, contraction, expansion in _CONTRACTIONS:
                piece = contraction.sub(expansion, piece) if marker in piece else piece
        tokens: list[str] = self._rules.token.findall(piece)
        if all(map(str.isalpha, tokens)):
            return tokens
        return [word for token in tokens for word in self._spell_out(token)]

    def _spell_out(self, token: str) -> list[str]:
        """Return a number or an English ordinal as words, and any other token as it is.

        So "21st" gives ["twenty-first"] under the default rules. A number with more digits than the
        rules allow stays as digits.
        """
        if not (number := _NUMBER.fullmatch(token)):
            return [token]
        digits, ordinal = number.groups()
        if len(digits) > self._rules.most_digits or (ordinal and self.language != "en"):
            return [token]
        return self._rules.token.findall(_number_in_words(digits, bool(ordinal), self.language))


@lru_cache(maxsize=1 << 16)
def _number_in_words(digits: str, ordinal: bool, language: str) -> str:
    """Spell a cardinal or ordinal number in a language, or return its digits if that fails."""
    if language == "am" and len(digits) > 6:  # num2words would never return.
        return digits
    try:
        return str(num2words(int(digits), lang=language, ordinal=ordinal)).lower()
    except Exception:  # It lacks the language, or the language's rules stop short of the number.
        return digits

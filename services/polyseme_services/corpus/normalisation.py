"""From a sentence to its tokens."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex
from num2words import CONVERTER_CLASSES, num2words

_LETTERS = r"[\p{L}\p{M}\p{N}]+"
_NUMBER = regex.compile(r"(0|[1-9][0-9]*)(st|nd|rd|th)?")
_CONTRACTIONS = [
    (regex.compile(pattern), expansion)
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
class Rules:
    token: regex.Pattern[str]
    shortest_sentence: int
    most_digits: int  # Longer numbers stay as digits.


RULES = {
    # Keeps x-ray, XR-200, 3.5, snake_case and C++ whole, and takes 100234 for a part number.
    "default": Rules(
        regex.compile(rf"{_LETTERS}(?:(?:[-_]|(?<=\d)[.,/](?=\d)){_LETTERS})*(?:\+\+|#(?!\w))?"),
        shortest_sentence=1,
        most_digits=4,
    ),
    "thesis": Rules(regex.compile(_LETTERS), shortest_sentence=5, most_digits=15),
}


class Normaliser:
    """Lower-cases, expands English contractions, splits into words and spells out numbers."""

    def __init__(self, normalisation: str, language: str) -> None:
        self._rules = RULES[normalisation]
        self._language = {"nb": "no", "nn": "no"}.get(language, language)
        # Text repeats itself, so most pieces between spaces have been seen before.
        self._split = lru_cache(maxsize=1 << 20)(self._split_piece)

    def tokens(self, sentence: str) -> list[str]:
        """The sentence's tokens, or none if it is too short to keep."""
        tokens = [token for piece in sentence.split() for token in self._split(piece)]
        return tokens if len(tokens) >= self._rules.shortest_sentence else []

    def _split_piece(self, piece: str) -> list[str]:
        piece = unicodedata.normalize("NFC", piece).lower().replace("’", "'").replace("\xad", "")
        if self._language == "en" and "'" in piece:
            for contraction, expansion in _CONTRACTIONS:
                piece = contraction.sub(expansion, piece)
        return [word for token in self._rules.token.findall(piece) for word in self._spell(token)]

    def _spell(self, token: str) -> list[str]:
        number = _NUMBER.fullmatch(token)
        if not number or self._language not in CONVERTER_CLASSES:
            return [token]
        digits, ordinal = number.groups()
        if len(digits) > self._rules.most_digits or (ordinal and self._language != "en"):
            return [token]
        spelt = num2words(int(digits), lang=self._language, ordinal=bool(ordinal))
        return self._rules.token.findall(spelt.lower())

"""Normalisation, which turns a text into the lower-case words that a model is trained on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from polyseme_services.text.spelling import lower_case, standard_spelling
from polyseme_services.text.words import (
    APOSTROPHE,
    HYPHEN,
    LETTERS,
    UNSPACED,
    UNSPACED_RUN,
    dictionary_words,
)

OUTER_PUNCTUATION = ".,;:!?\"'()[]“”„‘’«»"
"""Characters that can be stripped from the ends of a piece of text without changing its words."""

COLOUR_CODE = r"\x1b\[[0-9;]{0,30}m"
"""The pattern of a terminal's colour code, which text that was copied from a program may hold."""

_ADDRESS = (
    rf"(?:https?://|ftp://|www\.)[^{UNSPACED}\s<>\"，。、（）]++"
    r"|[A-Za-z0-9][A-Za-z0-9_.+\-]{0,63}+@[A-Za-z0-9\-]++\.[A-Za-z0-9.\-]++"
)
_NUMBER = regex.compile(r"(0|[1-9][0-9]*)(st|nd|rd|th)?")
# Neither of these two kinds of part starts or ends with an invisible character.
_BETWEEN_APOSTROPHES = regex.compile(rf"(?!\p{{DI}})[^{APOSTROPHE}]+(?<!\p{{DI}})", regex.V1)
_PART = regex.compile(rf'(?!\p{{DI}})[^{APOSTROPHE}{HYPHEN}"״·\u200c]+(?<!\p{{DI}})', regex.V1)
_APOSTROPHE_SEPARATES = {"az", "ca", "it", "tr"}
"""Languages in which an apostrophe always stands between words, or before a name's ending."""
_ELISION = regex.compile(
    "(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|que|su)ll|un)'[aeiouyhàâéèêîôœ]"
)
"""The start of a word with a French or Italian article, in a text of any language."""
_IRREGULAR = {"won't": "will not", "shan't": "shall not", "ain't": "is not", "let's": "let us"}
_CONTRACTED = {"t": "not", "ll": "will", "re": "are", "ve": "have", "d": "would", "m": "am"}
_BEFORE_IS = {"it", "he", "she", "that", "there", "here", "what", "who", "where"}


class Word(NamedTuple):
    """A normalised word, and the characters `start` to `end` of the text that gave it."""

    text: str
    start: int
    end: int
    literal: bool = True
    """False for a word that stands for a numeral, or for a part of a contraction."""


@dataclass(frozen=True)
class TokenRules:
    """What one kind of normalisation counts as a word, and which sentences it keeps.

    Attributes:
        joiner: The pattern of what may stand inside a word, between two runs of letters.
        ending: The pattern of what may end a word.
        shortest_sentence: Sentences with fewer words than this are left out of a corpus.
        most_digits: Numbers with more digits than this are not spelt out.
    """

    joiner: str
    ending: str
    shortest_sentence: int
    most_digits: int

    @cached_property
    def token(self) -> regex.Pattern[str]:
        """The pattern that matches a `word`, a `run` of words without spaces, or what is none."""
        word = f"{LETTERS}(?:(?:{self.joiner}){LETTERS}){{0,50}}{self.ending}"
        return regex.compile(
            f"{COLOUR_CODE}|{_ADDRESS}|(?P<word>{word})|(?P<run>{UNSPACED_RUN})", regex.V1
        )


RULES = {
    # Keeps x-ray, XR-200, 3.5, snake_case and C++ whole, and takes 100234 for a part number.
    "default": TokenRules(
        joiner=rf"{APOSTROPHE}|\p{{DI}}?[{HYPHEN}_]\p{{DI}}?|(?<=\d)[.,/](?=\d)"
        r"|[*:](?=innen\b)",  # As in German's "Leser*innen".
        ending=r"(?:\+\+|#(?!\w))?",
        shortest_sentence=1,
        most_digits=4,
    ),
    "thesis": TokenRules(joiner=APOSTROPHE, ending="", shortest_sentence=5, most_digits=15),
}


@dataclass(frozen=True)
class Normaliser:
    """Splits text into words, respells them, expands English contractions and spells out numbers.

    Attributes:
        normalisation: A key of `RULES`, "default" or "thesis".
        language: The code of the text's language, or "".
        keeps_whole: Tells whether a compound such as "river-bank", or a run of Chinese, stays one
            word. Without it, compounds do and runs do not.
    """

    normalisation: str
    language: str
    keeps_whole: Callable[[str], bool] | None = None

    def words(self, text: str) -> list[str]:
        """Return the normalised words of a text, in order."""
        return [word for piece in text.split() for word in self.words_of(piece)]

    def words_of(self, piece: str) -> list[str]:
        """Return the normalised words in one piece of text that has no spaces.

        A piece may give no word, as punctuation does, or several: "won't" gives "will" and "not".
        """
        if piece.isascii() and (bare := piece.strip(OUTER_PUNCTUATION)).isalpha():
            return [lower_case(bare, self.language)]
        return [word.text for word in self.locate(piece)]

    def locate(self, piece: str) -> Iterator[Word]:
        """Yield the normalised words in a piece of text without spaces, with their offsets."""
        for token in RULES[self.normalisation].token.finditer(piece):
            if not token.lastgroup:
                continue
            word = self._word(piece, *token.span())
            if token.lastgroup == "run" and not (self.keeps_whole and self.keeps_whole(word.text)):
                end = word.start
                for written in dictionary_words(token[0], self.language):
                    yield self._word(piece, end, end := end + len(written))
            elif word.text.isalpha():
                yield word
            elif word.text and "\ufffd" not in word.text:  # What is left of a damaged word is none.
                for whole in self._without_clitics(piece, word) if "'" in word.text else [word]:
                    yield from self._finished(piece, whole)

    def _word(self, piece: str, start: int, end: int) -> Word:
        """Return the characters `start` to `end` of a piece as a word, in standard spelling."""
        return Word(standard_spelling(piece[start:end], self.language), start, end)

    def _split(self, piece: str, word: Word, pattern: regex.Pattern[str]) -> list[Word]:
        """Return the parts of a word of `piece` that a pattern matches."""
        found = pattern.finditer(piece, word.start, word.end)
        return [part for one in found if (part := self._word(piece, *one.span())).text]

    def _without_clitics(self, piece: str, word: Word) -> list[Word]:
        """Split a word of `piece` that has an apostrophe, unless it is one word, as "o'clock" is.

        French "l'" comes off, a possessive "'s" is dropped, and English "isn't" gives "is not".
        """
        if len(parts := self._split(piece, word, _BETWEEN_APOSTROPHES)) < 2:
            return parts
        stem, last = parts[-2:]
        if self.language == "en" and word.text in _IRREGULAR:
            return [Word(text, *word[1:3], False) for text in _IRREGULAR[word.text].split()]
        ending = (
            "is" if last.text == "s" and stem.text in _BEFORE_IS else _CONTRACTED.get(last.text)
        )
        if self.language == "en" and ending and (ending != "not" or stem.text[1:].endswith("n")):
            end = stem.end - (ending == "not" and stem.text != "can")
            before = self._clitic_free(piece, word.start, end)
            contracted = Word(ending, end, word.end)
            return [one._replace(literal=False) for one in (*before, contracted)]
        if last.text == "s":
            return self._clitic_free(piece, word.start, stem.end)
        if self.normalisation == "thesis" or self.language in _APOSTROPHE_SEPARATES:
            return parts
        if _ELISION.match(word.text):
            return [parts[0], *self._clitic_free(piece, parts[1].start, word.end)]
        return [word]

    def _clitic_free(self, piece: str, start: int, end: int) -> list[Word]:
        """Return the words in the characters `start` to `end` of a piece, without any clitics."""
        word = self._word(piece, start, end)
        return self._without_clitics(piece, word) if "'" in word.text else [word]

    def _finished(self, piece: str, word: Word) -> list[Word]:
        """Split a compound that is not to stay whole, and spell out numbers and English ordinals.

        So "21st" gives "twenty-first" under the default rules. A number with more digits than the
        rules allow stays as digits.
        """
        if word.text.isalpha():
            return [word]
        if not (number := _NUMBER.fullmatch(word.text)):
            stays = not self.keeps_whole or self.keeps_whole(word.text)
            if stays or len(parts := self._split(piece, word, _PART)) < 2:
                return [word]
            return [done for part in parts for done in self._finished(piece, part)]
        digits, ordinal = number.groups()
        rules = RULES[self.normalisation]
        if len(digits) > rules.most_digits or (ordinal and self.language != "en"):
            return [word]
        spelt = _number_words(digits, bool(ordinal), self.language, rules)
        return [Word(text, word.start, word.end, text == digits) for text in spelt]


@lru_cache(maxsize=1 << 16)
def _number_words(digits: str, ordinal: bool, language: str, rules: TokenRules) -> list[str]:
    """Spell a cardinal or ordinal number in a language, or return its digits if that fails."""
    from num2words import num2words

    if language == "am" and len(digits) > 6:  # num2words would never return.
        return [digits]
    try:
        language = "no" if language in ("nb", "nn") else language
        spelt = num2words(int(digits), lang=language, ordinal=ordinal)
    except Exception:  # It lacks the language, or the language's rules stop short of the number.
        return [digits]
    return [standard_spelling(token[0], language) for token in rules.token.finditer(spelt)]

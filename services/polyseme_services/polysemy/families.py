"""Word families, and the folds that keep each family together.

"bank", "banks" and "banking" get their counts from the same dictionary entries, so a fit that
saw one has seen them all.
"""

import zlib
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from polyseme_services.index.vocabulary import folded
from polyseme_services.polysemy import wordnet
from polyseme_services.runtime.arrays import Ints

FOLDS = 10
TEST_FOLD = 0
"""For final scores only. Features and settings are chosen on the other folds."""

_PREFIX = 4


def family_folds(words: Sequence[str], language: str) -> Ints:
    """The fold of each word: a fixed hash of its family."""
    family = family_namer(language)
    return np.array([zlib.crc32(family(folded(word)).encode()) % FOLDS for word in words], np.uint8)


def family_namer(language: str) -> Callable[[str], str]:
    """In English, the Porter stem of the shortest lemma. Else a Snowball stem, or first letters."""
    from nltk.stem import PorterStemmer, SnowballStemmer

    if language == "en":
        stem = cache(PorterStemmer().stem)
        return lambda word: str(stem(wordnet.shortest_lemma(word)))
    if language in _SNOWBALL:
        return cache(SnowballStemmer(_SNOWBALL[language]).stem)
    return lambda word: word[:_PREFIX]


_SNOWBALL = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}

"""Word families, and the folds that keep each family together.

"bank", "banks" and "banking" get their counts from the same dictionary entries, so a fit that
saw one has seen them all.
"""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.text.spelling import folded

FOLDS = 10
TEST_FOLD = 0
"""For final scores only. Features and settings are chosen on the other folds."""

_PREFIX = 3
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


def family_folds(words: Sequence[str], language: str) -> Ints:
    """The fold of each word: a fixed hash of its family."""
    return np.array(
        [zlib.crc32(name.encode()) % FOLDS for name in families(words, language)], np.uint8
    )


def families(words: Sequence[str], language: str) -> list[str]:
    """Each word's family, named by its shortest stem.

    A word with several lemmas joins their stems: "codes" is a form of "code" and of "cod", and
    its count is the sum of theirs.
    """
    stems = list(map(stemmer(language), map(folded, words)))
    joined = DisjointSet(stem for found in stems if len(found) > 1 for stem in found)
    for first, *others in stems:
        for other in others:
            joined.merge(first, other)
    names = {stem: min(sorted(family), key=len) for family in joined.subsets() for stem in family}
    return [names.get(first, first) for first, *_ in stems]


def has_stemmer(language: str) -> bool:
    return language == "en" or language in _SNOWBALL


def stemmer(language: str) -> Callable[[str], list[str]]:
    """In English, the Porter stems of a word's lemmas. Else a Snowball stem, or first letters."""
    from nltk.stem import PorterStemmer, SnowballStemmer

    if language == "en":
        porter = lru_cache(1 << 16)(PorterStemmer().stem)
        return lambda word: [porter(lemma) for lemma in wordnet.lemmas(word) or [word]]
    if language in _SNOWBALL:
        snowball = SnowballStemmer(_SNOWBALL[language])
        return lambda word: [snowball.stem(word)]
    return lambda word: [word[:_PREFIX]]

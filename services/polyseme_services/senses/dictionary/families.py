"""Word families: the words that share a stem, such as "bank", "banks" and "banking"."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from scipy.cluster.hierarchy import DisjointSet

from polyseme_services.senses.dictionary import wordnet
from polyseme_services.text.spelling import folded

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

"""Word families: the words that share a stem, such as "bank", "banks" and "banking"."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from scipy.cluster.hierarchy import DisjointSet

from polyseme_services.senses.dictionary import wordnet
from polyseme_services.text.spelling import folded

_PREFIX = 3
"""In a language without a stemmer, a word's stem is this many of its first letters."""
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
"""The name of NLTK's Snowball stemmer for each language's code."""


def families(words: Sequence[str], language: str) -> list[str]:
    """Return the name of each word's family, which is the shortest stem in it.

    A word with several lemmas joins their stems: "codes" is a form of "code" and of "cod", and its
    count of senses is the sum of theirs.
    """
    stems = list(map(stemmer(language), map(folded, words)))
    joined = DisjointSet(stem for found in stems if len(found) > 1 for stem in found)
    for first, *others in stems:
        for other in others:
            joined.merge(first, other)
    names = {stem: min(sorted(family), key=len) for family in joined.subsets() for stem in family}
    return [names.get(first, first) for first, *_ in stems]


def has_stemmer(language: str) -> bool:
    """Return whether the language with this code has a real stemmer, Porter's or Snowball's."""
    return language == "en" or language in _SNOWBALL


def stemmer(language: str) -> Callable[[str], list[str]]:
    """Return a function that lists the stems of a lower-case word in `language`.

    In English they are the Porter stems of the word's lemmas in WordNet. Elsewhere there is one:
    the Snowball stem or, in a language without that stemmer, the first letters.
    """
    from nltk.stem import PorterStemmer, SnowballStemmer

    if language == "en":
        porter = lru_cache(1 << 16)(PorterStemmer().stem)
        return lambda word: [porter(lemma) for lemma in wordnet.lemmas(word) or [word]]
    if language in _SNOWBALL:
        snowball = SnowballStemmer(_SNOWBALL[language])
        return lambda word: [snowball.stem(word)]
    return lambda word: [word[:_PREFIX]]

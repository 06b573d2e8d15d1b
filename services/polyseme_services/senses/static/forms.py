"""Which spellings are forms of one word, such as "mouse" and "mice"."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.dictionary.families import families, has_stemmer, stemmer
from polyseme_services.text.spelling import folded

_SHORTEST_STEM = 4


@cache
def base_forms(language: str) -> Callable[[str], Sequence[str]]:
    """From a lower-case word to its own key, and then the keys of what it may be a form of."""
    if language == "en":
        bases: Callable[[str], list[str]] = _english
    else:
        bases = stemmer(language) if has_stemmer(language) else _without_endings
    return lru_cache(maxsize=1 << 17)(bases)


def family_numbers(
    words: Sequence[str], language: str, same: Iterable[tuple[str, str]] = ()
) -> Ints:
    """Equal for words of one family. `same` holds more pairs of words to count as one family."""
    extra = [word for pair in same for word in pair]
    known = [*words, *extra]
    names = families(known, language) if has_stemmer(language) else list(map(folded, known))
    joined = DisjointSet(names)
    for place in range(len(words), len(known), 2):
        joined.merge(names[place], names[place + 1])
    return np.unique([joined[name] for name in names[: len(words)]], return_inverse=True)[1]


def _english(word: str) -> list[str]:
    """Jargon is not in WordNet, and takes the regular endings."""
    return [word, *(wordnet.lemmas(word) or wordnet.regular_bases(word))]


def _without_endings(word: str) -> list[str]:
    stems = (word[:-cut] for cut in (1, 2, 3) if word.isalpha())
    return [word, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)]

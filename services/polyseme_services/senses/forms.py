"""Which spellings are forms of one word, such as "mouse" and "mice"."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.dictionary.families import families, has_stemmer, stemmer
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from polyseme_services.text.lemmas import lemmatiser
from polyseme_services.text.spelling import folded

_SHORTEST_STEM = 4
"""The fewest letters that are left when an ending is cut off without a stemmer."""


@cache
def base_forms(language: str) -> Callable[[str], Sequence[str]]:
    """Return a cached function that lists the base forms of a lower-case word in `language`.

    The list starts with the word's own key, which is its stem or the word itself. The keys of the
    words that it may be a form of follow.
    """
    if language == "en":
        return lru_cache(maxsize=1 << 17)(_english)
    stems, lemma = (
        stemmer(language) if has_stemmer(language) else _without_endings,
        lemmatiser(language),
    )
    return lru_cache(maxsize=1 << 17)(lambda word: [*stems(word), stems(lemma(word))[0]])


@cache
def inflected_from(language: str) -> Callable[[str], Sequence[str]]:
    """Return a function that lists the other words of which a lower-case word is just a form.

    Unlike the keys of `base_forms`, they are spelt as words, and a doubtful one is left out.
    """
    if language == "en":
        return _english_bases
    lemma = lemmatiser(language)
    return lambda word: [base for base in [lemma(word)] if base != word]


def family_numbers(
    words: Sequence[str], language: str, same: Iterable[tuple[str, str]] = ()
) -> Ints:
    """Number the families of `words`, so that forms of one word get the same number from 0.

    Without a stemmer for the language, only spellings that fold to the same are one family. `same`
    holds further pairs of words whose families are joined.
    """
    extra = [word for pair in same for word in pair]
    known = [*words, *extra]
    names = families(known, language) if has_stemmer(language) else list(map(folded, known))
    joined = DisjointSet(names)
    for place in range(len(words), len(known), 2):
        joined.merge(names[place], names[place + 1])
    return np.unique([joined[name] for name in names[: len(words)]], return_inverse=True)[1]


def _english(word: str) -> list[str]:
    """List an English word, and then its lemmas in WordNet.

    WordNet's rules miss some forms, such as "readied", for which simplemma is asked. Jargon is in
    neither, and gets what the regular endings would give.
    """
    lemmas = wordnet.lemmas(word) or wordnet.lemmas(lemmatiser("en")(word))
    return [word, *(lemmas or wordnet.regular_bases(word))]


def _english_bases(word: str) -> list[str]:
    """List the nouns and verbs that an English word is a form of, unless it is a noun itself.

    So "settings" leads to "setting", but that does not lead to "set".
    """
    entries = wordnet.entries(word)
    is_noun = any(entry[:2] == ("noun", word) for entry in entries)
    if word in FUNCTION_WORDS or word.endswith("ss") or (is_noun and not word.endswith("s")):
        return []
    bases = [lemma for part, lemma, _ in entries if part in ("noun", "verb")]
    bases = bases if entries else wordnet.regular_bases(word)
    return [base for base in bases if base != word and len(base) > 1 and base not in FUNCTION_WORDS]


def _without_endings(word: str) -> list[str]:
    """List a word, and then what is left without its last one, two or three letters.

    This stands in for a stemmer. Stems that are too short are left out, and a word with anything
    but letters has none.
    """
    stems = (word[:-cut] for cut in (1, 2, 3) if word.isalpha())
    return [word, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)]

"""A word's synonyms, antonyms, hypernyms and hyponyms in WordNet 3.0."""

import json
import lzma
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from polyseme_services.senses.dictionary.wordnet import entries

TABLE = Path(__file__).with_name("relations.json.xz")
"""For each part of speech, its synsets: their words, hypernyms' places, and pairs of antonyms."""


_ORDER = ("adj", "adv", "verb", "noun")
"""The parts of speech in the order in which the Interlingual Index numbers their synsets."""


def related_words(word: str) -> dict[str, list[str]]:
    """List a word's related words under "synonym", "antonym", "hypernym" and "hyponym".

    They come from all the senses that `sense_count` counts, in WordNet's spelling, once each, and
    without the word's own lemmas.
    """
    own = entries(word.lower())
    places = [(part, place) for part, lemma, _ in own for place in _tables()[part][1][lemma]]
    return _related(places, {lemma for _, lemma, _ in own})


def related_to_synsets(numbers: Iterable[int], lemmas: set[str]) -> dict[str, list[str]]:
    """List the words that are related to some `lemmas` in the synsets with these numbers from 1."""
    firsts = list(accumulate((len(_tables()[part][0]) for part in _ORDER), initial=1))
    parts = ((bisect(firsts, number) - 1, number) for number in numbers)
    return _related([(_ORDER[part], number - firsts[part]) for part, number in parts], lemmas)


def _related(places: list[tuple[str, int]], lemmas: set[str]) -> dict[str, list[str]]:
    """List by relation the words around `lemmas` in the synsets at these parts' places."""
    found: dict[str, list[str]] = {"synonym": [], "antonym": [], "hypernym": [], "hyponym": []}
    for part, place in places:
        synsets, _, hyponyms = _tables()[part]
        words, hypernyms, antonyms = synsets[place]
        found["synonym"] += words
        found["antonym"] += [other for source, other in antonyms if source.lower() in lemmas]
        found["hypernym"] += [w for step in hypernyms for w in synsets[place + step][0]]
        found["hyponym"] += [w for below in hyponyms[place] for w in synsets[below][0]]
    return {
        relation: [other for other in dict.fromkeys(words) if other.lower() not in lemmas]
        for relation, words in found.items()
    }


@cache
def _tables() -> dict[str, Any]:
    """Load, once, the synsets of each part of speech, with two indexes into them.

    The first index gives the positions of each lower-case word's synsets, and the second those of
    each synset's hyponyms. A hypernym is stored as its distance from the synset, which compresses
    well.
    """
    tables = {}
    for part, synsets in json.loads(lzma.decompress(TABLE.read_bytes())).items():
        places, hyponyms = defaultdict(list), defaultdict(list)
        for place, (words, hypernyms, _) in enumerate(synsets):
            for word in words:
                places[word.lower()].append(place)
            for step in hypernyms:
                hyponyms[place + step].append(place)
        tables[part] = synsets, places, hyponyms
    return tables

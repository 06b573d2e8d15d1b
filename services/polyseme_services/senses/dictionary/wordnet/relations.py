"""A word's synonyms, antonyms, hypernyms and hyponyms in WordNet 3.0."""

import json
import lzma
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from polyseme_services.senses.dictionary.wordnet import entries

TABLE = Path(__file__).with_name("relations.json.xz")
"""For each part of speech, its synsets: their words, hypernyms' places, and pairs of antonyms."""


def related_words(word: str) -> dict[str, list[str]]:
    """List a word's related words under "synonym", "antonym", "hypernym" and "hyponym".

    They come from all the senses that `sense_count` counts, in WordNet's spelling, once each, and
    without the word's own lemmas.
    """
    found: dict[str, list[str]] = {"synonym": [], "antonym": [], "hypernym": [], "hyponym": []}
    own = entries(word.lower())
    itself = {lemma for _, lemma, _ in own}
    for part, lemma, _ in own:
        synsets, places, hyponyms = _tables()[part]
        for place in places[lemma]:
            words, hypernyms, antonyms = synsets[place]
            found["synonym"] += words
            found["antonym"] += [other for source, other in antonyms if source.lower() in itself]
            found["hypernym"] += [w for step in hypernyms for w in synsets[place + step][0]]
            found["hyponym"] += [w for below in hyponyms[place] for w in synsets[below][0]]
    return {
        relation: [other for other in dict.fromkeys(words) if other.lower() not in itself]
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

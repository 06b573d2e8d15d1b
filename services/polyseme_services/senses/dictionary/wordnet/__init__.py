"""WordNet 3.0's sense counts (Princeton University; see LICENSE in this folder), offline."""

import json
import lzma
from functools import cache
from pathlib import Path
from typing import Any

NAME = "WordNet 3.0"
TABLE = Path(__file__).with_name("senses.json.xz")

# WordNet's morphy: an inflected ending, and what the lemma has in its place.
SUFFIX_RULES = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
_RULES = {part: [rule.split(":") for rule in rules.split()] for part, rules in SUFFIX_RULES.items()}


def sense_count(word: str) -> int | None:
    """`len(wordnet.synsets(word))`, or None for a word that WordNet lacks."""
    return sum(senses for _, _, senses in entries(word.lower())) or None


def lemmas(word: str) -> list[str]:
    """The entries whose senses make up the word's count."""
    return list(dict.fromkeys(lemma for _, lemma, _ in entries(word.lower())))


def regular_bases(word: str) -> list[str]:
    """What a word that WordNet lacks would be a form of, were it a regular noun or verb."""
    return [*_bases(word, "noun"), *_bases(word, "verb")]


def entries(word: str) -> list[tuple[str, str, int]]:
    """The part of speech, lemma and number of senses of each entry for a lower-case word."""
    found = []
    for part, table in _table().items():
        bases = table["irregular"].get(word) or _bases(word, part)
        senses = table["senses"]
        found += [
            (part, lemma, senses[lemma])
            for lemma in dict.fromkeys([word, *bases])
            if lemma in senses
        ]
    return found


def _bases(word: str, part: str) -> list[str]:
    return [word.removesuffix(end) + base for end, base in _RULES[part] if word.endswith(end)]


@cache
def _table() -> dict[str, Any]:
    return dict(json.loads(lzma.decompress(TABLE.read_bytes())))

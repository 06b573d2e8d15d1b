"""WordNet 3.0's sense counts (Princeton University; see LICENSE in this folder), offline."""

import json
import lzma
from functools import cache
from pathlib import Path
from typing import Any

NAME = "WordNet 3.0"
TABLE = Path(__file__).with_name("senses.json.xz")

SUFFIX_RULES = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
"""The rules of WordNet's morphy: an inflected ending, a colon, and the lemma's ending."""
_RULES = {part: [rule.split(":") for rule in rules.split()] for part, rules in SUFFIX_RULES.items()}


def sense_count(word: str) -> int | None:
    """Count a word's senses as NLTK's `len(wordnet.synsets(word))` does, with None for none."""
    return sum(senses for _, _, senses in entries(word.lower())) or None


def lemmas(word: str) -> list[str]:
    """List the WordNet lemmas of which `word` is a form, itself included if it is one."""
    return list(dict.fromkeys(lemma for _, lemma, _ in entries(word.lower())))


def regular_bases(word: str) -> list[str]:
    """List what `word` would be a form of, were it a regular noun or verb. They may not exist."""
    return [*_bases(word, "noun"), *_bases(word, "verb")]


def entries(word: str) -> list[tuple[str, str, int]]:
    """List the WordNet entries of which a lower-case word is a form, as morphy finds them.

    Each is a part of speech, a lemma, and that lemma's number of senses as that part of speech.
    """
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
    """List what `word` becomes under each fitting suffix rule of the part of speech `part`."""
    return [word.removesuffix(end) + base for end, base in _RULES[part] if word.endswith(end)]


@cache
def _table() -> dict[str, Any]:
    """Load, once, each part of speech's irregular forms and its lemmas' numbers of senses."""
    return dict(json.loads(lzma.decompress(TABLE.read_bytes())))

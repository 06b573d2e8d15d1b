"""The word inside a key of published vectors, such as "/c/en/bank" or "bank_NOUN"."""

import re
from collections.abc import Sequence

_SAMPLED_KEYS = 2_000
_LEAST_MARKED_SHARE = 0.3
"""Below this share of keys such as "bank_NOUN", a key such as "Malcolm_X" is taken for a name."""
_PARTS_OF_SPEECH = (
    "ADJ|ADP|ADV|AUX|C?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X"  # Universal.
    "|SUBST|UNC|CC|CD|DT|IN|JJ[RS]?|MD|NNP?S?|PRP|RB[RS]?|VB[DGNPZ]?"  # The BNC's and Penn's.
)
_MARKED_KEY = (
    r"(?s)(/c/[a-z-]+/|/[a-z]{2}/|[a-z]{2}:|ENTITY/|[▁Ġ]|)(.+?)"
    rf"((?:[_/#]|::)(?:{_PARTS_OF_SPEECH}|noun|verb|adj|adv|propn)|\|[A-Z_]+|[._/#-][nvajr](?:\.\d\d)?|</w>|)"
)


def key_parts(key: str) -> tuple[str, str, str]:
    """Split a key of published vectors into what marks it in front, its word, and what follows.

    ConceptNet's "/c/en/bank" gives ("/c/en/", "bank", ""), and sense2vec's "bank|NOUN" gives
    ("", "bank", "|NOUN"). A key without such marks is all word.
    """
    found = re.fullmatch(_MARKED_KEY, key)
    return (found[1], found[2], found[3]) if found else ("", key, "")


def unmarked_words(keys: Sequence[str], language: str = "") -> Sequence[str]:
    """Return the word in each key, as "bank" in "bank_NOUN", or `keys` itself if few have marks.

    Where the keys name several languages, those of another than `language` stay whole.
    """
    if not (marks := marks_of(keys)):
        return keys
    is_mixed = len({before for before, _ in marks if before.startswith("/")}) > 1
    return [
        key if is_mixed and not before.endswith(f"/{language}/") else word
        for key, (before, word, _) in zip(keys, map(key_parts, keys), strict=True)
    ]


def marks_of(keys: Sequence[str]) -> set[tuple[str, str]]:
    """Return what stands before and after the word in a sample of keys, if many have marks."""
    sample = keys[:: max(len(keys) // _SAMPLED_KEYS, 1)]
    marks = [(before, after) for before, _, after in map(key_parts, sample) if before or after]
    return set(marks) if len(marks) >= _LEAST_MARKED_SHARE * len(sample) else set()

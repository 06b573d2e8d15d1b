"""A word's other forms, by suffix rules that are learned from the vocabulary of any language.

A word with many frequent forms belongs to several parts of speech, and forms that lie far from
it in the vectors suggest that they take up different senses. No dictionary is consulted.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable
from itertools import combinations

SuffixRule = tuple[str, str]
"""An ending of the shorter form, and the ending that the longer form has in its place."""

_RULES = 24
_SHORTEST_STEM = 4
_LONGEST_ENDING = 4
_SHORTEST_PART = 3


def learn_rules(words: Iterable[str]) -> list[SuffixRule]:
    """The changes of ending that most often lead from one word to another, such as e → ing."""
    endings: dict[str, list[str]] = defaultdict(list)
    for word in words:
        for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1):
            endings[word[:cut]].append(word[cut:])
    counts = Counter(
        (short, long)
        for found in endings.values()
        for short, long in combinations(sorted(found, key=len), 2)
        if len(short) <= 1 and len(short) < len(long) and short != long[:1]
    )
    # s → ed is no rule of its own: it undoes a more common rule, and then applies another.
    return [rule for rule, count in counts.most_common() if count >= counts["", rule[0]]][:_RULES]


def longer_form(word: str, rule: SuffixRule, known: Container[str]) -> str:
    """The known form that the rule gives, or "". The last letter may double: run, running."""
    short, long = rule
    if not word.endswith(short):
        return ""
    stem = word.removesuffix(short)
    if not short and len(long) > 1 and (doubled := stem + stem[-1:] + long) in known:
        return doubled
    return stem + long if stem + long in known else ""


def shorter_form(word: str, rule: SuffixRule, known: Container[str]) -> str:
    """The known form from which the rule gives this word, or ""."""
    short, long = rule
    stem = word.removesuffix(long)
    if stem == word or len(stem + short) < 2:
        return ""
    if stem + short in known:
        return stem + short
    return stem[:-1] if not short and stem[-1] == stem[-2] and stem[:-1] in known else ""


def compound_counts(words: Collection[str]) -> tuple[Counter[str], Counter[str]]:
    """For each string, how many compounds start with it, and how many longer words end in it."""
    starts: Counter[str] = Counter()
    ends: Counter[str] = Counter()
    for word in words:
        for cut in range(_SHORTEST_PART, len(word) - 1):
            if len(word) - cut >= _SHORTEST_PART and word[cut:] in words:
                starts[word[:cut]] += 1
            ends[word[-cut:]] += 1
    return starts, ends

"""Finding a word's other forms, by suffix rules that are learned from any language's vocabulary.

A word with many frequent forms belongs to several parts of speech, and forms that lie far from it
in the vectors suggest that they take up different senses. No dictionary is consulted.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable
from itertools import combinations

SuffixRule = tuple[str, str]
"""An ending of the shorter form, and the ending that the longer form has in its place."""

_MOST_RULES = 24
_SHORTEST_STEM = 4
_LONGEST_ENDING = 4
_SHORTEST_COMPOUND_PART = 3


def learn_rules(words: Iterable[str]) -> list[SuffixRule]:
    """Find the changes of ending that most often lead from one of `words` to another.

    A rule is a pair of endings on a shared stem, such as ("e", "ing") for make and making. The
    shorter ending has at most one letter. The most common rule comes first.
    """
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
    rules = [rule for rule, count in counts.most_common() if count >= counts["", rule[0]]]
    return rules[:_MOST_RULES]


def longer_form(word: str, rule: SuffixRule, known: Container[str]) -> str:
    """Apply a suffix rule to `word`, and return the result if it is in `known`, or else "".

    A form with the last letter doubled is tried first where the rule only adds an ending of several
    letters, as in run and running.
    """
    short, long = rule
    if not word.endswith(short):
        return ""
    stem = word.removesuffix(short)
    if not short and len(long) > 1 and (doubled := stem + stem[-1:] + long) in known:
        return doubled
    return stem + long if stem + long in known else ""


def shorter_form(word: str, rule: SuffixRule, known: Container[str]) -> str:
    """Undo a suffix rule on `word`, and return the result if it is in `known`, or else "".

    A doubled last letter is also undone, as in running and run.
    """
    short, long = rule
    stem = word.removesuffix(long)
    if stem == word or len(stem + short) < 2:
        return ""
    if stem + short in known:
        return stem + short
    return stem[:-1] if not short and stem[-1] == stem[-2] and stem[:-1] in known else ""


def compound_counts(words: Collection[str]) -> tuple[Counter[str], Counter[str]]:
    """Count how often each string starts a compound among `words`, and how often it ends a word.

    Returns:
        Two counters. The first has, for each prefix, the number of words that consist of it and
        another of the `words`. The second has, for each suffix, the number of words that end in it
        and are at least two letters longer. Parts under three letters are not counted.
    """
    starts: Counter[str] = Counter()
    ends: Counter[str] = Counter()
    for word in words:
        for cut in range(_SHORTEST_COMPOUND_PART, len(word) - 1):
            if len(word) - cut >= _SHORTEST_COMPOUND_PART and word[cut:] in words:
                starts[word[:cut]] += 1
            ends[word[-cut:]] += 1
    return starts, ends

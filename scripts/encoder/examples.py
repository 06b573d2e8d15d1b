"""This module finds the uses of a synset's words in the dictionary's examples of it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scripts.encoder.material import Sentence, Use, lemma_of, part_of
from scripts.wordnets import Oewn, PrincetonWordNet

_WORD = re.compile(r"[^\W_]+")
_ENDINGS = [(ending, "") for ending in ("s", "es", "ed", "ing", "er", "est")]
_ENDINGS += [(ending, "e") for ending in ("ed", "ing", "er", "est")] + [("ies", "y")]


def labelled_examples(wordnet: Oewn, princeton: PrincetonWordNet) -> Iterator[Sentence]:
    """Yield each example in which one of its synset's words is found, the longest first."""
    irregular, keys = defaultdict(set), defaultdict(list)
    for form, lemma, _ in princeton.irregular_forms():
        irregular[form].add(lemma)
    for sense in sorted(wordnet.senses, key=lambda one: (-len(lemma_of(one.key)), one.key)):
        keys[sense.synset].append(sense.key)
    for at, synset in wordnet.synsets.items():
        for text in synset.examples:
            if use := next(_uses(text, keys[at], irregular), None):
                yield Sentence(text, [use])


def _uses(text: str, keys: list[str], irregular: dict[str, set[str]]) -> Iterator[Use]:
    words = list(_WORD.finditer(text))
    lemmas = [_possible_lemmas(word[0].lower(), irregular) for word in words]
    for key in keys:
        wanted = _WORD.findall(lemma_of(key))
        for first in range(len(words) - len(wanted) + 1):
            if wanted and all(word in lemmas[first + n] for n, word in enumerate(wanted)):
                start, end = words[first].start(), words[first + len(wanted) - 1].end()
                yield Use(start, end, lemma_of(key), part_of(key), [key])


def _possible_lemmas(form: str, irregular: dict[str, set[str]]) -> set[str]:
    regular = {form.removesuffix(old) + new for old, new in _ENDINGS if form.endswith(old)}
    return {form} | regular | irregular.get(form, set())

"""Naming a group of uses by its compounds and by the words around it, and choosing its examples."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz.fuzz import ratio

from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.senses.dictionary.function_words import BEFORE_NOUNS, grammar_words
from polyseme_services.senses.induction.contexts import AFTER, BEFORE, Contexts
from polyseme_services.senses.induction.terms import Terms
from polyseme_services.senses.inventory.entries import GAP, SHOWN_EXAMPLES, Example
from polyseme_services.senses.inventory.table import SENSE_NEIGHBOURS
from polyseme_services.vectors.centred import NO_WORD

_SMOOTHING = 30
"""A word's rate around other uses is drawn towards that in the whole text, as by so many uses."""
_FEWEST_OF_RARE_WORD = 3
"""A rare word that stands around fewer of a group's uses than this is there by chance."""
_IDIOM_SHARE = 0.7
"""A group is an idiom if this share of its uses stand in one frame of function words."""
_NO_FRAME = BEFORE_NOUNS | {"to", "is", "are", "be", "was", "were", "this", "that", "each", "not"}
"""These stand before an English word in any of its senses."""
_READABLE = re.compile(r"[^a-z\W].{35,150}[.!?。]")
_ALIKE = 80
"""Two examples whose texts are this similar, in percent, count as the same."""


class Namer:
    """Finds what sets a group of a term's uses apart, in the words of the corpus."""

    def __init__(self, corpus: Corpus, terms: Terms) -> None:
        self._terms = terms
        self._words, self._language = corpus.words, corpus.manifest["language"]
        self._rates = corpus.counts_once / max(corpus.manifest["sentences"], 1)
        self._is_name = np.array([word[0].isalpha() and len(word) > 2 for word in self._words])

    def words(self, uses: Contexts, is_member: Mask) -> list[str]:
        """List the words that stand around a group's uses most often beyond what is expected."""
        inside, outside = (_sentences_with(uses.windows[mask]) for mask in (is_member, ~is_member))
        words = np.array([word for word in inside if self._is_name[word]], np.intp)
        times, elsewhere = (np.array([one[w] for w in words.tolist()]) for one in (inside, outside))
        rates = (elsewhere + _SMOOTHING * self._rates[words]) / ((~is_member).sum() + _SMOOTHING)
        scores = (times - 0.9) * np.log((times + 0.5) / (is_member.sum() * rates + 0.5))
        is_term = np.array([self._words[w] in self._terms.numbers for w in words.tolist()], bool)
        scores *= is_term | (times >= _FEWEST_OF_RARE_WORD)
        best: dict[object, str] = {}
        for word in words[np.argsort(-scores, kind="stable")[: 2 * SENSE_NEIGHBOURS]].tolist():
            spelling = self._words[word]
            best.setdefault(self._terms.numbers.get(spelling, spelling), spelling)  # One form each.
        return list(best.values())[:SENSE_NEIGHBOURS]

    def compounds(self, uses: Contexts, is_member: Mask) -> dict[str, float]:
        """Return the share of a group's uses in each compound that it has nearly to itself.

        The commonest is first, and `GAP` stands for the term.
        """
        shares: dict[str, float] = {}
        for side, pattern in ((BEFORE, f"{{}} {GAP}"), (AFTER, f"{GAP} {{}}")):
            everywhere = Counter(uses.compounds[:, side].tolist())
            for word, times in Counter(uses.compounds[is_member, side].tolist()).items():
                if word != NO_WORD and times >= 0.8 * everywhere[word]:
                    shares[pattern.format(self._words[word])] = times / int(is_member.sum())
        return dict(sorted(shares.items(), key=lambda pair: -pair[1]))

    def idiom(self, uses: Contexts, is_member: Mask) -> str:
        """Return the frame that makes a group an idiom, such as "in ~ to", or else ""."""
        grammar, frame = grammar_words(self._language), []
        for side in uses.beside[is_member].T:
            [(word, times)] = Counter(side.tolist()).most_common(1)
            is_fixed = word != NO_WORD and times >= _IDIOM_SHARE * len(side)
            frame.append(self._words[word] if is_fixed and self._words[word] in grammar else "")
        before, after = frame
        is_idiom = before and (before not in _NO_FRAME if self._language == "en" else after)
        return f"{before} {GAP} {after}".strip() if is_idiom else ""


def as_written(frame: str, sentences: Iterable[Example]) -> str:
    """Fill a frame such as "json ~" as the sentences most often write it: "JSON path"."""
    before, _, after = (re.escape(part.strip()) for part in frame.partition(GAP))
    found = Counter[str]()
    for text, *_, start, end in sentences:
        left = re.search(rf"{before}\W$" if before else "$", text[:start], re.IGNORECASE)
        right = re.match(rf"\W{after}\w*" if after else "", text[end:], re.IGNORECASE)
        if left and right:
            found[left[0] + text[start:end] + right[0]] += 1
    usual = min(found, key=lambda one: (-found[one], len(one)), default="")
    return next((one for one in found if one == usual.lower()), usual)


def clearest_first(places: Ints, clarity: Floats, sentences: Sequence[Example]) -> list[int]:
    """Order some uses from the clearest. The first are whole, readable and unlike each other."""
    order = places[np.argsort(-clarity[places], kind="stable")].tolist()
    first: list[int] = []
    for place in order[: max(len(order) // 2, 5)]:
        text = sentences[place].text
        is_new = all(ratio(text, sentences[one].text) < _ALIKE for one in first)
        if is_new and _READABLE.fullmatch(text):
            first.append(place)
        if len(first) == SHOWN_EXAMPLES:
            break
    return list(dict.fromkeys(first + order))


def _sentences_with(windows: Ints) -> Counter[int]:
    """Count the windows that have each word."""
    windows = np.sort(windows, axis=1)
    return Counter(windows[np.diff(windows, axis=1, prepend=NO_WORD) > 0].tolist())

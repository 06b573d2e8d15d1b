"""This module gives each sense a label of a few words, which tells it from its word's others."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio
from wordfreq import zipf_frequency

from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from scripts.inventory.grouping import Group
from scripts.inventory.lexicon import CONCRETE, Lexicon
from scripts.inventory.meanings import Fine, Meanings

_WRITTEN = Path(__file__).with_name("labels.tsv")
"""A language model wrote these labels for the senses of frequent words, from their definitions."""
_MOST_WORDS = 3
_CANDIDATES = 9
"""This many of a sense's candidates, by their own merits, are then compared with its definition."""
_FAMILIAR = 3.9
"""Nearly every reader knows a word of this frequency on Zipf's scale."""
_FIELD = re.compile(r"^\((?:in )?([a-z]+(?: [a-z]+)?)\)")
_ASIDE = re.compile(r" ?\([^)]*\)")
_PADDING = re.compile(
    r"^(?:(?:an?|the|any|to|be|one|some|various|several|numerous|many|having|being|marked by"
    r"|characterized by|(?:of or )?(?:relating|pertaining|belonging|related) to"
    r"(?: or \w+(?: of| in| to| with)?)?"
    r"|(?:act|state|quality|process|condition|property|kind|type|form|part) of|of|used|or) )+"
)
# These are the merits of the sources of labels, on the scale of a cosine.
_SYNONYM, _CONCRETE_KIND, _ABSTRACT_KIND = 0.14, 0.14, 0.02
_FIELD_OF_STUDY, _OPENING, _KEYWORD = 0.08, -0.01, -0.13
_PLAIN_TOPS = {"animal", "plant", "food", "person"}
_LIGHT_VERBS = {
    "make",
    "cause",
    "give",
    "put",
    "take",
    "get",
    "become",
    "bring",
    "come",
    "go",
    "set",
    "carry",
}
_VAGUE = {
    "something",
    "someone",
    "somebody",
    "thing",
    "things",
    "oneself",
    "entity",
    "object",
    "whole",
}


class Label(NamedTuple):
    text: str
    merit: float


class Labeller:
    """This takes a sense's written label, or draws one from its synonyms, hypernyms or definition.

    A good one is familiar, usually means this, and is nearer to this definition than to the others.
    """

    def __init__(self, meanings: Meanings, lexicon: Lexicon) -> None:
        self._meanings, self._lexicon, self._wordnet = meanings, lexicon, lexicon.wordnet
        rows = _WRITTEN.read_text(encoding="utf-8").splitlines()[1:]
        self._written = dict(row.split("\t") for row in rows)
        self._usualness = cache(self._usualness_of)

    def label(self, lemmas: Sequence[list[Group]], embed: Callable[[list[str]], Floats]) -> None:
        """Label the groups of each of some lemmas. `embed` gives vectors of texts."""
        for groups in lemmas:
            self._take_written(groups)
        bare = [group for groups in lemmas for group in groups if not group.label]
        offers = {group: self._candidates(group) for group in bare}
        lemmas = [groups for groups in lemmas if not offers.keys().isdisjoint(groups)]
        rivals = [groups for groups in lemmas if len(groups) > 1]
        texts = [self._definition(group.fine[0]) for groups in rivals for group in groups]
        texts += [
            label.text for groups in rivals for group in groups for label in offers.get(group, ())
        ]
        texts = list(dict.fromkeys(texts))
        vectors = dict(zip(texts, embed(texts), strict=True))
        for groups in lemmas:
            if len(groups) == 1:
                groups[0].label = offers[groups[0]][0].text
                continue
            definitions = np.array([vectors[self._definition(group.fine[0])] for group in groups])
            taken = {group.label.lower() for group in groups}
            for at, group in sorted(enumerate(groups), key=lambda pair: not pair[1].is_main):
                if group.label:
                    continue
                fits = np.array([vectors[label.text] for label in offers[group]]) @ definitions.T
                others = [
                    place for place, other in enumerate(groups) if other.is_main and place != at
                ]
                contrast = fits[:, at] - 0.4 * fits[:, others].max(axis=1, initial=0)
                scores = contrast + [label.merit for label in offers[group]]
                ranked = [offers[group][place].text for place in np.argsort(-scores, kind="stable")]
                numbered = f"{ranked[0].split()[-1]} {group.number}"
                group.label = next((text for text in ranked if text.lower() not in taken), numbered)
                taken.add(group.label.lower())

    def _take_written(self, groups: list[Group]) -> None:
        """Give each of a lemma's groups the first label that is written for one of its senses."""
        taken: set[str] = set()
        for group in groups:
            keys = [one.listed.key for one in group.fine if one.listed]
            written = (self._written[key] for key in keys if key in self._written)
            group.label = next((text for text in written if text.lower() not in taken), "")
            taken.add(group.label.lower())

    def _candidates(self, group: Group) -> list[Label]:
        """Return the best labels for a group, by what can be said of each alone."""
        lead, merits = group.fine[0], dict[str, float]()
        for fine in group.fine:
            weight = 0.06 * math.log(fine.prior / lead.prior) - 0.1 * (fine.part != lead.part)
            for text, merit in self._offers(fine):
                words = text.lower().replace("-", " ").split()
                if 0 < len(words) <= _MOST_WORDS and not self._is_own_word(text, fine):
                    merit += weight + _familiarity(words) - 0.25 * (not _VAGUE.isdisjoint(words))
                    merits[text] = max(merit, merits.get(text, -math.inf))
        best = sorted(merits.items(), key=lambda pair: -pair[1])[:_CANDIDATES]
        opening = re.findall(
            r"[\w'-]+", _PADDING.sub("", _ASIDE.sub("", self._definition(lead)).strip())
        )
        words = [word for word in opening if word not in FUNCTION_WORDS] or opening or [lead.lemma]
        return [Label(*pair) for pair in best] + [Label(" ".join(words[:_MOST_WORDS]), -1)]

    def _offers(self, fine: Fine) -> Iterator[tuple[str, float]]:
        """Yield each text that could label a fine sense, with the merit of its source."""
        if not (sense := fine.listed):
            yield fine.label, 1
            yield from self._phrases(self._definition(fine), fine.part)
            return
        synsets, synset = self._wordnet.synsets, self._wordnet.synsets[sense.synset]
        is_instance = "instance_hypernym" in synset.links
        for word in synset.words:
            has_lemma = fine.lemma in self._lexicon.lemma(word).split("_")
            merit = self._usualness(word, sense.synset) + _SYNONYM
            yield word, merit - 0.14 * has_lemma - 0.2 * is_instance
        is_satellite = sense.key.partition("%")[2].startswith("5")
        level = synset.linked("similar")[:1] if is_satellite else self._wordnet.above(sense.synset)
        is_concrete = synset.file in CONCRETE or is_instance
        for height in range(6 if is_concrete else 2):
            for at in level:
                merit = (
                    _CONCRETE_KIND - 0.02 * height
                    if is_concrete
                    else _ABSTRACT_KIND - 0.07 * height
                )
                merit -= 0.12 * (
                    synsets[at].file == "noun.Tops" and synsets[at].words[0] not in _PLAIN_TOPS
                )
                yield from (
                    (word, merit + 1.3 * self._usualness(word, at))
                    for word in synsets[at].words[:3]
                )
            level = [above for at in level for above in self._wordnet.above(at)]
        for at in synset.linked("domain_topic"):
            yield synsets[at].words[0], _FIELD_OF_STUDY
        if (field := _FIELD.match(synset.definition)) and self._lexicon.is_noun(field[1]):
            yield field[1], _FIELD_OF_STUDY
        yield from self._phrases(synset.definition, fine.part)

    def _phrases(self, definition: str, part: str) -> Iterator[tuple[str, float]]:
        """Yield the phrases of a definition that can stand alone. Its opening one is the best."""
        is_noun = self._lexicon.is_noun
        for clause in _ASIDE.sub("", definition).split(";")[:2]:
            words = re.findall(r"[\w'-]+|,", _PADDING.sub("", f"{clause.strip()} "))
            words = [word for word in words if word not in ("a", "an", "the")]
            runs = [[*run] for is_gap, run in groupby(words, _is_gap) if not is_gap]
            if 0 < len(words) <= _MOST_WORDS and "," not in words and "or" not in words:
                yield " ".join(words), _OPENING + 0.04
            if runs and words[0] == runs[0][0]:
                first, after = runs[0], [*words[len(runs[0]) :], ",", ","]
                if part == "NOUN":
                    phrase = [
                        first[0],
                        *takewhile(lambda word: not _is_participle(word), first[1:]),
                    ]
                    if is_noun(phrase[-1]) and (after[0] not in ("or", "and") or phrase != first):
                        yield " ".join(phrase[-2:]), _OPENING - 0.1 * (len(phrase) == 1)
                    if (
                        len(first) == 1
                        and after[0] == "of"
                        and len(runs) > 1
                        and runs[1] == after[1:2]
                        and is_noun(after[1])
                    ):
                        yield f"{first[0]} of {after[1]}", _OPENING - 0.03
                elif (
                    len(first) == 2
                    and after[0] not in ("or", "and")
                    and first[0] not in _LIGHT_VERBS
                ):
                    yield " ".join(first), _OPENING - 0.03
                elif len(first) == 1 and after[0] in ("or", ",") and first[0] not in _LIGHT_VERBS:
                    yield first[0], _OPENING - 0.05
            for run in runs[1:]:
                if is_noun(run[-1]) and not _is_participle(run[-1]):
                    yield " ".join(run[-2:]), _KEYWORD

    def _usualness_of(self, word: str, synset: str) -> float:
        """Return a merit from −0.2 to 0, by how seldom a word means this synset."""
        senses = self._meanings.fine[self._lexicon.lemma(word)]
        shares = Counter[bool]()
        for one in senses:
            if one.listed and one.part == self._part_of(synset):
                shares[one.listed.synset == synset] += one.prior
        return -0.2 * (1 - math.sqrt(shares[True] / max(shares.total(), 1e-9)))

    def _part_of(self, synset: str) -> str:
        return self._wordnet.synsets[synset].file.partition(".")[0].upper()

    def _is_own_word(self, text: str, fine: Fine) -> bool:
        """Tell whether a label only repeats the lemma, in another form or spelling."""
        spelt = self._lexicon.lemma(text)
        is_variant = "_" not in spelt and ratio(spelt, fine.lemma.replace("_", "")) > 75
        return (
            spelt == fine.lemma or is_variant or fine.lemma in self._meanings.forms.get(spelt, ())
        )

    def _definition(self, fine: Fine) -> str:
        return self._meanings.glosses[fine.concept].definition


def _is_gap(word: str) -> bool:
    return (
        word in (",", "especially", "usually", "often", "used", "e", "g") or word in FUNCTION_WORDS
    )


def _is_participle(word: str) -> bool:
    return word.endswith(("ed", "ing"))


def _familiarity(words: Sequence[str]) -> float:
    """Return a merit of at most 0, which falls with the rarest word, and a little with length."""
    rarest = min(zipf_frequency(word, "en") for word in words)
    return (
        0.13 * min(rarest - _FAMILIAR, 0)
        - 0.035 * (len(words) - 1)
        - 0.5 * all(word in FUNCTION_WORDS for word in words)
    )
